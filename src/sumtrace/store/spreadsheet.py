"""CSV that a spreadsheet opens as text, whatever the cells hold."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from sumtrace.store.atomic import replacing

_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """Text that would run as a formula gets a leading apostrophe. Numbers stay numbers."""
    # Excel reads a file as UTF-8 only if it starts with a byte-order mark.
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([_guarded(cell) for cell in row] for row in rows)


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """A cell as it was before `write_csv`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
