"""The rows of an Excel workbook."""

import logging
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from sumtrace.errors import InputError, missing_extra
from sumtrace.reading.decoding import readable, refuse_large_zip
from sumtrace.reading.tables.delimited import (
    LINES_ABOVE_HEADER,
    header_fit,
    named_cells,
    refuse_twins,
)

XLSX_XML_BYTES = 1_000_000_000  # unpacked

_log = logging.getLogger(__name__)
_FULL_CELL = 32_767  # characters, at which Excel cuts text off


def workbook_rows(
    path: Path, expected: Collection[str], sheet: str | None
) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the rows of `sheet`, or of the visible sheet whose header has most `expected` names."""
    try:
        import openpyxl
    except ImportError as error:
        raise InputError(missing_extra(f"{path}: reading .xlsx files", "office")) from error
    with readable(path):
        path.open("rb").close()
    try:
        refuse_large_zip(path, XLSX_XML_BYTES)
        with warnings.catch_warnings(action="ignore"):  # of styles and features that it lacks
            workbook = openpyxl.load_workbook(path, read_only=True, data_only=True)
        with closing(workbook):
            yield from _rows(path, *_find_header(workbook, path, expected, sheet))
    except InputError:
        raise
    except Exception as error:  # the zip, XML and Excel layers each have errors of their own
        raise InputError(
            f"{path}: it is not an Excel workbook, or is damaged or has a password ({error}). "
            "Save it again as .xlsx."
        ) from error


def _find_header(
    workbook: Any, path: Path, expected: Collection[str], name: str | None
) -> tuple[Any, int]:
    """Return the sheet to read, and the number of rows above its header."""
    titles = [sheet.title for sheet in workbook.worksheets]
    sheets = [s for s in workbook.worksheets if not name or s.title.casefold() == name.casefold()]
    sheets = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    if not sheets:
        raise InputError(f"{path}: there is no sheet {name!r}. It has: {', '.join(titles)}.")
    fits = [
        (header_fit(cells, expected), sheet, above)
        for sheet in sheets
        for above, cells in enumerate(islice(_cells(sheet), LINES_ABOVE_HEADER + 1))
    ]
    _, sheet, above = max(fits, key=lambda fit: fit[0], default=(None, sheets[0], 0))
    if len(titles) > 1 and not name:
        others = ", ".join(title for title in titles if title != sheet.title)
        _log.info("%s: reading the sheet %s. For %s, add --worksheet.", path, sheet.title, others)
    return sheet, above


def _rows(path: Path, sheet: Any, above: int) -> Iterator[tuple[str, dict[str, str]]]:
    rows = islice(enumerate(_cells(sheet), 1), above, None)
    header = [name.strip() for name in next(rows, (0, []))[1]]
    refuse_twins(header, f"{path}, row {above + 1}")
    for number, cells in rows:
        if not any(map(str.strip, cells)) or [cell.strip() for cell in cells] == header:
            continue
        where = f"{path}, row {number}"
        if any(len(cell) == _FULL_CELL for cell in cells):
            _log.warning("%s: a cell is full, so Excel has probably cut its text off.", where)
        width = max(len(header), len(cells))
        yield where, named_cells(_padded(header, width), _padded(cells, width))


def _cells(sheet: Any) -> Iterator[list[str]]:
    """Yield each row as the text that a CSV file would hold."""
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs write a size that is too small
    for row in sheet.iter_rows(values_only=True):
        whole = (int(v) if isinstance(v, float) and v.is_integer() else v for v in row)
        yield ["" if value is None else unescape(str(value)) for value in whole]


def _padded(cells: Sequence[str], width: int) -> list[str]:
    return [*cells, *[""] * (width - len(cells))]
