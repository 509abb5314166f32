"""What a decision must know of each system beside its figures: its length, and what it lacks."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

import numpy as np

from sumtrace.text.words import count_words
from sumtrace.types.base import Skipped
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.columns import DocumentColumns
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.worker import TracedRow

ABSENT = "no summary, though another system has one"


class Entrants:
    def __init__(self) -> None:
        self.sizes: dict[str, DocumentColumns] = defaultdict(DocumentColumns)
        self._ids: list[str] = []
        self._given: dict[str, array[int]] = defaultdict(lambda: array("i"))  # skipped ones too

    def add(self, number: int, traced: TracedRow) -> None:
        row = traced.row
        self._ids.append(row.document.id)
        for name in row.document.summaries:
            self._given[name].append(number)
        source = count_words(row.source.text)
        for name, summary in row.summaries.items():
            words, new = count_words(" ".join(summary.texts)), traced.points.novelty.get(name, 0)
            self.sizes[name].add(number, words=words, source=source, new=new)

    def absences(self) -> Iterator[Skipped]:
        """Yield the documents that a system lacks, of those of a system that it overlaps with.

        Systems that were given different documents, as in a split test, lack nothing.
        """
        given = {name: set(own) for name, own in self._given.items() if name != REFERENCE}
        lacking: dict[str, set[int]] = defaultdict(set)
        for name, other in permutations(given, 2):
            if 2 * len(given[name] & given[other]) > len(given[name]):
                lacking[name] |= given[other] - given[name]
        for name, numbers in lacking.items():
            yield from (
                Skipped(id=self._ids[n], system=name, reason=ABSENT) for n in sorted(numbers)
            )

    def length(self, name: str, other: str) -> float:
        """Return one system's words for each of another's, in the documents that both have."""
        ours, theirs = self.sizes[name], self.sizes[other]
        _, a, b = np.intersect1d(ours.documents, theirs.documents, return_indices=True)
        return float(max(ours["words"][a].sum(), 1) / max(theirs["words"][b].sum(), 1))

    def source_share(self, name: str) -> float:
        return float(np.mean(self.sizes[name]["words"] / self.sizes[name]["source"].clip(1)))

    def new_words(self, name: str) -> float:
        return float(self.sizes[name]["new"].mean())

    def fields(self, totals: Totals) -> Fields:
        absent = [skip.system for skip in self.absences()]
        return Fields(
            {
                name: {
                    "absent": absent.count(name),
                    "source_share": self.source_share(name),
                    "new_words": self.new_words(name),
                }
                for name in totals.tallies
            }
        )
