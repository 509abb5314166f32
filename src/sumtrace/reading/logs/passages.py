"""Instructions taken off a source, once the summaries have been asked.

Every letter may end with the same demand. A passage that some summary draws on is source.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from sumtrace.reading.decoding import peek
from sumtrace.reading.logs.instructions import asks_for_summary, pieces_of, source_span
from sumtrace.reading.logs.shared_text import SharedText
from sumtrace.reading.notes import Notes
from sumtrace.text.limits import characters
from sumtrace.text.overlap import draws_on
from sumtrace.types.text import Document

_ROWS_TO_COMPARE = 200
_BLANK_LINE = re.compile(r"\n\s*\n")


def without_instructions(
    rows: Iterator[tuple[str, Document]], notes: Notes
) -> Iterator[tuple[str, Document]]:
    """Yield the rows of a plain table whose sources may be whole prompts, judged by the first.

    Its column's name is the only sign, so text comes off only where it asks for a summary.
    """
    head = peek(rows, _ROWS_TO_COMPARE, lambda row: characters(row[1].sources[0]))
    shared = SharedText("".join(document.sources[0]) for _, document in head)
    for where, document in chain(head, rows):
        prompt, *others = document.sources
        if isinstance(prompt, str) and not others and not document.marks:
            span = source_span(prompt, shared)
            edges = [edge for _, edge, drawn in doubtful_passages(document, *span, shared) if drawn]
            start, end = min(*span, *edges), max(*span, *edges)
            around = f"{prompt[:start]}\n{prompt[end:]}".strip()
            if start < end and asks_for_summary(around):
                note = (
                    "instructions are taken off the source. To keep them, add --keep-instructions"
                )
                notes.once(f"{where}, {around[:120]!r}", note)
                document = taken_off(document, start, end)
        yield where, document


def taken_off(document: Document, start: int, end: int) -> Document:
    """Return a document whose source is this stretch of its prompt."""
    prompt = "".join(document.sources[0])
    around = filter(None, (prompt[:start].strip(), prompt[end:].strip()))
    return replace(document, sources=(prompt[start:end],), instructions=tuple(around))


def doubtful_passages(
    document: Document, start: int, end: int, shared: SharedText
) -> Iterator[tuple[str, int, bool]]:
    """Yield the sentences around a source that may be part of it, up to the first sure border.

    With each come the edge that would take it in, and whether one of the summaries draws on it.
    """
    prompt = "".join(document.sources[0])
    if start == end or end - start == len(prompt):
        return
    head, tail = shared.head(prompt), len(prompt) - shared.tail(prompt)
    for first, last in ((0, start), (end, len(prompt))):
        pieces = list(pieces_of(prompt, first, last))
        sure = [
            piece
            for piece in pieces
            if piece.kind in ("fence", "label")
            or (piece.kind == "request" and (piece.far <= head or piece.near >= tail))
        ]
        if sure and first:
            last = sure[0].near
        elif sure:  # and the rest of its paragraph
            gap = _BLANK_LINE.search(prompt, sure[-1].far, last)
            first = gap.start() if gap else last
        for _, near, far, _ in (each for each in pieces if first <= each.near < last):
            drawn = draws_on(document, prompt[near:far], prompt[start:end])
            yield prompt[near:far], near if far <= start else far, drawn
