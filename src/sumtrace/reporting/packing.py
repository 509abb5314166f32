"""One traced document as compact JSON. scripts/documents.js unpacks it."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter

from sumtrace.reporting.browsing import Facts
from sumtrace.reporting.places import moment
from sumtrace.reporting.unmarking import unmarked
from sumtrace.types.points import third_of
from sumtrace.types.text import Sentence
from sumtrace.types.traced import TracedDocument, TracedSentence, TracedSummary

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))
# Turns offsets into the whole source into offsets into one of its sentences, as that is shown.
_InSource = Callable[..., list[int]]


def packed(document: TracedDocument, facts: Mapping[str, Facts], to_label: bool = False) -> str:
    """Return the text and links of `document`, with a summary for each system in `facts`."""
    source = document.source
    shown = [unmarked(sentence.text) for sentence in source]

    def in_source(index: int, *offsets: int) -> list[int]:
        return [shown[index].at(offset - source[index].start) for offset in offsets]

    fields = {
        "source": [each.text for each in shown],
        "moments": {index: words for index, words in enumerate(map(moment, source)) if words},
        **{f"{name}s": _stretches(source, name) for name in ("part", "section", "speaker")},
        "points": [
            [
                unmarked(point.text).text,
                point.sources,
                None if point.position is None else third_of(point.position),
                point.kind,
                point.origin,
            ]
            for point in document.points
        ],
        "summaries": [
            _summary(document.summaries.get(name), each, in_source, to_label)
            for name, each in facts.items()
        ],
    }
    return inert_json({name: value for name, value in fields.items() if value})


def inert_json(value: object) -> str:
    """Return JSON with no `<` in it, so that no text can close the script element that holds it."""
    text = _ENCODER.encode(value).replace("<", r"\u003c")
    return text.encode(errors="backslashreplace").decode()  # half a surrogate pair, as JSON has it


def _stretches(source: Sequence[Sentence], field: str) -> list[tuple[object, int]]:
    """Return each run of one value with its length, or nothing if no sentence has a value."""
    values = list(map(attrgetter(field), source))
    return [(value, len(list(run))) for value, run in groupby(values)] if any(values) else []


def _summary(
    summary: TracedSummary | None, facts: Facts, in_source: _InSource, to_label: bool
) -> dict[str, object]:
    fields: dict[str, object] = {
        "note": _note(summary, facts),
        "leftOut": [(each.kind, each.name, each.filters) for each in facts.left_out],
        "quoted": facts.quoted,
    }
    if summary:
        fields["sentences"] = [_sentence(each, in_source, to_label) for each in summary.sentences]
        fields["covered"] = [-1 if c.contradicted else int(c.covered) for c in summary.covered]
        fields["omissions"] = [(each.source, each.kind) for each in summary.omissions]
    return {name: value for name, value in fields.items() if value}


def _sentence(sentence: TracedSentence, in_source: _InSource, to_label: bool) -> list[object]:
    """Offsets are in code points, from the start of their own sentence."""
    best_first = sorted(zip(sentence.sources, sentence.scores, strict=True), key=lambda s: -s[1])
    in_doubt = to_label or sentence.weak or not sentence.sources
    shown = unmarked(sentence.text)

    def inside(*offsets: int) -> list[int]:
        return [shown.at(offset - sentence.start) for offset in offsets]

    fields: list[object] = [
        shown.text,
        [(index, round(score, 2)) for index, score in best_first],
        [
            (
                *inside(span.start, span.end),
                span.source,
                *in_source(span.source, span.source_start, span.source_end),
            )
            for span in sentence.spans
            if sentence.text
        ],
        [inside(each.start, each.end) for each in sentence.unmatched],
        [(each.index, round(each.score, 2)) for each in sentence.candidates if in_doubt],
        int(sentence.weak),
        sentence.skipped,
        # A sentence that is not faithful has a list, of what contradicts it or of nothing.
        None if sentence.faithful is not False else [sentence.contradicted_by],
    ]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _note(summary: TracedSummary | None, facts: Facts) -> str:
    notes = [f"Skipped: {facts.skipped.rstrip('.')}."] if facts.skipped else []
    if summary and (cut := summary.truncation):
        notes.append(f"This source was cut by {cut.cause}, to {cut.kept:.0%} of its length.")
    if summary and summary.set_aside:
        kinds = Counter(piece.kind for piece in summary.set_aside)
        named = (kind if count == 1 else f"{kind} ({count})" for kind, count in kinds.items())
        notes.append(f"Set aside: {', '.join(named)}.")
    return " ".join(notes)
