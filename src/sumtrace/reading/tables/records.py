"""The raw rows of any table: a file, Python rows or a DataFrame."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from sumtrace.errors import InputError
from sumtrace.reading.decoding import format_of, lines, parse_json, peek, read_up_to, readable
from sumtrace.reading.logs.eval_files import eval_rows, inspect_archive_rows
from sumtrace.reading.tables.cells import refuse_deep
from sumtrace.reading.tables.delimited import delimited_rows
from sumtrace.reading.tables.workbooks import workbook_rows
from sumtrace.types.reading import UTF8

JSON_CHARACTERS = 256_000_000  # a JSON array is read whole
ROW_GROUP_BYTES = 4_000_000_000  # of a Parquet file, unpacked

_USUAL_COLUMNS = ("id", "document", "document_sentences", "summary", "summary_sentence", "sources")
_BATCH_ROWS = 64
_ROWS_TO_JUDGE_BY = 32


class Frame(Protocol):
    """A pandas or Polars DataFrame, or an Arrow table."""

    @property
    def columns(self) -> Any: ...


Tabular: TypeAlias = str | os.PathLike[str] | Iterable[Mapping[str, Any]] | Frame
Located: TypeAlias = tuple[str, dict[str, Any]]  # where a row is, and the row


def read_records(
    table: Tabular,
    encoding: str = UTF8,
    expected: Collection[str] = _USUAL_COLUMNS,
    sheet: str | None = None,
) -> Iterator[Located]:
    """Yield each row with its place, such as "a.csv, line 3".

    `expected` names some likely columns, by which a CSV file's header is told from a title.
    """
    rows: Iterable[tuple[str, Any]]
    if isinstance(table, str | os.PathLike):
        name = str(table)
        rows = _file_rows(Path(table).expanduser(), encoding, expected, sheet)
    else:
        name = "The table"
        rows = ((f"row {index}", row) for index, row in enumerate(_memory_rows(table)))
    empty = True
    for where, row in rows:
        if not isinstance(row, Mapping):
            raise InputError(
                f"{where}: a row must be an object with named fields, such as "
                f'{{"document": "..."}}, but this is of type {type(row).__name__}.'
            )
        refuse_deep(row, where)
        empty = False
        yield where, {str(key): value for key, value in row.items()}
    if empty:
        raise InputError(f"{name}: it is empty: there are no rows to read.")


def first_rows(rows: Iterator[Located]) -> list[Located]:
    """Take the rows by which a table's layout is judged."""
    return peek(rows, _ROWS_TO_JUDGE_BY, lambda located: len(str(located)))


def read_json_text(path: Path, encoding: str) -> str:
    """Return the text of a JSON file, which is read whole."""
    text = read_up_to(JSON_CHARACTERS, path, encoding)
    if len(text) > JSON_CHARACTERS:
        raise InputError(
            f"{path}: it is over the limit of {JSON_CHARACTERS:,} characters for JSON. "
            "Save it as JSON Lines, which has no such limit."
        )
    return text


def _file_rows(
    path: Path, encoding: str, expected: Collection[str], sheet: str | None
) -> Iterator[tuple[str, Any]]:
    with readable(path):
        path.stat()
    match format_of(path):
        case "":  # such as a pipe, which can be opened only once
            return _json_lines(path, encoding)
        case ".json" | ".jsonl" | ".ndjson":
            return _json(path, encoding)
        case ".csv" | ".tsv":
            return delimited_rows(path, encoding, expected)
        case ".parquet" | ".pq":
            return _parquet(path)
        case ".xlsx" | ".xlsm":
            return workbook_rows(path, expected, sheet)
        case ".eval":
            return inspect_archive_rows(path)
    raise InputError(
        f"{path}: its name does not end in .jsonl, .json, .csv, .tsv, .xlsx or .parquet. Save "
        "it in one of those formats, or give a folder of documents."
    )


def _json_lines(path: Path, encoding: str) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(lines(path, encoding), 1):
        if line.strip():
            yield f"{path}, line {number}", parse_json(line, path, number)


def _json(path: Path, encoding: str) -> Iterator[tuple[str, Any]]:
    """Yield the rows of JSON or JSON Lines. Tools save both under either name."""
    with closing(lines(path, encoding)) as stream:
        filled = (line.strip() for line in stream if line.strip())
        first = next(filled, "")
        if format_of(path) == ".json" and first:
            by_line = first[0] + first[-1] == "{}" and next(filled, "").startswith("{")
        else:
            by_line = not first.startswith("[")
    if by_line:
        yield from _json_lines(path, encoding)
        return
    for number, row in enumerate(_rows_in(parse_json(read_json_text(path, encoding), path)), 1):
        yield f"{path}, item {number}", row


def _rows_in(value: Any) -> Iterable[Any]:
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value:
        return [value]
    if (rows := eval_rows(value)) is not None:
        return rows
    for wrapper in ("data", "rows", "records", "items", "runs", "requests"):
        if isinstance(value.get(wrapper), list):
            return list(value[wrapper])
    if all(isinstance(column, dict) for column in value.values()) and _share_keys(value):
        index = next(iter(value.values()))
        return [{name: column.get(key) for name, column in value.items()} for key in index]
    return [value]


def _share_keys(columns: Mapping[str, Any]) -> bool:
    """Return whether each object has the same keys, as in the columns that pandas writes."""
    return len({frozenset(column) for column in columns.values()}) == 1


def _parquet(path: Path) -> Iterator[tuple[str, Any]]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        with readable(path), ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            if any(group.total_byte_size > ROW_GROUP_BYTES for group in groups):
                raise InputError(
                    f"{path}: a row group unpacks to over the limit of {ROW_GROUP_BYTES:,} "
                    "bytes. Save it with smaller row groups."
                )
            batches = file.iter_batches(_BATCH_ROWS, use_threads=False)
            for number, row in enumerate(_arrow_rows(batches), 1):
                yield f"{path}, row {number}", row
    except (pa.ArrowException, UnicodeError, KeyError) as error:
        raise InputError(f"{path}: it is not Parquet, or is damaged ({error}).") from error


def _arrow_rows(batches: Iterable[Any]) -> Iterator[Any]:
    for batch in batches:
        yield from batch.to_pylist(maps_as_pydicts="strict")


def _memory_rows(table: Any) -> Iterable[Any]:
    if hasattr(table, "itertuples"):  # pandas
        if any(table.index.names):
            table = table.reset_index(drop=set(table.index.names) <= set(table.columns))
        table = table.astype(object).where(table.notna(), None)
        rows = table.itertuples(index=False, name=None)
        return (dict(zip(table.columns, row, strict=True)) for row in rows)
    if hasattr(table, "iter_rows"):  # Polars
        table = table.iter_rows(named=True)
    if hasattr(table, "to_batches"):  # Arrow
        return _arrow_rows(table.to_batches(_BATCH_ROWS))
    if isinstance(table, Mapping) or not isinstance(table, Iterable):
        raise InputError(
            f"Cannot read rows from a {type(table).__name__}. Give a path, a DataFrame, or a list "
            'of rows such as [{"document": "..."}].'
        )
    rows_as_given: Iterable[Any] = table
    return rows_as_given
