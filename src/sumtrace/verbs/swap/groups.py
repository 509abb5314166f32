"""A corpus as groups of pieces to reorder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from sumtrace.errors import InputError
from sumtrace.store.cache import digest
from sumtrace.summarizers.stretches import part_starts
from sumtrace.text.copies import Copies
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.base import Skipped
from sumtrace.types.text import Document, Source
from sumtrace.verbs.swap.designs import divided, joined, rotations, section_starts
from sumtrace.verbs.swap.settings import Design

# Rows are shuffled within blocks of this many groups. The corpus can then stream, and a larger
# --limit keeps the groups, and so the paid replies, of every whole block before it.
BLOCK = 10


@dataclass(frozen=True)
class PieceGroup:
    id: str
    pieces: tuple[Source, ...]
    repeated: bool  # whether its first order is run a second time

    @cached_property
    def inputs(self) -> dict[str, Source]:
        """Each order and then the repeat, if there is one, by id.

        An id ends in a digest of the text, so that a reply cannot be matched to another input.
        """
        orders = [joined([self.pieces[i] for i in order]) for order in rotations(len(self.pieces))]
        named = {f"order{number}": source for number, source in enumerate(orders)}
        if self.repeated:
            named["again"] = orders[0]
        return {
            f"{self.id}/{name}/{digest(source.text).hex()[:8]}": source
            for name, source in named.items()
        }


class Groups:
    """Iterates once. The counts and notes are complete when it ends."""

    def __init__(
        self, documents: Iterable[Document], design: Design, language: str, seed: int
    ) -> None:
        self._documents, self._design, self._language = documents, design, language
        self._rng = np.random.default_rng(seed)
        self.count = self._several_sources = self._without_sections = self._texts = self._copies = 0
        self.skipped: list[Skipped] = []

    def __iter__(self) -> Iterator[PieceGroup]:
        design = self._design
        for name, pieces in self._shuffled() if design.pieces == "documents" else self._divided():
            self.count += 1
            self._texts += sum(int.from_bytes(digest(piece.texts)) for piece in pieces)
            yield PieceGroup(name, tuple(pieces), self.count <= design.repeats)
        if not self.count:
            first = self.skipped[0]
            raise InputError(
                f"There is nothing to reorder: {design.slots} slots need {design.slots} different "
                f"{design.pieces}. The row {first.id} was skipped: {first.reason}."
            )

    @property
    def documents(self) -> int:
        return self.count * (self._design.slots if self._design.pieces == "documents" else 1)

    @property
    def corpus(self) -> str:
        return f"{self._texts % 2**64:016x}"

    def most_inputs(self, documents: int) -> int:
        """Count the inputs that this many rows make, if none is skipped."""
        design = self._design
        groups = documents // design.slots if design.pieces == "documents" else documents
        return groups * design.slots + min(groups, design.repeats)

    @property
    def warnings(self) -> list[str]:
        notes = []
        if self._copies:
            notes.append(f"{self._copies:,} rows are left out as copies or near copies of others.")
        if self._several_sources:
            notes.append(
                f"{self._several_sources:,} rows have several sources, which moved as one "
                "document. Pass --sources to reorder each row's own."
            )
        if self._without_sections:
            notes.append(
                f"{self._without_sections:,} documents have fewer than {self._design.slots} "
                "headed sections, so they were cut between sentences into equal parts."
            )
        return notes

    def _sources(self) -> Iterator[tuple[str, Source]]:
        copies = Copies()
        originals: list[tuple[str, bytes]] = []
        for document in self._documents:
            source = split_source(document, self._language)
            if not source.has_text:
                self._skip(document.id, "empty document")
                continue
            # A text swapped with its own copy shows no effect, whatever the system does.
            number, key = copies.original(source.texts), digest(source.texts)
            if number == len(originals):
                originals.append((document.id, key))
                yield document.id, source
            else:
                name, its_key = originals[number]
                nearly = "" if key == its_key else "nearly "
                self._skip(document.id, f"{nearly}the same text as {name}")
                self._copies += 1

    def _shuffled(self) -> Iterator[tuple[str, list[Source]]]:
        slots, sources = self._design.slots, self._sources()
        while block := list(islice(sources, BLOCK * slots)):
            order = self._rng.permutation(len(block))
            for start in range(0, len(block), slots):
                rows = [block[index] for index in order[start : start + slots]]
                if len(rows) == slots:
                    self._several_sources += sum(source.parts > 1 for _, source in rows)
                    yield "+".join(name for name, _ in rows), [source for _, source in rows]
                else:
                    for name, _ in rows:
                        self._skip(name, f"left over after making groups of {slots}")

    def _divided(self) -> Iterator[tuple[str, list[Source]]]:
        slots, sections = self._design.slots, self._design.pieces == "sections"
        for name, source in self._sources():
            starts = section_starts(source) if sections else part_starts(source)
            if sections and len(starts) + 1 < slots <= len(source.sentences):
                starts = list(range(1, len(source.sentences)))
                self._without_sections += 1
            if len(starts) + 1 < slots:
                self._skip(name, f"it has fewer than {slots} {self._design.pieces}")
            else:
                yield name, divided(source, starts, slots)

    def _skip(self, name: str, reason: str) -> None:
        self.skipped.append(Skipped(id=name, system=None, reason=reason))
