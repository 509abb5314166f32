"""Tables as Markdown, LaTeX, CSV and DataFrames."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from sumtrace.errors import InputError, missing_extra
from sumtrace.reporting.escaping import latex, markdown, plain
from sumtrace.reporting.tables import Cell, Number, Table
from sumtrace.store.atomic import write_text
from sumtrace.store.spreadsheet import write_csv

if TYPE_CHECKING:
    import pandas


def as_markdown(table: Table) -> str:
    parts = f"**{markdown(table.title)}**", markdown_grid(table), markdown(table.note)
    return "\n\n".join(filter(None, parts)) + "\n"


def markdown_grid(table: Table, glossed: bool = False) -> str:
    """Return the rows of `table`. With `glossed`, plain words stand in for the intervals."""

    def cell(value: Cell) -> str:
        if not isinstance(value, Number):
            return markdown(str(value))
        if glossed:
            return f"{value.text} ({value.gloss})" if value and value.gloss else value.text
        return str(value).replace("<", r"\<")

    columns = table.columns
    rows = [
        [markdown(column) for column in columns],
        ["---:" if numeric else "---" for numeric in columns.values()],
        *([cell(row[column]) for column in columns] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def as_latex(table: Table) -> str:
    """A `tabular` alone, since the float and its caption are the paper's."""

    def cell(value: Cell) -> str:
        if not isinstance(value, Number):
            return latex(str(value))
        number = value.text.replace(",", "{,}").replace(" points", r"\mbox{ points}")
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
        raise InputError(missing_extra("A DataFrame", "pandas")) from error
    return pandas.DataFrame(table.records())
