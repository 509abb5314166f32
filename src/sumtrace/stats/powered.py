"""Prediction-powered inference (Angelopoulos et al. 2023), with the power tuning of PPI++.

An automatic figure is known for every unit, and the true one for a random few. The estimate is
unbiased however wrong the automatic figure is, and the narrower the better it is.
"""

import math

import numpy as np

from sumtrace.stats.bootstrap import t_interval
from sumtrace.types.base import Estimate, Floats


def powered_estimate(
    automatic: Floats,
    labelled: Floats,
    *,
    test: bool = False,
    bounds: tuple[float, float] = (-np.inf, np.inf),
    method_error: float = 0,
) -> Estimate:
    """Estimate the mean of `labelled`, which is NaN for the units that have no label."""
    known = ~np.isnan(labelled)
    truth, seen, unseen = labelled[known], automatic[known], automatic[~known]
    trust = _trust(automatic, labelled)
    gaps = truth - trust * seen
    value, variance = gaps.mean(), gaps.var(ddof=1) / len(gaps) if len(gaps) > 1 else 0
    if trust:
        value += trust * unseen.mean()
        variance += trust**2 * automatic.var(ddof=1) / len(unseen)
    return t_interval(
        float(value),
        math.sqrt(variance),
        len(truth),
        test=test,
        bounds=bounds,
        method_error=method_error,
    )


def unexplained(automatic: Floats, labelled: Floats) -> tuple[float, float]:
    """Return the labels' variance, and the part of it that the automatic figure leaves."""
    known = ~np.isnan(labelled)
    truth = labelled[known]
    gaps = truth - np.clip(_slope(automatic, labelled), 0, 1) * automatic[known]
    return float(truth.var(ddof=1)), float(gaps.var(ddof=1))


def labels_for(error: float, units: int, variance: float, left: float) -> int | None:
    """Count the labels that give this standard error; None if labelling every unit would not."""
    room = error**2 - (variance - left) / units
    return math.ceil(left / room) if error**2 >= variance / units and room > 0 else None


def _trust(automatic: Floats, labelled: Floats) -> float:
    """Return PPI++'s lambda, the weight of the automatic figure that varies least."""
    return float(np.clip(_slope(automatic, labelled) * np.isnan(labelled).mean(), 0, 1))


def _slope(automatic: Floats, labelled: Floats) -> float:
    known = ~np.isnan(labelled)
    if known.sum() < 2 or automatic.var() < 1e-12:
        return 0.0
    covariance = np.cov(labelled[known], automatic[known], bias=True)[0, 1]
    return float(covariance / automatic.var(ddof=1))
