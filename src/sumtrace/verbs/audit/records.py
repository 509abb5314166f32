"""What a saved audit records of its documents, and of how it was asked for."""

import os
from collections import defaultdict
from dataclasses import fields, replace

from sumtrace.attribution.records import traced_document
from sumtrace.types.reading import Reading
from sumtrace.types.text import Row
from sumtrace.types.traced import TracedDocument
from sumtrace.verbs.audit.measures.coverage_records import with_points
from sumtrace.verbs.audit.settings import Comparison
from sumtrace.verbs.audit.worker import TracedRow

_FLAGS = {
    "preset": "columns_of",
    "summary_files": "summaries",
}  # the settings whose flag has another name


def saved_document(
    traced: TracedRow, baseline: str | None, comparison: Comparison, keep_text: bool
) -> TracedDocument:
    """Record one document. With no `baseline`, its shifts are from the middle."""
    row = traced.row if keep_text else _without_text(traced.row)
    cells = {name.casefold(): value for name, value in row.document.columns.items()}
    columns = {by: cells[by.casefold()] for by in comparison.by if cells.get(by.casefold())}
    document = traced_document(row, traced.attributions, baseline, keep_text, traced.links)
    return with_points(document.model_copy(update={"columns": columns}), traced, keep_text)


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


def typed(corpus: object, reading: Reading, out: object) -> dict[str, object]:
    """Record the arguments from which a report words the commands that it offers."""
    flags: list[str] = []
    for field in fields(reading):
        value, name = getattr(reading, field.name), _FLAGS.get(field.name, field.name)
        flag = "--" + name.replace("_columns", "_column").replace("_", "-")
        if value == field.default:
            continue
        if isinstance(value, bool):
            flags.append(flag)
        elif isinstance(value, tuple | list):
            flags += [word for each in value for word in (flag, str(each))]
        elif isinstance(value, str | os.PathLike):
            flags += [flag, str(value)]
    corpus, out = (str(x) if isinstance(x, str | os.PathLike) else None for x in (corpus, out))
    return {"corpus_path": corpus, "reading_flags": tuple(flags), "out": out}
