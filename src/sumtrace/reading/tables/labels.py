"""Attribution labels: a row for each summary sentence or document, or a sheet of pairs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from sumtrace.errors import InputError
from sumtrace.reading.tables.cells import as_label, as_text, unpacked
from sumtrace.reading.tables.delimited import plain_name
from sumtrace.reading.tables.records import Located, Tabular, read_records
from sumtrace.store.cache import digest
from sumtrace.store.spreadsheet import unguarded, write_csv
from sumtrace.types.attribution import Labelled

_SHEET = ("id", "document_id", "summary_sentence", "source_index", "source_sentence", "is_source")
_YES = {"1", "1.0", "x", "y", "yes", "true", "✓", "✔"}
_NO = {"", "0", "0.0", "n", "no", "false", "-"}
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


def read_labels(table: Tabular, encoding: str) -> list[Labelled]:
    expected = {*_SHEET, "document_sentences", "sources", "claims"}
    rows = ((where, _plain(row)) for where, row in read_records(table, encoding, expected))
    first = next(rows)
    read = _from_sheet if first[1].keys() & {"is_source", "source_sentence"} else _from_rows
    return list(read(chain([first], rows)))


def write_sheet(path: Path, rows: Iterable[Labelled]) -> None:
    """Write a row for each pair, with `is_source` left for a person to fill in."""
    pairs = (
        (
            *map(without_controls, (row.id, row.article, row.sentence)),
            index,
            without_controls(text),
            "",
        )
        for row in rows
        for index, text in enumerate(row.source)
    )
    write_csv(path, chain([_SHEET], pairs))


def without_controls(text: str) -> str:
    """Return `text` for a cell of a label sheet: one line, with no control characters."""
    return _CONTROLS.sub(" ", text)


def _plain(row: Mapping[str, Any]) -> dict[str, Any]:
    return {plain_name(name): value for name, value in row.items()}


def _from_rows(rows: Iterable[Located]) -> Iterator[Labelled]:
    seen: dict[str, str] = {}
    for number, (where, row) in enumerate(rows):
        field = f"{where}, field document_sentences"
        source = as_text(_field(row, "document_sentences", where), field)
        if not isinstance(source, tuple) or not source:
            raise InputError(f"{field}: it must be a list of one or more sentences.")
        document = as_label(row.get("document_id"))
        name = as_label(row.get("id")) or str(number)
        claims = [(name, where, row)]
        if unpacked(row.get("claims")) not in (None, ""):
            name = as_label(row.get("id")) or document or name
            claims = list(_claims(row, name, where))
        article = document or digest(source).hex()
        for own, place, claim in claims:
            if seen.setdefault(own, where) != where:
                raise InputError(f"{where}, field id: {name!r} is a duplicate of {seen[own]}.")
            sentence = _sentence(claim, "summary_sentence", place)
            yield Labelled(own, article, source, sentence, _sources(claim, len(source), place))


def _claims(
    row: dict[str, Any], name: str, where: str
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Yield the id, the place and the fields of each claim in a document's row."""
    claims = unpacked(row["claims"])
    if not isinstance(claims, list | tuple) or not all(isinstance(c, Mapping) for c in claims):
        raise InputError(
            f"{where}, field claims: it must be a list such as "
            '[{"summary_sentence": "...", "sources": [0, 2]}].'
        )
    for number, claim in enumerate(claims):
        yield f"{name}/{number}", f"{where}, claim {number}", _plain(claim)


def _sources(claim: dict[str, Any], count: int, where: str) -> tuple[int, ...]:
    sources = unpacked(_field(claim, "sources", where))
    indices = {as_index(item) for item in sources} if isinstance(sources, list | tuple) else {-1}
    if not all(0 <= index < count for index in indices):
        raise InputError(
            f"{where}, field sources: it must be a list of indices from 0 to {count - 1}, such as "
            "[0, 2]."
        )
    return tuple(sorted(indices))


def _from_sheet(rows: Iterable[Located]) -> Iterator[Labelled]:
    """Read the sheet, which may have been sorted any way while it was filled in."""
    heads: dict[str, tuple[str, str, str]] = {}
    pairs: dict[str, dict[int, tuple[str, bool]]] = {}
    for where, row in rows:
        name, mark = (
            unguarded(as_label(_field(row, key, where)) or "") for key in ("id", "is_source")
        )
        index = as_index(_field(row, "source_index", where))
        if index < 0 or index in pairs.setdefault(name, {}):
            raise InputError(
                f"{where}, field source_index: it must be a whole number, and one that {name!r} "
                "has only once."
            )
        if mark.casefold() not in _YES | _NO:
            raise InputError(f"{where}, field is_source: write x for a source, not {mark!r}.")
        sentence = unguarded(_sentence(row, "summary_sentence", where))
        heads.setdefault(name, (where, as_label(row.get("document_id")) or name, sentence))
        text = unguarded(as_label(_field(row, "source_sentence", where)) or "")
        pairs[name][index] = text, mark.casefold() in _YES
    for name, (where, article, sentence) in heads.items():
        found = pairs[name]
        if missing := set(range(len(found))) - found.keys():
            raise InputError(
                f"{where}: {name!r} has no row with source_index {min(missing)}. Keep the rows "
                "that are not sources too."
            )
        source = tuple(found[index][0] for index in range(len(found)))
        yield Labelled(
            name, article, source, sentence, tuple(i for i in sorted(found) if found[i][1])
        )


def as_index(value: Any) -> int:
    """Read 3, 3.0 or "3" as 3, and anything that is not a whole number as -1."""
    whole = re.fullmatch(r"([0-9]{1,9})(\.0*)?", as_label(value) or "")
    return int(whole[1]) if whole else -1


def _field(row: dict[str, Any], name: str, where: str) -> Any:
    if name not in row:
        raise InputError(
            f"{where}, field {name}: it is missing. Labels need document_sentences, and "
            "summary_sentence and sources in the row or in each of its claims; or the columns "
            "that `validate --sheet` writes."
        )
    return row[name]


def _sentence(row: dict[str, Any], name: str, where: str) -> str:
    text = as_label(_field(row, name, where))
    if text is None:
        raise InputError(
            f"{where}, field {name}: it must be a sentence, and it is empty or a list."
        )
    return text
