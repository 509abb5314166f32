"""Estimates over documents, corrected or raw, with the correction's doubt in their intervals."""

from dataclasses import dataclass

import numpy as np

from sumtrace.attribution.correction import with_doubt
from sumtrace.stats.bootstrap import estimate, resampled_means
from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.stats.positions import as_shares
from sumtrace.types.base import Estimate, Floats
from sumtrace.verbs.audit.result import Density
from sumtrace.verbs.audit.tally import CORRECTED, RAW

_SHARE, _DIFFERENCE = (0, 1), (-1, 1)


@dataclass(frozen=True)
class Estimator:
    """Each method takes values of shape (documents, 2, ...): RAW and CORRECTED."""

    seed: int
    spread: float | None  # None: give raw figures

    def given(self, documents: int) -> "Estimator":
        """The correction holds on average only, so a few documents are left raw."""
        return self if documents >= FEWEST_UNITS else self.raw

    @property
    def raw(self) -> "Estimator":
        return Estimator(self.seed, None)

    def mean(self, values: Floats) -> Floats:
        mean: Floats = values[:, RAW if self.spread is None else CORRECTED].mean(axis=0)
        return mean

    def share(self, values: Floats) -> Estimate:
        return self._estimates(values[..., None], _SHARE)[0]

    def difference(self, values: Floats) -> Estimate:
        return self._estimates(values[..., None], _DIFFERENCE)[0]

    def shares(self, bins: Floats) -> list[Estimate]:
        """Of bins that sum to 1."""
        return self._estimates(bins, _SHARE, as_shares(self.mean(bins)))

    def density(self, bins: Floats) -> Density:
        shares = self.shares(bins)
        values, low, high = (
            tuple(len(shares) * (e.value if (x := getattr(e, end)) is None else x) for e in shares)
            for end in ("value", "low", "high")
        )
        return Density(values=values, low=low, high=high)

    def _estimates(
        self, values: Floats, bounds: tuple[int, int], means: Floats | None = None
    ) -> list[Estimate]:
        chosen = values[:, RAW if self.spread is None else CORRECTED]
        replicates = resampled_means(chosen, self.seed)
        if self.spread is not None:
            correction = np.mean(chosen - values[:, RAW], axis=0)
            replicates = with_doubt(replicates, correction, self.spread, self.seed)
        return [
            estimate(float(mean), column, len(values), test=bounds == _DIFFERENCE, bounds=bounds)
            for mean, column in zip(
                self.mean(values) if means is None else means, replicates.T, strict=True
            )
        ]
