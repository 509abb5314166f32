"""A log of model calls as a corpus.

Calls with the same source are one document, and a call's model and prompt name its system. Both
are known only once the instructions are, so the calls wait in a temporary database.
"""

import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sumtrace.errors import InputError
from sumtrace.reading.logs import calls
from sumtrace.reading.logs.layouts import Layout
from sumtrace.reading.logs.prompts import named_calls
from sumtrace.reading.logs.shared_text import SharedText
from sumtrace.reading.notes import Notes, listed
from sumtrace.reading.spool import spool, stored
from sumtrace.reading.tables.cells import as_label
from sumtrace.reading.tables.columns import REFERENCES, Columns
from sumtrace.reading.tables.grouping import grouped
from sumtrace.reading.tables.joins import Summaries
from sumtrace.reading.tables.paths import opened_row, search
from sumtrace.reading.tables.records import Located
from sumtrace.reading.tables.rows import as_document, as_summary
from sumtrace.types.reading import Reading
from sumtrace.types.text import REFERENCE, Document

_log = logging.getLogger(__name__)
_COLUMNS = Columns("id", ("source",), REFERENCE, None, {}, None, "must_cover", "key_points")
_LONGEST_LABEL = 120  # characters of a cell to group by


@dataclass
class _Log:
    layout: Layout
    reading: Reading
    notes: Notes
    database: sqlite3.Connection
    shared: SharedText = field(default_factory=SharedText)


def log_documents(
    rows: Iterable[Located], layout: Layout, reading: Reading, joined: Summaries, notes: Notes
) -> Iterator[Document]:
    """Yield a log's documents, after reading the whole of it."""
    with spool(
        "CREATE TABLE calls (call TEXT, row TEXT)",
        "CREATE TABLE ids (id TEXT PRIMARY KEY, uses INTEGER) WITHOUT ROWID",
    ) as database:
        log = _Log(layout, reading, notes, database)
        _store_calls(log, rows, joined)
        joined.report()
        named = named_calls(database, log.shared, notes, by_column=bool(reading.system_column))
        for document in grouped(named, by_id=bool(reading.id_column), keep_ids=True):
            # Ids are a call's own, and each epoch or trial may use one again.
            query = "INSERT INTO ids VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET uses = uses + 1"
            database.execute(query, (document.id,))
            (uses,) = database.execute(
                "SELECT uses FROM ids WHERE id = ?", (document.id,)
            ).fetchone()
            yield replace(document, id=f"{document.id}#{uses}") if uses > 1 else document


def _store_calls(log: _Log, rows: Iterable[Located], joined: Summaries) -> None:
    layout, passed, left_out, count = log.layout, list[str](), 0, 0
    for count, (where, raw) in enumerate(rows, 1):
        row = opened_row(raw)
        is_call = not layout.wanted or search(layout.wanted, row)
        request = calls.read_request(row, layout, where, log.notes) if is_call else None
        if request is None:
            left_out += 1
            passed += [where][: 3 - len(passed)]
            continue
        document = _as_document(log, row, request, count - 1, where)
        reply, ending = calls.read_reply(row, layout, where)
        others, endings = joined.take(document.id)
        if reply is None and joined.are_answers:  # so the request names their model and prompt
            reply, ending = next(iter(others.values()), None) or "", "".join(endings.values())
            others, endings = {}, {}
        summaries = {} if reply is None else {"": as_summary(reply, where, "reply")}
        is_prompt = request.is_prompt and not log.reading.keep_instructions
        is_prompt = is_prompt and isinstance(request.given, str) and len(document.sources) == 1
        if is_prompt:
            log.shared.add("".join(document.sources[0]))
        names = calls.model_name(row, layout), calls.prompt_name(row, layout)
        call = json.dumps([*names, request.system_prompt, is_prompt and not document.marks])
        document = replace(document, summaries=summaries | others, endings={"": ending} | endings)
        log.database.execute("INSERT INTO calls VALUES (?, ?)", (call, stored(where, document)))
    if left_out == count:
        raise InputError(
            f"{passed[0]}: this is {layout.name}, but no row holds a request. If these are the "
            "replies, give the file of requests or sources as the corpus, and this one with "
            "--summaries. Otherwise name the source with --document-column."
        )
    _log.info("Reading %s rows as %s.", f"{count:,}", layout.name)
    if left_out:
        _log.warning("Left out the rows that hold no request: %s.", listed(passed, left_out))


def _as_document(
    log: _Log, row: Mapping[str, Any], request: calls.Request, index: int, where: str
) -> Document:
    """Return a call as a plain table's row would give it, with no summary yet."""
    metadata = row["metadata"] if isinstance(row.get("metadata"), Mapping) else {}
    fields = {**metadata, **request.variables, **row}
    references = (search(log.layout.reference, row), *map(fields.get, REFERENCES))
    plain = {
        **request.variables,
        **{name: cell for name, cell in row.items() if not _is_text(name, cell)},
        "id": as_label(search(log.layout.id, row)) or index,
        "source": request.given,
        REFERENCE: calls.single_value(next(filter(None, references), None)),
        "must_cover": fields.get("must_cover"),
        "key_points": search(log.layout.key_points, row) or fields.get("key_points"),
    }
    return as_document(plain, _COLUMNS, index, where, log.notes, log.reading.turns)


def _is_text(name: str, cell: Any) -> bool:
    """Return whether a cell is part of the call, and so nothing to group by."""
    if isinstance(cell, Mapping):
        return name not in ("metadata", "vars", "inputs", "extra")
    return name in ("input", "output", "target") or len(str(cell)) > _LONGEST_LABEL
