"""Rows for a run that keeps no text."""

from collections import defaultdict
from dataclasses import replace

from sumtrace.types.text import Row


def without_text(row: Row) -> Row:
    """`row` with blank source sentences, for saving. Offsets, pages and times stay."""
    sentences = tuple(s.model_copy(update={"text": ""}) for s in row.source.sentences)
    return replace(row, source=replace(row.source, text="", sentences=sentences))


def anonymous(row: Row) -> Row:
    """Speakers' names and headings are the source's text too, so they become numbers."""
    numbers: dict[str, dict[str, int]] = defaultdict(dict)

    def numbered(kind: str, label: str | None) -> str | None:
        return label and f"{kind} {numbers[kind].setdefault(label, len(numbers[kind]) + 1)}"

    sentences = tuple(
        s.model_copy(update={k: numbered(k, getattr(s, k)) for k in ("speaker", "section")})
        for s in row.source.sentences
    )
    return replace(row, source=replace(row.source, sentences=sentences))
