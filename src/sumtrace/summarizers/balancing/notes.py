"""A piece's summary taken apart into sentences under headings, and a summary put together again."""

import re
from collections.abc import Sequence

from sumtrace.summarizers.balancing.choice import PieceSentence
from sumtrace.summarizers.balancing.pieces import Span
from sumtrace.summarizers.forms import HEADING, headings
from sumtrace.types.text import Summary, Text

_MARKER = re.compile(r"[ \t]*([-*+•] )")


def piece_sentences(summary: Summary, span: Span, source: str, headed: bool) -> list[PieceSentence]:
    """List a reply's sentences. If it is `headed`, each has the heading that it stands under."""
    text, known = summary.text, headings(summary.text, source) if headed else []
    marks = [each for each in HEADING.finditer(text) if each[0].strip() in known]
    found = []
    for rank, (sentence, plain) in enumerate(zip(summary.sentences, summary.texts, strict=True)):
        heading, marker = "", _MARKER.match(text, text.rfind("\n", 0, sentence.start) + 1)
        if above := [each for each in marks if each.start() <= sentence.start]:
            is_inline = text[above[-1].end() :].partition("\n")[0].strip()
            heading = above[-1][0].strip() + (" " if is_inline else "\n")
            plain = plain.removeprefix(heading.strip("*#: \n").replace("*", "") + ":")
        listed = marker[1] if marker and heading.endswith("\n") else ""
        found.append(PieceSentence(" ".join(plain.split()), span, rank, heading, listed))
    return found


def joined(chosen: Sequence[PieceSentence], every: Sequence[PieceSentence]) -> Text:
    """Put the `chosen` under their headings, each once, in the order that `every` has them."""
    if not any(each.heading for each in chosen):
        return tuple(each.text for each in chosen)
    sections = []
    for name in dict.fromkeys(
        ["", *(e.heading.strip() for e in sorted(every, key=lambda e: e.rank))]
    ):
        if own := [each for each in chosen if each.heading.strip() == name]:
            between = " " if own[0].heading.endswith(" ") else "\n"
            sections.append(own[0].heading + between.join(own[0].marker + e.text for e in own))
    return ("\n" if any(e.heading.endswith(" ") for e in chosen) else "\n\n").join(sections)
