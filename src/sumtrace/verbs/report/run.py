"""From a result or a saved run to a page, figures, tables and DataFrames."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sumtrace.errors import InputError
from sumtrace.files.atomic import write_text
from sumtrace.files.runs import REPORT, Run
from sumtrace.reporting.exports import TABLE_WRITERS, as_dataframe, documents_table
from sumtrace.reporting.html import result_html, run_html
from sumtrace.reporting.outline import Page, outline
from sumtrace.reporting.saving import Saved
from sumtrace.reporting.tables import Table
from sumtrace.types.base import Result
from sumtrace.verbs.report.result import Report
from sumtrace.verbs.saved import load_run

if TYPE_CHECKING:
    import pandas

log = logging.getLogger(__name__)


def load(run: Saved) -> Result:
    """The Audit, Swap, Quality, Validation or Evaluation in a folder that `out` named."""
    return load_run(run).result


def report(
    run: Saved | Result,
    out: Saved | None = None,
    *,
    figures: str | Sequence[str] = (),
    tables: str | Sequence[str] = (),
) -> Report:
    """Write a page to `out`, which by default is report.html in the saved run's folder.

    `figures` (svg, png, pdf) and `tables` (md, tex, csv) are formats to export too. They go in
    folders beside the page. Only a saved audit has documents for the explorer.
    """
    figures = _formats(figures, ("svg", "png", "pdf"), "figures")
    tables = _formats(tables, TABLE_WRITERS, "tables")
    result, saved = _opened(run)
    if out is not None:
        path = _page_path(out)
    elif saved:
        path = (saved.folder / REPORT).absolute()
    else:
        raise InputError(
            "A result that is not saved has no folder: name a file, as in out='x.html'."
        )
    write_text(path, run_html(saved) if saved else result_html(result))

    page, drawn, written = outline(result), [], []
    # Pages of other names may share a folder, so each has folders of its own.
    prefix = "" if path.name == REPORT else f"{path.stem}-"
    if figures and not page.figures:
        log.warning("This result has no figures.")
    for figure in page.figures if figures else ():
        from sumtrace.reporting.drawing import write_figure

        for suffix in figures:
            drawn.append(path.parent / f"{prefix}figures" / f"{figure.name}.{suffix}")
            write_figure(figure, drawn[-1])
    for suffix in tables:
        # A row for every summary is data, and too long for a paper.
        for table in _tables(page, saved if suffix == "csv" else None):
            written.append(path.parent / f"{prefix}tables" / f"{table.name}.{suffix}")
            TABLE_WRITERS[suffix](table, written[-1])
    return Report(page=path, figures=tuple(drawn), tables=tuple(written))


def dataframes(run: Saved | Result) -> dict[str, "pandas.DataFrame"]:
    """Every table of the report, unrounded, by its name. A saved audit adds `documents`."""
    result, saved = _opened(run)
    return {table.name: as_dataframe(table) for table in _tables(outline(result), saved)}


def _page_path(out: Saved) -> Path:
    """The suffix keeps a slip of the hand from replacing a corpus or a saved run."""
    path = Path(out).expanduser().absolute()
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"{out}: name a file that ends in .html.")
    return path


def _opened(run: Saved | Result) -> tuple[Result, Run | None]:
    if isinstance(run, Result):
        return run, None
    saved = load_run(run)
    return saved.result, saved


def _tables(page: Page, saved: Run | None) -> list[Table]:
    return [*page.tables, documents_table(saved)] if saved and saved.traced else page.tables


def _formats(given: str | Sequence[str], known: Collection[str], what: str) -> list[str]:
    words = (given if isinstance(given, str) else ",".join(given)).lower().replace(",", " ").split()
    names = [{"markdown": "md", "latex": "tex"}.get(word, word.lstrip(".")) for word in words]
    for name in names:
        if name not in known:
            raise InputError(f"{what} can be {', '.join(known)}, but not {name!r}.")
    return list(dict.fromkeys(names))
