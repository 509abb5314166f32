"""Figures that are a ratio of two sums over documents, corrected by those that were read."""

from dataclasses import dataclass

import numpy as np

from sumtrace.stats.bootstrap import t_interval
from sumtrace.stats.powered import powered_estimate
from sumtrace.types.base import Estimate, Floats, Ints
from sumtrace.verbs.audit.columns import DocumentColumns
from sumtrace.verbs.audit.estimator import FEWEST_LABELLED, Estimator

_PLENTY = 50  # with this many documents, hits and misses, a share's error is as good as normal


@dataclass(frozen=True)
class Ratio:
    """sum(totals) / sum(counts), with an entry for each document whose count is not 0."""

    documents: Ints  # their numbers, ascending
    totals: Floats
    counts: Floats
    labelled: Floats  # `totals` by a closer reading, and NaN where there was none

    @classmethod
    def of(cls, documents: Ints, totals: Floats, counts: Floats, labelled: Floats) -> "Ratio":
        kept = counts > 1e-9
        return cls(documents[kept], totals[kept], counts[kept], labelled[kept])

    def __len__(self) -> int:
        return len(self.documents)

    def __sub__(self, other: "Ratio") -> "Ratio":
        """Subtract another system's totals, in the documents that both have."""
        shared, a, b = np.intersect1d(self.documents, other.documents, return_indices=True)
        ours, theirs = self.labelled[a], other.labelled[b]
        if np.isnan(ours).all() != np.isnan(theirs).all():  # all of one system's were read
            ours, theirs = (
                (self.totals[a], theirs) if np.isnan(ours).all() else (ours, other.totals[b])
            )
        return Ratio(shared, self.totals[a] - other.totals[b], self.counts[a], ours - theirs)

    def verified(self, estimator: Estimator) -> int:
        """Count the distinct documents that have labels, or return 0 if too few to use."""
        known = ~np.isnan(self.labelled)
        count = estimator.units(self.documents[known])
        return count if count >= FEWEST_LABELLED or known.all() else 0

    def share(self, estimator: Estimator) -> Estimate | None:
        """Estimate a share from 0 to 1, whose interval has a width even with no miss at all."""
        if not len(self):
            return None
        if self.verified(estimator):
            known = ~np.isnan(self.labelled)
            hits, counts = self.labelled[known], self.counts[known]
            if hits.sum() in (0, counts.sum()):
                return estimator.rate(self.documents[known], hits, counts)
        elif min(len(self), self.totals.sum(), (self.counts - self.totals).sum()) < _PLENTY:
            return estimator.rate(self.documents, self.totals, self.counts)
        return self._linearised(estimator, (0, 1))

    def difference(self, estimator: Estimator) -> Estimate | None:
        """Estimate a signed figure, and test it against 0."""
        return self._linearised(estimator, (-1, 1)) if len(self) else None

    @property
    def level(self) -> float:
        """The figure in the documents that were read most closely."""
        read = self.closely_read()
        return float(read.totals.sum() / read.counts.sum())

    def closely_read(self) -> "Ratio":
        """Return the same figure in the documents that have labels, if any has, by those labels."""
        known = ~np.isnan(self.labelled)
        if not known.any():
            return self
        unlabelled = np.full(known.sum(), np.nan)
        return Ratio(self.documents[known], self.labelled[known], self.counts[known], unlabelled)

    def _linearised(self, estimator: Estimator, bounds: tuple[float, float]) -> Estimate:
        """Treat the ratio as the mean of each document's effect on it (the delta method)."""
        columns = np.column_stack([self.totals, self.counts, self.labelled])
        totals, counts, labelled = estimator.by_unit(self.documents, columns).T
        test, known = bounds[0] < 0, ~np.isnan(labelled)

        def effects(sums: Floats, ratio: float) -> Floats:
            each: Floats = ratio + (sums - ratio * counts) / counts.mean()
            return each

        automatic = effects(totals, totals.sum() / counts.sum())
        if self.verified(estimator):
            truth = effects(labelled, labelled[known].sum() / counts[known].sum())
            return powered_estimate(automatic, truth, test=test, bounds=bounds)
        units = len(automatic)
        error = float(automatic.std()) / max(units - 1, 1) ** 0.5
        value = float(totals.sum() / counts.sum())
        return t_interval(value, error, units, test=test, bounds=bounds)


class RatioTally:
    """One system's figures in each document: by words, then read for meaning, then by an LLM."""

    def __init__(self) -> None:
        self._columns = DocumentColumns()
        self.read: dict[int, Floats] = {}  # the totals again, by the documents' numbers
        self.verified: dict[int, Floats] = {}

    def add(self, number: int, totals: Floats, counts: Floats) -> None:
        self._columns.add(number, totals=totals, counts=counts)

    def ratios(self) -> list[Ratio]:
        """Return each figure. The closest reading that there is corrects the others."""
        documents, totals = self._columns.documents, self._columns["totals"]
        labelled = np.full_like(totals, np.nan)
        is_whole = bool(self.verified) or len(self.read) == len(documents)
        for table, known in (
            (totals if is_whole else labelled, self.read),
            (labelled, self.verified),
        ):
            for number, values in known.items():
                table[np.searchsorted(documents, number)] = values
        figures = zip(totals.T, self._columns["counts"].T, labelled.T, strict=True)
        return [Ratio.of(documents, *each) for each in figures]
