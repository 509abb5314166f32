"""What a reproduction writes beside its run: tables, figures, models and the runs of its parts."""

from contextlib import suppress
from pathlib import Path

from sumtrace.errors import InputError
from sumtrace.reporting.exports import TABLE_WRITERS
from sumtrace.reporting.outline import Page, outline
from sumtrace.store.checkpoints import DESCRIPTION, WEIGHTS
from sumtrace.store.runs import DOCUMENTS, LOCK, REPORT, RESULT, read_run
from sumtrace.store.written import LIST, note_written
from sumtrace.verbs.audit.labels.sheet import free_sheet
from sumtrace.verbs.reproduce.result import Reproduction

_TABLE_FORMATS = ("md", "csv")


def earlier_run(out: Path) -> Reproduction | None:
    """Return the reproduction that `out` holds, if it holds one."""
    with suppress(InputError):
        result = read_run(out, [Reproduction]).result
        assert isinstance(result, Reproduction)
        return result
    return None


def export(result: Reproduction, out: Path, replaced: Reproduction | None) -> None:
    """Write the tables and figures, and remove what only the `replaced` run wrote."""
    from sumtrace.reporting.drawing import write_figure

    page = outline(result)
    if replaced:
        for path in _exports(outline(replaced), out) - _exports(page, out):
            path.unlink(missing_ok=True)
        for folder in _parts(replaced, out) - _parts(result, out):
            _remove_part(folder)
    for table in page.tables:
        for suffix in _TABLE_FORMATS:
            TABLE_WRITERS[suffix](table, out / "tables" / f"{table.name}.{suffix}")
    for figure in page.figures:
        write_figure(figure, out / "figures" / f"{figure.name}.svg")
    note_written(out, _exports(page, out))


def _exports(page: Page, out: Path) -> set[Path]:
    tables = {out / "tables" / f"{t.name}.{end}" for t in page.tables for end in _TABLE_FORMATS}
    return tables | {out / "figures" / f"{figure.name}.svg" for figure in page.figures}


def _parts(result: Reproduction, out: Path) -> set[Path]:
    """Return the folders of its models and runs that are still there."""
    runs = result.xing or result.rahimi
    names = runs.folders if runs else set()
    return {path for path in (*out.glob("models/*/"), *out.glob("runs/*/")) if path.name in names}


def _remove_part(folder: Path) -> None:
    """Remove only sumtrace's own files, so that a sheet with labels in it stays."""
    for name in (
        RESULT,
        DOCUMENTS,
        REPORT,
        LOCK,
        LIST,
        DESCRIPTION,
        WEIGHTS,
        free_sheet(folder).name,
    ):
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
