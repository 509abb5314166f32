"""Passages that a summary has to reach, and how often it misses them."""

from collections import defaultdict

import numpy as np

from sumtrace.sentences.word_units import words
from sumtrace.stats.bootstrap import ratio_estimate
from sumtrace.stats.positions import positions
from sumtrace.types.base import Bools, Estimate, Floats, Skipped
from sumtrace.verbs.audit.columns import Columns
from sumtrace.verbs.audit.measures.interface import Fields, Totals
from sumtrace.verbs.audit.result import MustCover
from sumtrace.verbs.audit.worker import TracedRow


class Passages:
    def __init__(self) -> None:
        self._tables: dict[str, Columns] = defaultdict(Columns)
        self.skipped: list[Skipped] = []

    def add(self, number: int, traced: TracedRow) -> None:
        """A passage is reached if the summary draws on any sentence that it overlaps."""
        row, attributions = traced.row, traced.attributions
        if not row.document.must_cover:
            return
        sentences = ["".join(f" {word}" for word in words(text)) for text in row.source.texts]
        found = []
        for count, passage in enumerate(row.document.must_cover, 1):
            held = _overlapped(passage, sentences)
            if held.any():
                found.append((int(3 * positions(len(held))[held].mean()), held))
            else:
                reason = f"must_cover passage {count} is not in the source word for word"
                self.skipped.append(Skipped(id=row.document.id, system=None, reason=reason))
        for name, attribution in attributions.items() if found else ():
            passages, missed = np.zeros((2, 3))
            for third, held in found:
                passages[third] += 1
                missed[third] += not attribution.weights[:, held].any()
            self._tables[name].add(number, passages=passages, missed=missed)

    def fields(self, totals: Totals) -> Fields:
        seed = totals.estimator.seed
        systems = {name: {"must_cover": self._missed(name, seed)} for name in totals.tallies}
        return Fields(systems, skipped=self.skipped)

    def _missed(self, name: str, seed: int) -> MustCover | None:
        if name not in self._tables:
            return None
        passages, missed = self._tables[name]["passages"], self._tables[name]["missed"]

        def rate(totals: Floats, counts: Floats) -> Estimate | None:
            return ratio_estimate(totals, counts, seed, bounds=(0, 1)) if counts.any() else None

        return MustCover(
            passages=passages.sum(),
            missed=rate(missed.sum(axis=1), passages.sum(axis=1)),
            passages_by_third=tuple(passages.sum(axis=0)),
            missed_by_third=tuple(map(rate, missed.T, passages.T)),
        )


def _overlapped(passage: str, sentences: list[str]) -> Bools:
    """Case, spacing and punctuation are ignored, and every occurrence counts."""
    wanted, whole = f" {' '.join(words(passage))} ", "".join(sentences) + " "
    lengths = np.array([len(sentence) for sentence in sentences])
    ends, held = np.cumsum(lengths), np.zeros(len(sentences), dtype=bool)
    start = whole.find(wanted)
    while start >= 0:
        held |= (ends > start) & (ends - lengths < start + len(wanted) - 1)
        start = whole.find(wanted, start + len(wanted) - 1)
    return held
