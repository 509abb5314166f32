"""Prediction-powered inference (Angelopoulos et al. 2023), with the power tuning of PPI++.

An automatic figure is known for every unit, and the true one for a random few. The estimate is
valid however wrong the automatic figure is, and the narrower the better it is.
"""

import math

import numpy as np

from sumtrace.stats.bootstrap import t_interval
from sumtrace.types.base import Estimate, Floats

# A few labels tend to miss a long tail, and then show too flat a slope and too little spread.
# The allowances for that fade, and are gone at _MANY labels.
_MANY = 200
PRIOR_LABELS = 5  # the slope starts as if this many labels had agreed with the automatic figure
_FOR_SKEW = 3


def powered_estimate(
    automatic: Floats,
    labelled: Floats,
    *,
    test: bool = False,
    bounds: tuple[float, float] = (-np.inf, np.inf),
) -> Estimate:
    """Estimate the mean of `labelled`, which is NaN for the units that have no label.

    This is PPI++ written as a regression of the labels on the automatic figure.
    """
    known = ~np.isnan(labelled)
    truth, count, unseen = labelled[known], int(known.sum()), float(1 - known.mean())
    if count < 2:
        return t_interval(float(truth.mean()), 0, count, bounds=bounds)
    centred, few = automatic - automatic.mean(), max(0, 1 - count / _MANY)
    spread, x, y = centred.var(ddof=1), centred[known] - centred[known].mean(), truth - truth.mean()
    # The automatic figure's spread stands in for the truth's, unless the labels show it is noise.
    likely = spread if x.var() < spread / 2 else min(spread, 2 * y.var())
    slope = skew = 0.0
    if unseen and spread > 1e-12:
        prior = few * PRIOR_LABELS * likely
        slope = float(np.clip((x @ y + prior) / max(x @ x + prior, 1e-18), 0, 1 / unseen))
        skew = float(np.mean(centred**3) / spread**1.5)
    gaps = y - slope * x
    left = gaps.var(ddof=1)
    of_labels = unseen * (left + few * max(likely, y.var()) / count) / count
    of_units = max(left + slope**2 * spread + 2 * slope * np.mean(gaps * x), 0) / len(automatic)
    variance = (of_labels + of_units) * (1 + unseen * few * _FOR_SKEW * min(skew**2 / count, 1))
    value = float(truth.mean() - slope * centred[known].mean())
    return t_interval(value, math.sqrt(variance), count, test=test, bounds=bounds)


def inclusion(chances: Floats, population: int) -> Floats:
    """Return the probability that each item of a sample had of being drawn.

    Items were drawn one by one, in proportion to `chances`. So an item is in the sample with
    probability 1 − exp(−chance × t), at the t for which the sample stands for the `population`.
    """
    from scipy.optimize import brentq  # slow to import, and only labels need it

    if len(chances) >= population:
        return np.ones(len(chances))

    def drawn(log_t: float) -> Floats:
        probabilities: Floats = -np.expm1(-chances / chances.min() * math.exp(log_t))
        return probabilities

    return drawn(brentq(lambda log_t: (1 / drawn(log_t)).sum() - population, -60, 4))
