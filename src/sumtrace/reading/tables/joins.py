"""Summaries that are kept in files of their own, joined to a corpus by id."""

import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from sumtrace.errors import InputError
from sumtrace.reading.logs import calls
from sumtrace.reading.logs.layouts import find_reply_layout, with_flags
from sumtrace.reading.notes import listed
from sumtrace.reading.spool import frozen, spool
from sumtrace.reading.tables.cells import as_label
from sumtrace.reading.tables.columns import (
    OUTPUTS,
    SUMMARIES,
    expected_names,
    find_columns,
    with_paths,
)
from sumtrace.reading.tables.delimited import plain_name
from sumtrace.reading.tables.paths import find_path, opened_row, search
from sumtrace.reading.tables.records import first_rows, read_records
from sumtrace.reading.tables.rows import as_summary, row_summaries
from sumtrace.types.reading import Reading
from sumtrace.types.text import Document, Text

_log = logging.getLogger(__name__)
_Entry = tuple[str, str | None, str, Text | None, str]  # where, id, system, summary and ending


class Summaries:
    """The summaries of `files`, waiting in a temporary database for their documents."""

    def __init__(self, files: Sequence[Path], database: sqlite3.Connection) -> None:
        self.files, self._database = files, database
        query = "SELECT count(*) = count(DISTINCT id) FROM summaries"
        # With one for each id, they can be the answers to a log's requests.
        self.are_answers = bool(files and database.execute(query).fetchone()[0])

    def take(self, identity: str) -> tuple[dict[str, Text | None], dict[str, str]]:
        """Return each system's summary of the document with this id, and the calls' endings."""
        if not self.files:
            return {}, {}
        query = "SELECT system, summary, ending FROM summaries WHERE id = ? ORDER BY rowid"
        found = self._database.execute(query, (identity,)).fetchall()
        self._database.execute("INSERT OR IGNORE INTO asked VALUES (?)", (identity,))
        summaries = {system: frozen(json.loads(summary)) for system, summary, _ in found}
        return summaries, {system: ending for system, _, ending in found if ending}

    def added_to(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Yield each document with its summaries, and then report."""
        for document in documents:
            joined, endings = self.take(document.id)
            if twice := joined.keys() & document.summaries.keys():
                raise InputError(
                    f"The corpus and --summaries both have a summary of {document.id} from "
                    f"{min(twice)!r}. Rename one system."
                )
            yield replace(document, summaries={**document.summaries, **joined}, endings=endings)
        self.report()

    def report(self) -> None:
        """List what was left over on either side, once every document has been asked for."""
        if not self.files:
            return
        names = ", ".join(map(str, self.files))
        unused, unanswered = (
            self._only_in("summaries", "asked"),
            self._only_in("asked", "summaries"),
        )
        if not self._database.execute("SELECT 1 FROM asked JOIN summaries USING (id)").fetchone():
            raise InputError(
                f"{names}: none of its ids ({unused}) is in the corpus ({unanswered}). Name the "
                "column that both have with --id-column."
            )
        if unused:
            _log.warning("%s: left out the summaries of ids not in the corpus: %s.", names, unused)
        if unanswered:
            _log.warning("%s: there is no summary of these documents: %s.", names, unanswered)

    def _only_in(self, table: str, other: str) -> str:
        ids = f"SELECT id FROM {table} EXCEPT SELECT id FROM {other}"
        (count,) = self._database.execute(f"SELECT count(*) FROM ({ids})").fetchone()
        return listed([row[0] for row in self._database.execute(f"{ids} LIMIT 100")], count)


@contextmanager
def joined_summaries(reading: Reading) -> Iterator[Summaries]:
    """Read the files of `reading.summary_files`, of which there may be none."""
    given = reading.summary_files
    files = [Path(each) for each in (given if isinstance(given, tuple | list) else [given])]
    with spool(
        "CREATE TABLE summaries (id TEXT, system TEXT, summary TEXT, ending TEXT, file INTEGER,"
        " UNIQUE (id, system, file))",
        "CREATE TABLE asked (id TEXT PRIMARY KEY) WITHOUT ROWID",
    ) as database:
        for number, path in enumerate(files):
            for where, identity, system, summary, ending in _entries(path, reading):
                if identity is None:
                    raise InputError(f"{where}: it has no id to join by. Add one, or --id-column.")
                values = (identity, system, json.dumps(summary), ending, number)
                query = "INSERT OR IGNORE INTO summaries VALUES (?, ?, ?, ?, ?)"
                if not database.execute(query, values).rowcount:
                    raise InputError(
                        f"{where}: duplicate id {identity!r}: it already has a summary from "
                        f"{system!r}. Keep one, or name the systems with --system-column."
                    )
            _rename_clashes(database, number, path)
        yield Summaries(files, database)


def _rename_clashes(database: sqlite3.Connection, number: int, path: Path) -> None:
    """Add a file's name to its systems, if an earlier file has their summaries of the same ids."""
    query = "SELECT 1 FROM summaries GROUP BY id, system HAVING count(*) > 1"
    for suffix in (f"@{_stem(path)}", f"#{number + 1}"):
        if number and database.execute(query).fetchone():
            update = "UPDATE summaries SET system = system || ? WHERE file = ?"
            database.execute(update, (suffix, number))


def _stem(path: Path) -> str:
    return as_label(path.name.removesuffix(".gz").rpartition(".")[0]) or path.name


def _entries(path: Path, reading: Reading) -> Iterator[_Entry]:
    """Yield a file's summaries. Those that no column or model names are named by the file."""
    rows = read_records(path, reading.encoding, expected_names(reading))
    head = first_rows(rows)
    opened = [opened_row(row) for _, row in head]
    own = Reading(
        id_column=reading.id_column if find_path(reading.id_column or "", opened) else None,
        summary_columns=reading.summary_columns,
        system_column=reading.system_column,
    )
    stem = _stem(path)
    if len(own.summary_columns) < 2 and (layout := find_reply_layout(opened)):
        layout = with_flags(layout, opened, own, head[0][0])
        _log.info("%s: reading it as %s.", path, layout.name)
        for where, raw in chain(head, rows):
            row = opened_row(raw)
            model = calls.model_name(row, layout) or layout.usual_model or stem
            system = "@".join(filter(None, (model, calls.prompt_name(row, layout))))
            reply, ending = calls.read_reply(row, layout, where)
            identity = as_label(search(layout.id, row))
            yield where, identity, system, as_summary(reply, where, "reply"), ending
        return
    head, rows = with_paths(head, rows, own)
    columns = find_columns([row for _, row in head], own, head[0][0], needs_source=False)
    if not columns.summaries and not columns.bundle:
        raise InputError(f"{path}: no column holds summaries. Name one with --summary-column.")
    _log.info("%s: reading %s.", path, columns.described())
    for where, row in chain(head, rows):
        for system, summary in row_summaries(row, columns, where):
            unnamed = len(columns.summaries) == 1 and plain_name(system) in (*SUMMARIES, *OUTPUTS)
            identity = as_label(row.get(columns.id or ""))
            yield where, identity, stem if unnamed else system, summary, ""
