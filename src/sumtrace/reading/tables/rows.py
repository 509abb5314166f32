"""One raw row into a Document."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from sumtrace.errors import InputError
from sumtrace.reading.documents.transcripts import spoken_turns
from sumtrace.reading.documents.turn_layouts import find_turn_layout
from sumtrace.reading.documents.web import is_page, page_text
from sumtrace.reading.logs.chats import SYSTEM_PROMPT_NOTE, messages_in, reply_in
from sumtrace.reading.notes import Notes
from sumtrace.reading.tables.cells import as_label, as_text, unpacked
from sumtrace.reading.tables.columns import DOCUMENTS, Columns
from sumtrace.reading.tables.delimited import plain_name
from sumtrace.reading.tables.paths import nested_labels
from sumtrace.text.limits import (
    DOCUMENT_CHARACTERS,
    SUMMARY_CHARACTERS,
    characters,
    refuse_over,
)
from sumtrace.types.reading import TurnPaths
from sumtrace.types.text import REFERENCE, Document, Mark, Text

_SOURCE_SEPARATOR = "|||||"  # as in Multi-News
_SOURCE_FORMS = DOCUMENTS[:3]  # one corpus may use any of these on any row


def as_document(
    row: Mapping[str, Any], columns: Columns, index: int, where: str, notes: Notes, turns: TurnPaths
) -> Document:
    """Read one row. In a corpus that has no id column, its `index` is its id."""
    identity = as_label(row.get(columns.id)) if columns.id else str(index)
    if identity is None:
        raise InputError(f"{where}, field {columns.id!r}: it is empty. Give every row an id.")
    sources: list[Text] = []
    marks: tuple[Mark, ...] = ()
    used = set(columns.roles)
    for column in columns.documents:
        column = _filled(row, column, where)
        used.add(column)
        field = f"{where}, field {column!r}"
        value = unpacked(row[column])
        messages = messages_in(value) if turns == TurnPaths() else []
        if messages and {message.role for message in messages} <= {"system", "user"}:
            if any(message.role == "system" for message in messages):
                notes.once(field, SYSTEM_PROMPT_NOTE)
            sources.append("\n\n".join(text for role, text in messages if role == "user"))
        elif isinstance(row[column], Mapping) or find_turn_layout(value, turns, field):
            text, found = spoken_turns(value, field, notes, turns)
            marks = marks if sources else found
            sources.append(text)
        elif isinstance(value, str) and is_page(value):
            sources.append(page_text(value, field, notes))
        else:
            sources += _sources(row[column], plain_name(column), field)
    refuse_over(DOCUMENT_CHARACTERS, sum(map(characters, sources)), f"{where}: the document")

    summaries: dict[str, Text | None] = {}
    for system, summary in row_summaries(row, columns, where):
        if system in summaries:
            raise InputError(f"{where}: two summaries are from {system!r}. Rename one system.")
        summaries[system] = summary
    reference = None
    if columns.reference:
        reference = as_summary(row.get(columns.reference), where, columns.reference)
    if REFERENCE in summaries:
        if reference and reference != summaries[REFERENCE]:
            raise InputError(
                f"{where}: a system is named {REFERENCE!r}, which is the name of the human "
                "reference. Rename that system."
            )
        reference = summaries.pop(REFERENCE)
    unused = {name: cell for name, cell in row.items() if name not in used}
    others: dict[str, str | None] = {
        path: label for name, cell in unused.items() for path, label in nested_labels(name, cell)
    }
    others |= {name: as_label(cell) for name, cell in unused.items()}
    return Document(
        id=identity,
        sources=tuple(source for source in sources if _has_text(source)) or ("",),
        reference=reference or None,
        summaries=summaries,
        must_cover=_passages(row, columns.must_cover, where),
        columns={name: value for name, value in others.items() if value is not None},
        marks=marks,
        key_points=_passages(row, columns.key_points, where),
    )


def _filled(row: Mapping[str, Any], column: str, where: str) -> str:
    """Return `column` or, where this row lacks it, the other form of the source that it has."""
    if column in _SOURCE_FORMS and not unpacked(row.get(column)):
        column = next((form for form in _SOURCE_FORMS if unpacked(row.get(form))), column)
    if column not in row:
        column = next((name for name in row if plain_name(name) == plain_name(column)), column)
    if column not in row:
        raise InputError(f"{where}: the field {column!r} is missing. Every row needs its source.")
    return column


def _sources(value: Any, column: str, field: str) -> list[Text]:
    items = unpacked(value)
    if isinstance(items, list | tuple):
        nested = any(isinstance(unpacked(item), list | tuple) for item in items)
        if column in ("documents", "sources", "articles") or (nested and items is value):
            return [as_text(item, field) or "" for item in items]
    text = as_text(value, field) or ""
    if isinstance(text, tuple):
        return [text]
    if column == "document_sentences":  # in a spreadsheet cell, one a line
        return [tuple(text.splitlines())]
    if _SOURCE_SEPARATOR in text:
        return [part.strip() for part in text.split(_SOURCE_SEPARATOR)]
    return [text]


def _has_text(text: Text) -> bool:
    return bool(text.strip()) if isinstance(text, str) else any(map(str.strip, text))


def row_summaries(
    row: Mapping[str, Any], columns: Columns, where: str
) -> Iterator[tuple[str, Text | None]]:
    """Yield each system's name and summary."""
    for column, name in columns.summaries.items():
        if columns.system:
            system = as_label(row.get(columns.system))
            if system is None:
                raise InputError(
                    f"{where}, field {columns.system!r}: it is empty. Name the system."
                )
            yield system, as_summary(row.get(column), where, column)
        elif column in row:
            yield name, as_summary(row[column], where, column)
    if columns.bundle and (bundle := unpacked(row.get(columns.bundle))):
        if not isinstance(bundle, Mapping):
            raise InputError(
                f"{where}, field {columns.bundle!r}: it must map each system's name to its "
                'summary, such as {"mine": "..."}.'
            )
        for key, value in bundle.items():
            yield as_label(key) or "unnamed", as_summary(value, where, f"{columns.bundle}.{key}")


def as_summary(value: Any, where: str, column: str) -> Text | None:
    """Return a cell's summary: text, sentences, a response's reply, or an object as JSON."""
    field = f"{where}, field {column!r}"
    value = reply_in(value)
    plain = unpacked(value)
    nested = isinstance(plain, list) and any(isinstance(item, Mapping) for item in plain)
    if nested or isinstance(plain, Mapping):
        value = json.dumps(plain, ensure_ascii=False, default=str)
    text = as_text(value, field)
    refuse_over(SUMMARY_CHARACTERS, characters(text or ""), f"{field}: the summary")
    return text


def _passages(row: Mapping[str, Any], column: str | None, where: str) -> tuple[str, ...]:
    """Read a list, or text with one passage a line."""
    passages = (column and as_text(row.get(column), f"{where}, field {column!r}")) or ()
    refuse_over(SUMMARY_CHARACTERS, characters(passages), f"{where}, field {column!r}: it")
    lines = passages.splitlines() if isinstance(passages, str) else passages
    return tuple(filter(None, map(str.strip, lines)))
