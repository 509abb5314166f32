"""The seeded samples to label: sentences for a person, and whole documents for an LLM.

Both keep whatever hashes lowest. So a sample does not depend on the corpus's order, any beginning
of it is a random sample too, and the next one extends it.
"""

import math
from bisect import insort
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from sumtrace.store.cache import digest
from sumtrace.text.words import count_words
from sumtrace.verbs.audit.tally import likely_errors
from sumtrace.verbs.audit.worker import TracedRow

SHEET_SENTENCES = 60
VERIFIED_DOCUMENTS = 30


@dataclass(frozen=True, order=True)
class Draw:
    """One summary sentence's place in the order of drawing."""

    turn: float  # the lowest is drawn first
    system: str
    sentence: int
    chance: float = field(compare=False)  # relative to the system's other sentences
    traced: TracedRow = field(compare=False)

    @property
    def written_chance(self) -> float:
        return float(f"{self.chance:.3g}")


class SentenceSample:
    """Draws each system's sentences, by their weight in the summary and the doubt about them.

    A sentence's turn is an exponential number over its chance. The systems share those numbers, so
    their samples fall mostly on the same documents.
    """

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._next: dict[str, list[Draw]] = defaultdict(list)

    def offer(self, traced: TracedRow, labelled: Container[tuple[str, int]]) -> list[Draw]:
        """Take a document's sentences, and return the draws of those that are `labelled`."""
        done = []
        for draw in self._draws(traced):
            kept = self._next[draw.system]
            if (draw.system, draw.sentence) in labelled:
                done.append(draw)
            elif _tells_places(traced) and (len(kept) < SHEET_SENTENCES or draw < kept[-1]):
                insort(kept, draw)
                del kept[SHEET_SENTENCES:]
        return done

    def left(self, system: str) -> bool:
        return bool(self._next[system])

    def first(self, systems: Sequence[str]) -> list[Draw]:
        """Return the next sentences to label. The systems take turns."""
        turns = zip_longest(*(self._next[system] for system in systems))
        return [draw for turn in turns for draw in turn if draw][:SHEET_SENTENCES]

    def drew(self, system: str, turns: Sequence[float]) -> bool:
        """Tell whether labelled sentences are the first of this sample, but for a few."""
        waiting, few = self._next[system], len(turns) // 5
        if not waiting:
            return True
        last = waiting[min(few, len(waiting) // 2)].turn
        return sum(turn > last for turn in turns) <= few // 2

    def _draws(self, traced: TracedRow) -> Iterator[Draw]:
        row = traced.row
        longest = max((len(summary.sentences) for summary in row.summaries.values()), default=0)
        waits = [_exponential(self._seed, row.document.id, at) for at in range(longest)]
        for system, summary in row.summaries.items():
            words = [max(count_words(text), 1) for text in summary.texts]
            errors, total = likely_errors(traced.attributions[system]).tolist(), sum(words)
            for at, (count, error) in enumerate(zip(words, errors, strict=True)):
                chance = 100 * error * count / total
                yield Draw(waits[at] / chance, system, at, chance, traced)


class DocumentSample:
    def __init__(self, size: int, seed: int) -> None:
        self._size, self._seed = size, seed
        self._kept: list[tuple[bytes, int, TracedRow]] = []

    def offer(self, number: int, traced: TracedRow) -> None:
        if self._size and traced.row.summaries and _tells_places(traced):
            turn = digest("sample", self._seed, traced.row.document.id)
            insort(self._kept, (turn, number, traced))
            del self._kept[self._size :]

    @property
    def documents(self) -> dict[int, TracedRow]:
        """The documents, by their numbers."""
        return {number: traced for _, number, traced in self._kept}


def _tells_places(traced: TracedRow) -> bool:
    texts = traced.row.source.texts
    return any(text != texts[0] for text in texts)


def _exponential(*key: object) -> float:
    return -math.log((int.from_bytes(digest("sentence", *key)[:6]) + 0.5) / 2**48)
