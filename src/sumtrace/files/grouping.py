"""A row for each system into a document with all its summaries.

Such a file is often sorted by system, so its rows wait in a temporary database, not in memory.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, replace
from itertools import groupby
from typing import Any

from sumtrace.cache import digest
from sumtrace.errors import InputError
from sumtrace.types.text import Document, Mark


def grouped(rows: Iterable[tuple[str, Document]], *, by_id: bool) -> Iterator[Document]:
    """In order of first appearance. Without ids, rows with the same source are one document."""
    ranks: dict[object, int] = {}
    seen: Counter[object] = Counter()
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as spool:
            spool.execute("CREATE TABLE rows (rank INTEGER, row TEXT)")
            spool.execute("CREATE INDEX by_rank ON rows (rank)")
            for where, document in rows:
                if by_id:
                    rank = ranks.setdefault(document.id, len(ranks))
                else:  # a corpus can hold one text twice, and then each system has two rows for it
                    source = digest(document.sources)
                    seen[source, *document.summaries] += 1
                    rank = ranks.setdefault((source, seen[source, *document.summaries]), len(ranks))
                    document = replace(document, id=str(rank))
                spool.execute(
                    "INSERT INTO rows VALUES (?, ?)", (rank, json.dumps([where, asdict(document)]))
                )
            stored = spool.execute("SELECT rank, row FROM rows ORDER BY rank, rowid")
            for _, group in groupby(stored, key=lambda pair: pair[0]):
                yield _merged([_restored(row) for _, row in group])
    except sqlite3.Error as error:
        raise InputError(
            f"Cannot group the corpus's rows in a temporary file ({error}). Free some disk "
            "space, or set TMPDIR to another folder."
        ) from error


def _restored(row: str) -> tuple[str, Document]:
    def frozen(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: frozen(item) for key, item in value.items()}
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    where, fields = frozen(json.loads(row))
    return where, Document(**fields | {"marks": tuple(Mark(**mark) for mark in fields["marks"])})


def _merged(rows: list[tuple[str, Document]]) -> Document:
    """The source and the reference may be on every row of a document, or on only one."""
    first, whole = rows[0]
    for where, row in rows[1:]:
        if twice := whole.summaries.keys() & row.summaries.keys():
            raise InputError(
                f"{where}: duplicate id {row.id!r}: it already has a summary from {min(twice)!r}. "
                "Give each document its own id, and each system one row for it."
            )
        for field in ("sources", "reference"):
            ours, theirs = getattr(whole, field), getattr(row, field)
            if ours != theirs and ours not in (None, ("",)) and theirs not in (None, ("",)):
                raise InputError(
                    f"{where}: the id {row.id!r} has another {field.removesuffix('s')} at {first}. "
                    "Make the two the same, or give each document its own id."
                )
        source = whole if any(whole.sources) else row
        whole = replace(
            source,
            reference=whole.reference or row.reference,
            summaries={**whole.summaries, **row.summaries},
            must_cover=whole.must_cover or row.must_cover,
            key_points=whole.key_points or row.key_points,
            columns={**row.columns, **whole.columns},
        )
    return whole
