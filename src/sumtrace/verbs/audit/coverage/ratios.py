"""Figures about key points. Each is a ratio of two sums over documents."""

from dataclasses import dataclass

import numpy as np

from sumtrace.stats.bootstrap import t_interval
from sumtrace.stats.powered import powered_estimate
from sumtrace.types.base import Estimate, Floats, Ints
from sumtrace.verbs.audit.estimator import FEWEST_LABELLED, Estimator

_PLENTY = 50  # with this many documents, hits and misses, a share's error is as good as normal


@dataclass(frozen=True)
class Ratio:
    """sum(totals) / sum(counts), with an entry for each document whose count is not 0."""

    documents: Ints  # their numbers, ascending
    totals: Floats
    counts: Floats
    labelled: Floats  # `totals` by an LLM's labels, and NaN where there are none

    @classmethod
    def of(cls, documents: Ints, totals: Floats, counts: Floats, labelled: Floats) -> "Ratio":
        kept = counts > 1e-9
        return cls(documents[kept], totals[kept], counts[kept], labelled[kept])

    def __len__(self) -> int:
        return len(self.documents)

    def __sub__(self, other: "Ratio") -> "Ratio":
        """Subtract another system's totals, in the documents that both have."""
        shared, a, b = np.intersect1d(self.documents, other.documents, return_indices=True)
        totals, labelled = self.totals[a] - other.totals[b], self.labelled[a] - other.labelled[b]
        return Ratio(shared, totals, self.counts[a], labelled)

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

    def difference(self, estimator: Estimator, method_error: float = 0) -> Estimate | None:
        """Estimate a signed figure, and test it against 0. Labels leave no `method_error`."""
        return self._linearised(estimator, (-1, 1), method_error) if len(self) else None

    def _linearised(
        self, estimator: Estimator, bounds: tuple[float, float], method_error: float = 0
    ) -> Estimate:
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
        return t_interval(
            float(totals.sum() / counts.sum()),
            error,
            units,
            test=test,
            bounds=bounds,
            method_error=method_error,
        )
