"""What is wrong with a summary, in words for a prompt or a person."""

import json
from collections.abc import Sequence

from sumtrace.text.voices import with_answer
from sumtrace.types.points import Omission
from sumtrace.types.text import Sentence
from sumtrace.types.traced import TracedSentence

_MOST_OMISSIONS = 6  # a summary of about the same length has no room for more


def errors_of(summary: Sequence[TracedSentence]) -> list[TracedSentence]:
    """List the sentences that are not faithful or, if unread, that are marked or have no source."""
    return [
        each
        for each in summary
        if each.faithful is False
        or (each.faithful is None and (each.unmatched or each.supported is False))
    ]


def findings(
    source: Sequence[Sentence], summary: Sequence[TracedSentence], omissions: Sequence[Omission]
) -> str:
    """Return a line for each error and each important omission, or nothing if there are none."""
    lines = []
    for each in errors_of(summary):
        line = f"- The source does not back this sentence: {_quoted(each.text)}"
        if (at := each.contradicted_by) is not None:
            line = f"- This sentence is wrong: {_quoted(each.text)} The source says:"
        elif each.sources:
            at = each.sources[each.weights.index(max(each.weights))]
            line += " The nearest thing in the source is:"
        lines.append(line if at is None else f"{line} {_quoted(with_answer(at, source))}")
    kinds: dict[int, list[str]] = {}
    for omission in omissions:
        if omission.important:
            kinds.setdefault(omission.source, []).append(omission.kind)
    for at, own in list(kinds.items())[:_MOST_OMISSIONS]:
        lines.append(f"- This {' and '.join(own)} is missing: {_quoted(with_answer(at, source))}")
    return "\n".join(lines)


def _quoted(text: str) -> str:
    """Put a text on one line, between quotes that it cannot close."""
    return json.dumps(" ".join(text.split()), ensure_ascii=False)
