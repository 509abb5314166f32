"""Labels for an audit: rows of `id`, `system`, `sentence` and `sources`, fitted to its corpus."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from sumtrace.errors import InputError
from sumtrace.reading.tables.cells import as_label, unpacked
from sumtrace.reading.tables.delimited import plain_name
from sumtrace.reading.tables.labels import as_index, without_controls
from sumtrace.reading.tables.records import Tabular, read_records
from sumtrace.store.spreadsheet import unguarded
from sumtrace.text.words import words
from sumtrace.types.text import Row

COLUMNS = ("id", "system", "sentence", "sources")
CHANCE = "chance"  # the optional column that says how likely a sentence was to be drawn
LETTERS = "ABCDEF"  # the sheet's columns of candidates
_NONE = ("none", "-", "[]")
# One source in a cell: quoted words, or else a letter or an index.
_NAMED = re.compile(r"""["“„«]([^"“”„«»]+)["”“»]|([^\s,;\[\]]+)""")

LabelTables = Tabular | Sequence[str | os.PathLike[str]]
Answer = tuple[tuple[int, ...], float | None]  # the sources, and the chance if the row gives it


@dataclass(frozen=True)
class _Label:
    where: str
    cells: Mapping[str, Any]


class Labels:
    """Hands out each document's labels as the corpus streams by."""

    def __init__(self, given: LabelTables, encoding: str) -> None:
        self._waiting: dict[str, dict[str, dict[int, _Label]]] = defaultdict(dict)
        tables = _tables(given)
        self.files = tuple(str(each) for each in tables if isinstance(each, str | os.PathLike))
        for table in tables:
            for where, row in read_records(table, encoding, COLUMNS):
                self._add(_Label(where, {plain_name(key): cell for key, cell in row.items()}))
        if not self._waiting:
            raise InputError("The labels are empty: fill in `sources`, with none for no source.")

    def _add(self, label: _Label) -> None:
        if missing := [name for name in COLUMNS if name not in label.cells]:
            raise InputError(
                f"{label.where}, field {missing[0]}: it is missing. Labels for an audit need "
                f"{', '.join(COLUMNS)}."
            )
        sources = label.cells["sources"]
        if not isinstance(unpacked(sources), list | tuple) and as_label(sources) is None:
            return  # a row of the sheet that is still to do
        name, system, sentence = (without_controls(_text(label, key)) for key in COLUMNS[:3])
        if (index := as_index(sentence)) < 0:
            raise InputError(
                f"{label.where}, field sentence: it must be the sentence's index in its summary, "
                f"from 0, not {sentence!r}."
            )
        # A later answer replaces an earlier one. The sentence's chance of being drawn stays.
        answers = self._waiting[name].setdefault(system, {})
        if index in answers and not _text(label, CHANCE):
            label = _Label(label.where, {**label.cells, CHANCE: answers[index].cells.get(CHANCE)})
        answers[index] = label

    def take(self, row: Row) -> dict[tuple[str, int], Answer]:
        """Return the answers about `row`, by system and sentence."""
        answers = {}
        names = {without_controls(name): name for name in row.summaries}  # as a sheet has them
        for written, labels in self._waiting.pop(without_controls(row.document.id), {}).items():
            system = names.get(written, written)
            if system not in row.summaries:
                raise InputError(
                    f"{next(iter(labels.values())).where}, field system: the document "
                    f"{row.document.id} has no usable summary by {system!r}. It has: "
                    f"{', '.join(row.summaries) or 'none'}."
                )
            texts = row.summaries[system].texts
            for index, label in labels.items():
                _require_sentence(label, index, texts)
                answers[system, index] = _sources(label, row.source.texts), _chance(label)
        return answers

    def finish(self) -> None:
        """Refuse the labels that no document took."""
        for name, systems in self._waiting.items():
            where = min(label.where for labels in systems.values() for label in labels.values())
            hint = name[:1].isdigit() * (
                " A spreadsheet rewrites ids that look like numbers or dates, such as 007: if it "
                "has, type them back in a column of text."
            )
            raise InputError(
                f"{where}, field id: no document that was audited has the id {name!r}. Use the "
                f"corpus and the --limit that the labels were made for.{hint}"
            )


def _tables(given: LabelTables) -> list[Tabular]:
    """Tell a list of files from a list of rows."""
    if isinstance(given, list | tuple) and all(isinstance(x, str | os.PathLike) for x in given):
        return list(given)
    return [cast(Tabular, given)]


def _require_sentence(label: _Label, index: int, texts: Sequence[str]) -> None:
    if index >= len(texts):
        raise InputError(
            f"{label.where}, field sentence: this summary's sentences are numbered 0 to "
            f"{len(texts) - 1}, so it has no {index}."
        )
    if (text := _text(label, "text")) and _plain(text) not in _plain(texts[index]):
        raise InputError(
            f"{label.where}, field text: it is not sentence {index} of this summary. The summary "
            "has changed since it was labelled: label it again."
        )


def _chance(label: _Label) -> float | None:
    if not (text := _text(label, CHANCE)):
        return None
    with suppress(ValueError):
        if 1e-9 < (chance := float(text.replace(",", "."))) < 1e9:  # a spreadsheet may write 1,5
            return chance
    raise InputError(
        f"{label.where}, field {CHANCE}: it must be a number above 0, not {text!r}. Leave it as "
        "the audit wrote it."
    )


def _sources(label: _Label, source: Sequence[str]) -> tuple[int, ...]:
    """Read indices, the letters of a sheet's candidates, and words quoted from the source."""
    cell = unpacked(label.cells["sources"])
    if isinstance(cell, list | tuple):
        named = [("", as_label(item) or repr(item)) for item in cell]
    else:
        text = _text(label, "sources")
        named = [] if text.casefold() in _NONE else _NAMED.findall(text)
    found: set[int] = set()
    for quoted, name in named:
        if quoted:
            found |= _holding(label, quoted, source)
        elif len(name) == 1 and (candidate := _text(label, name.casefold())):
            found |= _holding(label, candidate, source)
        elif 0 <= (index := as_index(name)) < len(source):
            found.add(index)
        else:
            raise InputError(
                f"{label.where}, field sources: {name!r} names no source sentence. Give indices "
                f'from 0 to {len(source) - 1}, the letters of candidates, "quoted words" or none.'
            )
    return tuple(sorted(found))


def _holding(label: _Label, text: str, source: Sequence[str]) -> set[int]:
    """Find the one sentence, with its repeats, that is `text` or else holds it."""
    wanted, plain = _plain(text), [_plain(sentence) for sentence in source]
    found = {wanted} & set(plain) or {sentence for sentence in plain if wanted in sentence}
    if len(found) != 1:
        raise InputError(
            f"{label.where}, field sources: {len(found) or 'no'} sentences of the source hold "
            f"{text[:60]!r}. Quote words that only one has, exactly."
        )
    return {index for index, sentence in enumerate(plain) if sentence in found}


def _plain(text: str) -> str:
    return f" {' '.join(words(text))} "


def _text(label: _Label, name: str) -> str:
    return unguarded(as_label(label.cells.get(name)) or "")
