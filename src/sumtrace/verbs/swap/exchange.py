"""Swapping by file, for a system that cannot be called from here."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from sumtrace.errors import DocumentError, InputError
from sumtrace.reading.tables.records import Tabular, read_records
from sumtrace.store.atomic import replacing
from sumtrace.summarizers.function import as_reply
from sumtrace.summarizers.prompts import DEFAULT, render, resolve
from sumtrace.types.generation import Generation
from sumtrace.types.text import Reply
from sumtrace.verbs.swap.groups import PieceGroup

_ONE_SYSTEM = "summary"


def write_inputs(groups: Iterable[PieceGroup], path: Path, generation: Generation) -> int:
    """Write one JSON line for each input, and return how many."""
    generation = resolve(generation)
    count = 0
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        for group in groups:
            for name, source in group.inputs.items():
                prompt = render(generation.prompt or DEFAULT, source, generation.sentences)
                row = {"id": name, "document": source.text, "prompt": prompt}
                if generation.system_prompt:
                    row["system_prompt"] = generation.system_prompt
                file.write(json.dumps(row) + "\n")
                count += 1
    return count


class StoredReplies:
    """Rows of `id`, with `summary` or with `summaries`, which maps systems' names to texts."""

    def __init__(self, table: Tabular, encoding: str) -> None:
        self._name = str(table) if isinstance(table, str | os.PathLike) else "The replies"
        self._texts: dict[str, dict[str, Reply]] = {}
        self._asked: set[str] = set()
        self._ids: set[str] = set()
        for where, row in read_records(table, encoding):
            name = row.get("id")
            summaries = row.get("summaries") or {_ONE_SYSTEM: row.get("summary")}
            if not isinstance(name, str) or not isinstance(summaries, dict):
                raise InputError(f"{where}: a row needs the `id` that was exported, and `summary`.")
            if name in self._ids:
                raise InputError(f"{where}: duplicate id {name!r}. Keep one reply for each input.")
            self._ids.add(name)
            for system, text in summaries.items():
                if (reply := as_reply(text)) is None:
                    raise InputError(f"{where}: a summary must be text or a list of sentences.")
                if text is not None:
                    self._texts.setdefault(system, {})[name] = reply
        if not self._texts:
            raise InputError(f"{self._name}: no row has a `summary`. Add one to each exported row.")

    @property
    def systems(self) -> list[str]:
        return list(self._texts)

    def get(self, system: str, input_id: str) -> Reply | DocumentError:
        self._asked.add(input_id)
        return self._texts[system].get(input_id) or DocumentError(f"no reply for {input_id}")

    def unused(self) -> list[str]:
        """Return a warning about replies that matched no input, or raise if none matched."""
        unused = self._ids - self._asked
        if not unused:
            return []
        note = (
            f"{self._name}: {len(unused):,} of {len(self._ids):,} ids match no input, such as "
            f"{min(unused)!r}. Use the corpus and the flags of the export."
        )
        if unused == self._ids:
            raise InputError(note)
        return [note]
