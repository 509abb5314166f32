"""A corpus, in any format, as a stream of documents."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

from sumtrace.errors import InputError
from sumtrace.reading.datasets.presets import HUB_PREFIX, hub_rows, preset_named
from sumtrace.reading.folders import folder_documents
from sumtrace.reading.logs.chats import messages_in
from sumtrace.reading.logs.corpus import log_documents
from sumtrace.reading.logs.layouts import find_layout, with_flags
from sumtrace.reading.logs.passages import without_instructions
from sumtrace.reading.notes import Notes
from sumtrace.reading.tables.columns import Columns, expected_names, find_columns, with_paths
from sumtrace.reading.tables.delimited import plain_name
from sumtrace.reading.tables.grouping import grouped
from sumtrace.reading.tables.joins import Summaries, joined_summaries
from sumtrace.reading.tables.paths import opened_row
from sumtrace.reading.tables.records import Located, Tabular, first_rows, read_records
from sumtrace.reading.tables.rows import as_document
from sumtrace.text.limits import characters
from sumtrace.types.reading import Reading
from sumtrace.types.text import Document, Text


class ReadDocuments(tuple[Document, ...]):
    """A corpus that has been read already, such as a sample of another."""


# A path (a file, a folder or hf/NAME), rows or a DataFrame
Corpus: TypeAlias = Tabular | ReadDocuments

_log = logging.getLogger(__name__)
_PROMPT_COLUMNS = ("input", "prompt", "user_prompt", "request", "messages")
# What LiteLLM's spend logs leave in place of the middle of a long text.
_LOGGERS_CUT = re.compile(
    r"\.\.\. \(litellm_truncated (?:skipped )?(\d{1,12}) chars(?:[^()]|\([^()]*\)){0,400}\)"
    r"(?: \.\.\.)?"
)


def read_corpus(corpus: Corpus, reading: Reading = Reading()) -> Iterator[Document]:
    """Yield a corpus's documents. Nothing is read until the first is asked for."""
    if isinstance(corpus, ReadDocuments):
        yield from corpus
        return
    notes = Notes()
    with joined_summaries(reading) as joined:
        if reading.summary_files:  # these flags are then those files'
            reading = replace(reading, summary_columns=(), system_column=None)
        for document in _read(corpus, reading, joined, notes):
            yield notes.of_bibliography(_with_cuts_counted(document))


def _with_cuts_counted(document: Document) -> Document:
    """Take a logger's markers out of the sources, and skip a summary that holds one."""
    if lost := [name for name, text in document.summaries.items() if _cut_characters(text)]:
        document = replace(
            document,
            summaries={**document.summaries, **dict.fromkeys(lost, "")},
            endings={**document.endings, **dict.fromkeys(lost, "the logger cut the reply")},
        )
    if not (missing := sum(map(_cut_characters, document.sources))):
        return document
    # Marks count from the start of the text, so where there are any, its length must hold.
    sources = tuple(
        _LOGGERS_CUT.sub(lambda cut: "\n" * (len(cut[0]) if document.marks else 2), source)
        if isinstance(source, str)
        else source
        for source in document.sources
    )
    left = sum(map(characters, sources))
    return replace(document, sources=sources, kept=left / (left + missing))


def _cut_characters(text: Text | None) -> int:
    return sum(map(int, _LOGGERS_CUT.findall(text))) if isinstance(text, str) else 0


def _read(corpus: Tabular, reading: Reading, joined: Summaries, notes: Notes) -> Iterator[Document]:
    rows = read_records(corpus, reading.encoding, expected_names(reading), reading.worksheet)
    if isinstance(corpus, str | os.PathLike):
        path = Path(corpus).expanduser()
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
            return joined.added_to(_unique(folder_documents(path, reading, notes)))
        if path.as_posix().startswith(HUB_PREFIX) and not os.path.lexists(path):
            name = path.as_posix().removeprefix(HUB_PREFIX)
            reading = replace(reading, preset=reading.preset or preset_named(name.split(":")[0]))
            rows = hub_rows(name, reading.split)
    head = first_rows(rows)
    if not head:
        raise InputError(f"{corpus}: it is empty: there are no rows to read.")
    where, first = head[0]
    verdicts = ("[PASS]", "[FAIL]", "[ERROR]")
    if any(name.startswith("[") and str(cell).startswith(verdicts) for name, cell in first.items()):
        raise InputError(
            f"{where}: this is promptfoo's CSV, which mixes its verdicts into the outputs. Give "
            "its JSON instead: promptfoo eval --output results.json."
        )
    opened = [opened_row(row) for _, row in head]
    if layout := find_layout(opened, reading):
        layout = with_flags(layout, opened, reading, head[0][0])
        return log_documents(chain(head, rows), layout, reading, joined, notes)
    head, rows = with_paths(head, rows, reading)
    columns = find_columns([row for _, row in head], reading, head[0][0])
    _describe(columns, head)
    documents = _documents(chain(head, rows), columns, reading, [row for _, row in head], notes)
    if not reading.keep_instructions and _holds_prompts(columns, head[0][1]):
        documents = without_instructions(documents, notes)
    return joined.added_to(
        grouped(documents, by_id=bool(columns.id)) if columns.system else _unique(documents)
    )


def _documents(
    rows: Iterable[Located],
    columns: Columns,
    reading: Reading,
    head: list[Mapping[str, Any]],
    notes: Notes,
) -> Iterator[tuple[str, Document]]:
    judged = {name for row in head for name in _filled(row)}
    for index, (where, row) in enumerate(rows):
        # A system may cover only later rows, and in JSON a field may first appear on any row.
        if not judged.issuperset(_filled(row)):
            judged.update(_filled(row))
            columns = _widened(columns, find_columns([*head, row], reading, where))
        yield where, as_document(row, columns, index, where, notes, reading.turns)


def _holds_prompts(columns: Columns, row: Mapping[str, Any]) -> bool:
    """Return whether the source's column holds messages, or is named as a model's input is."""
    column, *others = columns.documents
    named = plain_name(column).rpartition(".")[2] in _PROMPT_COLUMNS or column.endswith("].content")
    return not others and (named or bool(messages_in(row.get(column))))


def _filled(row: Mapping[str, Any]) -> list[str]:
    return [n for n, cell in row.items() if (cell if isinstance(cell, str) else cell is not None)]


def _widened(old: Columns, new: Columns) -> Columns:
    """Return `old` with the roles that only `new` fills. A column never changes its role."""
    fresh = {column: role for column, role in new.roles.items() if column not in old.roles}
    for column, role in fresh.items():
        _log.info("Reading %s as %s.", column, role)
    _warn_of_guesses([column for column in new.guessed if column in fresh])
    added = {column: name for column, name in new.summaries.items() if column in fresh}
    return replace(
        old,
        reference=old.reference or (new.reference if new.reference in fresh else None),
        summaries=old.summaries if old.system else {**old.summaries, **added},
        bundle=old.bundle or new.bundle,
        must_cover=old.must_cover or new.must_cover,
        key_points=old.key_points or new.key_points,
    )


def _unique(documents: Iterable[tuple[str, Document]]) -> Iterator[Document]:
    seen: dict[str, str] = {}
    for where, document in documents:
        if document.id in seen:
            raise InputError(
                f"{where}: duplicate id {document.id!r}, first used at {seen[document.id]}. Give "
                "each document its own id or, with a row for each system, use --system-column."
            )
        seen[document.id] = where
        yield document


def _describe(columns: Columns, head: Iterable[Located]) -> None:
    roles = columns.roles
    note = f"Reading {columns.described()}."
    if others := dict.fromkeys(name for _, row in head for name in row if name not in roles):
        note += f" Other columns: {', '.join(others)}."
    if not columns.reference:
        for column in columns.summaries:
            if column.casefold() == "summary" and not columns.system:
                note += f" If {column} is the human reference, add --reference-column {column}."
    _log.info("%s", note)
    _warn_of_guesses(columns.guessed)


def _warn_of_guesses(columns: Sequence[str]) -> None:
    if columns:
        _log.warning(
            "Taking %s for a system's summaries only because it holds prose. If that is wrong, "
            "name each column of summaries with --summary-column.",
            " and ".join(columns),
        )
