"""From a result or a saved run to a page, figures, tables and DataFrames."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sumtrace.errors import InputError
from sumtrace.reporting.exports import TABLE_WRITERS, as_dataframe
from sumtrace.reporting.html import result_html, run_html
from sumtrace.reporting.markdown import page_markdown
from sumtrace.reporting.outline import Page, outline
from sumtrace.reporting.saving import Saved
from sumtrace.reporting.tables import Table
from sumtrace.store.atomic import write_text
from sumtrace.store.runs import REPORT, Run
from sumtrace.store.written import note_written
from sumtrace.types.base import Result
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.report.result import Report
from sumtrace.verbs.report.summaries import MISSED_POINTS, document_tables
from sumtrace.verbs.saved import load_run

if TYPE_CHECKING:
    import pandas

log = logging.getLogger(__name__)


def load(run: Saved) -> Result:
    """Return the Audit, Swap, Quality, Validation or Evaluation of a saved run.

    Args:
        run: The folder that `out` named.
    """
    return load_run(run).result


def report(
    run: Saved | Result,
    out: Saved | None = None,
    *,
    figures: str | Sequence[str] = (),
    tables: str | Sequence[str] = (),
    summary: Saved | None = None,
) -> Report:
    """Write a result's page, and export its figures and tables to folders beside it.

    They go in figures/ and tables/, or for paper.html in paper-figures/ and paper-tables/, and
    replace files of the same names. Panels share a scale, except for quality scores and for curves
    over 2.5 times as tall as the lowest. Each kind of run has its figures:

    - An audit: `losses` by third, `density` and `local-density` (Figures 2, 5 and 7 of Rahimi et
      al.), `thirds` (Figures 3 and 6), `shifts` and `breakdown-N`.
    - A swap: `order-effects`, `slots` (numbered from 1), `input-density` and `swap-histograms`
      (Figure 4).
    - A validation: `methods` (Figure 1). Quality: `quality`.
    - An evaluation: `histograms-N` (Figure 2 of Xing et al.).

    Args:
        run: A saved run's folder, or a result. Only a saved audit or swap has an explorer.
        out: The page's path. Default: report.html in the saved run's folder.
        figures: Formats to export each figure in: svg, png or pdf.
        tables: Formats to export each table in: md, tex or csv.
        summary: A Markdown file for the first screen, as a pull request or a CI job shows it.
    """
    figures = _formats(figures, ("svg", "png", "pdf"), "figures")
    tables = _formats(tables, TABLE_WRITERS, "tables")
    summary = None if summary is None else _summary_path(summary)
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
    if summary:
        write_text(summary, page_markdown(page))
    # Pages of other names may share a folder, so each has folders of its own.
    prefix = "" if path.name == REPORT else f"{path.stem}-"
    if figures and not page.figures:
        log.warning("This result has no figures.")
    for figure in page.figures if figures else ():
        from sumtrace.reporting.drawing import write_figure

        for suffix in figures:
            drawn.append(path.parent / f"{prefix}figures" / f"{figure.name}.{suffix}")
            write_figure(figure, drawn[-1])
    # These are data, and too long for a paper. The missed key points are also a list to read.
    long = _document_tables(page, saved) if {"csv", "md"} & set(tables) else []
    for suffix in tables:
        wanted = [t for t in long if suffix == "csv" or (suffix, t.name) == ("md", MISSED_POINTS)]
        for table in (*page.tables, *wanted):
            written.append(path.parent / f"{prefix}tables" / f"{table.name}.{suffix}")
            TABLE_WRITERS[suffix](table, written[-1])
    if saved:
        own = (path, *drawn, *written, summary)
        note_written(saved.folder, (each for each in own if each and each.name != REPORT))
    return Report(page=path, figures=tuple(drawn), tables=tuple(written), summary=summary)


def dataframes(run: Saved | Result) -> dict[str, "pandas.DataFrame"]:
    """Return every table of the report, unrounded, by its name.

    Args:
        run: A saved run's folder, or a result. A saved audit adds `documents` and `missed-points`.
    """
    result, saved = _opened(run)
    page = outline(result)
    return {t.name: as_dataframe(t) for t in (*page.tables, *_document_tables(page, saved))}


def _page_path(out: Saved) -> Path:
    """The suffix keeps a slip of the hand from replacing a corpus or a saved run."""
    path = Path(out).expanduser().absolute()
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"{out}: name a file that ends in .html.")
    return path


def _summary_path(summary: Saved) -> Path:
    """Check the name as for a page. CI hands a job an empty file with no suffix, which will do."""
    path = Path(summary).expanduser().absolute()
    empty = path.is_file() and not path.is_symlink() and not path.stat().st_size
    if (path.suffix.lower() not in (".md", ".markdown") and not empty) or path.is_dir():
        raise InputError(f"{summary}: name a file that ends in .md, or one that is empty.")
    return path


def _opened(run: Saved | Result) -> tuple[Result, Run | None]:
    if isinstance(run, Result):
        return run, None
    saved = load_run(run)
    return saved.result, saved


def _document_tables(page: Page, saved: Run | None) -> list[Table]:
    if saved and page.browsing and isinstance(saved.result, Audit):
        return document_tables(saved, page.browsing)
    return []


def _formats(given: str | Sequence[str], known: Collection[str], what: str) -> list[str]:
    words = (given if isinstance(given, str) else ",".join(given)).lower().replace(",", " ").split()
    names = [{"markdown": "md", "latex": "tex"}.get(word, word.lstrip(".")) for word in words]
    for name in names:
        if name not in known:
            raise InputError(f"{what} can be {', '.join(known)}, but not {name!r}.")
    return list(dict.fromkeys(names))
