"""What a saved audit records of its documents."""

from collections import defaultdict
from dataclasses import replace

from sumtrace.attribution.records import traced_document
from sumtrace.types.text import Row
from sumtrace.types.traced import TracedDocument
from sumtrace.verbs.audit.coverage.records import with_meaning
from sumtrace.verbs.audit.settings import Comparison
from sumtrace.verbs.audit.worker import TracedRow


def saved_document(
    traced: TracedRow, baseline: str | None, comparison: Comparison, keep_text: bool
) -> TracedDocument:
    """Record one document. With no `baseline`, its shifts are from the middle."""
    row = traced.row if keep_text else _without_text(traced.row)
    cells = {name.casefold(): value for name, value in row.document.columns.items()}
    columns = {by: cells[by.casefold()] for by in comparison.by if cells.get(by.casefold())}
    document = traced_document(row, traced.attributions, baseline, keep_text, traced.links)
    return with_meaning(document.model_copy(update={"columns": columns}), traced, keep_text)


def anonymous(traced: TracedRow) -> TracedRow:
    """Turn speakers' names and headings into numbers, since they are the source's text too."""
    numbers: dict[str, dict[str, int]] = defaultdict(dict)

    def numbered(kind: str, label: str | None) -> str | None:
        return label and f"{kind} {numbers[kind].setdefault(label, len(numbers[kind]) + 1)}"

    row = traced.row
    sentences = tuple(
        s.model_copy(update={k: numbered(k, getattr(s, k)) for k in ("speaker", "section")})
        for s in row.source.sentences
    )
    return replace(traced, row=replace(row, source=replace(row.source, sentences=sentences)))


def _without_text(row: Row) -> Row:
    """Blank the source's sentences. Offsets, pages and times stay."""
    sentences = tuple(s.model_copy(update={"text": ""}) for s in row.source.sentences)
    return replace(row, source=replace(row.source, text="", sentences=sentences))
