"""CSV and TSV as spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path

from sumtrace.errors import InputError
from sumtrace.reading.decoding import LINE_CHARACTERS, format_of, lines, peek

LINES_ABOVE_HEADER = 20
_LONGEST_HEADER = 100_000
_LONGEST_NAME = 100


def plain_name(column: str) -> str:
    """Return `document_id` for `Document ID` or `document-id`."""
    return re.sub(r"[\s_-]+", "_", column.strip().casefold())


def delimited_rows(
    path: Path, encoding: str, expected: Collection[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each row. By the plain names in `expected`, the header is told from a title."""
    # The csv module has one limit for the whole process, and its default refuses a long report.
    csv.field_size_limit(max(csv.field_size_limit(), LINE_CHARACTERS))
    stream = lines(path, encoding)
    head = peek(stream, LINES_ABOVE_HEADER + 1, len)
    if not head:
        return
    tabbed = format_of(path) == ".tsv"
    above, delimiter = _find_header(head, "\t,;|" if tabbed else ",;\t|", expected)
    reader = csv.reader(
        chain(head[above:], stream),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
    )
    number = above + 1
    try:
        header = [name.strip() for name in next(reader)]
        refuse_twins(header, f"{path}, line {number}")
        named = max((index + 1 for index, name in enumerate(header) if name), default=0)
        number = above + reader.line_num + 1
        for cells in reader:
            where = f"{path}, line {number}"
            number = above + reader.line_num + 1
            if not any(map(str.strip, cells)) or [cell.strip() for cell in cells] == header:
                continue
            if any(map(str.strip, cells[len(header) :])) or len(cells) < named:
                raise InputError(
                    f"{where}: it has {len(cells)} cells, but the header has {len(header)}. Put "
                    f"double quotes around text that holds {delimiter!r} or a line break."
                )
            yield where, named_cells(header, cells)
    except csv.Error as error:
        raise InputError(
            f"{path}, line {number}: cannot read this row ({error}). A cell that starts with a "
            "double quote must end with one, and each quote inside it must be doubled."
        ) from error


def _find_header(
    head: Sequence[str], delimiters: str, expected: Collection[str]
) -> tuple[int, str]:
    """Return the index and delimiter of the first line that reads best as column names."""

    def fit(choice: tuple[int, str]) -> tuple[int, int]:
        index, delimiter = choice
        cells = next(csv.reader([head[index][:_LONGEST_HEADER]], delimiter=delimiter), [])
        return header_fit(cells, expected)

    return max(((index, mark) for index in range(len(head)) for mark in delimiters), key=fit)


def header_fit(cells: Sequence[str], expected: Collection[str]) -> tuple[int, int]:
    """Return how well a row reads as column names: the greater, the better."""
    if any(len(cell) > _LONGEST_NAME for cell in cells):
        return 0, 0
    names = {plain_name(cell) for cell in cells} - {""}
    return len(names.intersection(expected)), min(len(names), 2)


def named_cells(header: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
    pairs = enumerate(zip(header, cells, strict=False), 1)
    return {name or f"column {n}": cell for n, (name, cell) in pairs if name or cell}


def refuse_twins(header: Sequence[str], where: str) -> None:
    """Raise InputError if two columns have one name."""
    for name, count in Counter(header).items():
        if name and count > 1:
            raise InputError(f"{where}: {count} columns are named {name[:60]!r}. Rename one.")
