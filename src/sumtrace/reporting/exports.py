"""Tables as Markdown, LaTeX, CSV and DataFrames."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from sumtrace.errors import InputError
from sumtrace.files.atomic import write_text
from sumtrace.files.runs import Run
from sumtrace.files.spreadsheet import write_csv
from sumtrace.reporting.escaping import latex, markdown, plain
from sumtrace.reporting.tables import COUNT, PERCENT, SIGNED, Number, Rows, Table

if TYPE_CHECKING:
    import pandas


def as_markdown(table: Table) -> str:
    def cell(value: str | Number) -> str:
        return markdown(value) if isinstance(value, str) else str(value).replace("<", r"\<")

    columns = table.columns
    rows = [
        [markdown(column) for column in columns],
        ["---:" if numeric else "---" for numeric in columns.values()],
        *([cell(row[column]) for column in columns] for row in table.rows),
    ]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    parts = f"**{markdown(table.title)}**", grid, markdown(table.note)
    return "\n\n".join(filter(None, parts)) + "\n"


def as_latex(table: Table) -> str:
    """A `tabular` alone, since the float and its caption are the paper's."""

    def cell(value: str | Number) -> str:
        if isinstance(value, str):
            return latex(value)
        number = value.text.replace(",", "{,}")
        interval = rf" {{\scriptsize ${value.interval}$}}" if value.interval else ""
        return f"${number}${interval}".replace("%", r"\%") if value else ""

    columns = table.columns
    lines = [
        rf"% {latex(table.title)}. Needs \usepackage{{booktabs}}.",
        rf"\begin{{tabular}}{{{''.join('r' if numeric else 'l' for numeric in columns.values())}}}",
        r"\toprule",
        " & ".join(map(latex, columns)) + r" \\",
        r"\midrule",
        *(" & ".join(cell(row[column]) for column in columns) + r" \\" for row in table.rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _write_csv(table: Table, path: Path) -> None:
    records = table.records()
    rows = ([plain(v) if isinstance(v, str) else v for v in row.values()] for row in records)
    write_csv(path, [list(records[0]), *rows])


TABLE_WRITERS: dict[str, Callable[[Table, Path], None]] = {
    "md": lambda table, path: write_text(path, as_markdown(table)),
    "tex": lambda table, path: write_text(path, as_latex(table)),
    "csv": _write_csv,
}


def as_dataframe(table: Table) -> "pandas.DataFrame":
    try:
        import pandas
    except ImportError as error:
        raise InputError("A DataFrame needs pandas: pip install pandas") from error
    return pandas.DataFrame(table.records())


def documents_table(run: Run) -> Table:
    """A row for each summary of the run, not only for those in the explorer. It holds no text."""
    rows: Rows = tuple(
        {
            "id": document.id,
            "system": name,
            "source sentences": Number(len(document.source), COUNT),
            "sentences": Number(len(each.sentences), COUNT),
            "unsupported": Number(sum(not s.sources for s in each.sentences), COUNT),
            "raw position": Number(each.position),
            "raw shift": Number(each.shift, SIGNED),
            "input kept": Number(each.truncation.kept if each.truncation else None, PERCENT),
        }
        for document in run.documents()
        for name, each in document.summaries.items()
    )
    return Table("documents", "Each summary", rows)
