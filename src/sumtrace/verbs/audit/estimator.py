"""Estimates over documents: copies count once, and intervals hold the method's own error."""

from dataclasses import dataclass

import numpy as np

from sumtrace.stats.bootstrap import (
    estimate,
    rate_estimate,
    resampled_means,
    t_interval,
    with_method_reach,
)
from sumtrace.stats.positions import as_shares
from sumtrace.types.base import Estimate, Floats, Ints
from sumtrace.verbs.audit.figures import DRIFT, PULL, VALUE, Figures
from sumtrace.verbs.audit.result import Density

FEWEST_LABELLED = 5  # fewer documents give no usable interval
_SHARE, _DIFFERENCE = (0, 1), (-1, 1)


@dataclass(frozen=True)
class Estimator:
    seed: int
    originals: Ints  # for each document's number, its unit: copies share one

    def units(self, documents: Ints) -> int:
        """Count the distinct texts among `documents`."""
        return len(np.unique(self.originals[documents]))

    def by_unit(self, documents: Ints, values: Floats) -> Floats:
        """Average `values` (documents, ...) over the copies of each text, passing over NaN."""
        units, unit = np.unique(self.originals[documents], return_inverse=True)
        sums, counts = np.zeros((2, len(units), *values.shape[1:]))
        np.add.at(sums, unit, np.nan_to_num(values))
        np.add.at(counts, unit, ~np.isnan(values))
        means: Floats = np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)
        return means

    def automatic(self, figures: Figures) -> Floats:
        """Return the figure in each unit, as attribution gives it."""
        return self.by_unit(figures.documents, figures.values[:, VALUE])

    def labelled_units(self, figures: Figures) -> int:
        """Count the units whose labels correct a figure."""
        return 0 if figures.labelled is None else self.units(figures.documents[figures.labelled])

    def rate(self, documents: Ints, hits: Floats, counts: Floats) -> Estimate:
        """Estimate the share of items that are hits, from their numbers in each document."""
        return rate_estimate(
            self.by_unit(documents, hits), self.by_unit(documents, counts), self.seed
        )

    def share(self, figures: Figures) -> Estimate:
        return self._estimates(figures.apply(lambda values: values[..., None]), _SHARE)[0]

    def difference(self, figures: Figures) -> Estimate:
        return self._estimates(figures.apply(lambda values: values[..., None]), _DIFFERENCE)[0]

    def shares(self, bins: Figures) -> list[Estimate]:
        """Estimate bins so that their values sum to 1."""
        estimates = self._estimates(bins, _SHARE)
        values = as_shares(np.array([each.value for each in estimates]))
        return [_moved(each, float(value)) for each, value in zip(estimates, values, strict=True)]

    def density(self, bins: Figures) -> Density:
        shares = self.shares(bins)
        values, low, high = (
            tuple(len(shares) * (e.value if (x := getattr(e, end)) is None else x) for e in shares)
            for end in ("value", "low", "high")
        )
        return Density(values=values, low=low, high=high)

    def _estimates(self, figures: Figures, bounds: tuple[int, int]) -> list[Estimate]:
        automatic, test = self.automatic(figures), bounds == _DIFFERENCE
        layers = self.by_unit(figures.documents, figures.values[:, [PULL, DRIFT]]).mean(axis=0)
        means, units = automatic.mean(axis=0), len(automatic)
        if labelled := self.labelled_units(figures):
            errors = np.sqrt(automatic.var(axis=0) / max(units - 1, 1) + figures.unseen)
            sampled = [
                t_interval(mean, error, labelled, test=test, bounds=bounds)
                for mean, error in zip(means, errors, strict=True)
            ]
        else:
            sampled = [
                estimate(mean, replicates, units, test=test, bounds=bounds)
                for mean, replicates in zip(
                    means, resampled_means(automatic, self.seed).T, strict=True
                )
            ]
        return [
            with_method_reach(each, pull, drift, labelled or units, bounds)
            for each, pull, drift in zip(sampled, *layers.tolist(), strict=True)
        ]


def _moved(share: Estimate, value: float) -> Estimate:
    if share.low is None or share.high is None:
        return share.model_copy(update={"value": value})
    ends = {"low": min(share.low, value), "high": max(share.high, value)}
    return share.model_copy(update={"value": value} | ends)
