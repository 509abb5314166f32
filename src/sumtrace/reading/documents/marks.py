"""Text with marks that say where each page, section or turn begins."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from sumtrace.text.limits import DOCUMENT_BREAKS, DOCUMENT_CHARACTERS, refuse_over
from sumtrace.types.text import Mark

Marked = tuple[str, tuple[Mark, ...]]


def assembled(pieces: Iterable[tuple[str, Mark]], gap: str, path: Path) -> Marked:
    """Join the pieces that hold text, and give each one's mark its offset."""
    texts, marks, length = [], [], 0
    for text, mark in pieces:
        if text:
            texts.append(text)
            marks.append(replace(mark, start=length))
            length += len(text) + len(gap)
            refuse_over(DOCUMENT_CHARACTERS, length, f"{path}: its text")
            refuse_over(DOCUMENT_BREAKS, len(texts), f"{path}: its text", "lines")
    return gap.join(texts), tuple(marks)
