"""A row for each system into a document with all its summaries.

Such a file is often sorted by system, so its rows wait in a temporary database, not in memory.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from sumtrace.errors import InputError
from sumtrace.reading.spool import restored, spool, stored
from sumtrace.store.cache import digest
from sumtrace.types.text import Document

# A corpus can hold one text twice, and then each system has two rows for it.
_IN_ORDER = """
    WITH copies AS (
        SELECT number, key, row_number() OVER (PARTITION BY key, systems ORDER BY number) AS copy
        FROM keys
    )
    SELECT min(number) OVER (PARTITION BY key, copy * :apart) AS first, number
    FROM copies ORDER BY first, number
"""


def grouped(
    rows: Iterable[tuple[str, Document]], *, by_id: bool, keep_ids: bool = False
) -> Iterator[Document]:
    """Yield the documents in order of first appearance.

    Without `by_id`, rows with the same source are one document. Its id is its index or, with
    `keep_ids`, that of its first row.
    """
    with spool(
        "CREATE TABLE keys (number INTEGER PRIMARY KEY, key BLOB, systems BLOB)",
        "CREATE TABLE rows (number INTEGER PRIMARY KEY, row TEXT)",
    ) as database:
        for number, (where, document) in enumerate(rows):
            key = digest(document.id if by_id else document.sources)
            systems = digest(*document.summaries)
            database.execute("INSERT INTO keys VALUES (?, ?, ?)", (number, key, systems))
            database.execute("INSERT INTO rows VALUES (?, ?)", (number, stored(where, document)))
        ordered = database.execute(_IN_ORDER, {"apart": not by_id})
        for index, (_, group) in enumerate(groupby(ordered, key=lambda pair: pair[0])):
            query = "SELECT row FROM rows WHERE number = ?"
            whole = _merged([restored(*database.execute(query, (n,)).fetchone()) for _, n in group])
            yield whole if by_id or keep_ids else replace(whole, id=str(index))


def _merged(rows: list[tuple[str, Document]]) -> Document:
    """Merge a document's rows. The source and reference may be on every row, or on only one."""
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
            id=whole.id,
            reference=whole.reference or row.reference,
            summaries={**whole.summaries, **row.summaries},
            endings={**whole.endings, **row.endings},
            instructions=tuple(dict.fromkeys((*whole.instructions, *row.instructions))),
            must_cover=whole.must_cover or row.must_cover,
            key_points=whole.key_points or row.key_points,
            columns={**row.columns, **whole.columns},
        )
    return whole
