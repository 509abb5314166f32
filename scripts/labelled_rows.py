"""The rows of a public data set, for the scripts beside this one."""

from pathlib import Path
from typing import Any

from sumtrace.reading.datasets.published import data_set
from sumtrace.reading.tables.records import read_records


def rows_of(name: str, folder: Path) -> list[dict[str, Any]]:
    return [dict(row) for _, row in read_records(Path(data_set(name, folder)))]
