"""Estimates whose unit of resampling is a row: a document, an article or a pair."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from scipy.special import betaincinv, stdtr, stdtrit

from sumtrace.types.base import Estimate, Floats, Ints

REPLICATES = 2000
_CELLS_AT_ONCE = 1_000_000
_MOST_REMEMBERED = 2000  # units
_NORMAL_REACH = 1.96  # standard errors in half of a 95% interval


def resampled_means(rows: Floats, seed: int, replicates: int = REPLICATES) -> Floats:
    """Column means of `rows` (units, ...) in each resample of its units: (replicates, ...).

    Columns share their resamples, so differences and ratios of them stay paired.
    """
    units = len(rows)
    flat = np.asarray(rows, dtype=np.float64).reshape(units, -1)
    draw = _remembered if units <= _MOST_REMEMBERED else _resamples
    means = [counts @ flat / units for counts in draw(units, seed, replicates)]
    return np.concatenate(means).reshape(replicates, *rows.shape[1:])


def _resamples(units: int, seed: int, replicates: int) -> Iterator[Ints]:
    """Yield blocks of resamples, each a row of how often it draws each unit."""
    rng = np.random.default_rng(seed)
    step = max(1, _CELLS_AT_ONCE // units)
    for done in range(0, replicates, step):
        size = min(step, replicates - done)
        drawn = rng.integers(units, size=(size, units)) + units * np.arange(size)[:, None]
        yield np.bincount(drawn.ravel(), minlength=size * units).reshape(size, units)


@lru_cache(maxsize=8)  # an audit resamples the same few numbers of units over and over
def _remembered(units: int, seed: int, replicates: int) -> Iterable[Ints]:
    return [counts.astype(np.uint8) for counts in _resamples(units, seed, replicates)]


def estimate(
    value: float,
    replicates: Floats,
    units: int,
    *,
    test: bool = False,
    bounds: tuple[float, float] = (-np.inf, np.inf),
) -> Estimate:
    """Give a t interval on the bootstrap's standard error, and with `test` a p-value.

    Percentile intervals are too narrow at a few dozen units, and their p-values stop at
    1/replicates, which Holm's correction over many systems cannot work with.
    """
    error = float(np.std(replicates, ddof=1) * np.sqrt(units / max(units - 1, 1)))
    return t_interval(value, error, units, test=test, bounds=bounds)


def t_interval(
    value: float,
    error: float,
    units: int,
    *,
    test: bool = False,
    bounds: tuple[float, float] = (-np.inf, np.inf),
    method_error: float = 0,
) -> Estimate:
    """Give a 95% interval that holds both the sampling `error` and the `method_error`."""
    value = float(np.clip(value, *bounds))
    if units < 2:
        return Estimate(value=value, low=None, high=None)
    error = float(np.hypot(error, method_error))
    reach = float(stdtrit(units - 1, 0.975)) * error
    return Estimate(
        value=value,
        low=max(value - reach, bounds[0]),
        high=min(value + reach, bounds[1]),
        error=error,
        method_error=abs(method_error) or None,
        p=two_sided_p(abs(value), error, units) if test else None,
    )


def method_reach(pull: float, drift: float) -> tuple[float, float]:
    """Return the least and the most by which the truth may exceed a figure that tracing gave.

    The error lies between none and the `pull`, give or take the `drift`.
    """
    return min(0.0, pull) - abs(drift), max(0.0, pull) + abs(drift)


def with_method_reach(
    sampled: Estimate, pull: float, drift: float, units: int, bounds: tuple[float, float]
) -> Estimate:
    """Widen an interval, so that it holds whichever error within its reach the method made."""
    below, above = method_reach(pull, drift)
    if sampled.low is None or sampled.high is None or sampled.error is None or above - below < 1e-6:
        return sampled
    value, own = sampled.value, max(-below, above) / _NORMAL_REACH
    clear = max(value + below, -(value + above))
    return Estimate(
        value=value,
        low=max(sampled.low + below, bounds[0]),
        high=min(sampled.high + above, bounds[1]),
        error=float(np.hypot(sampled.error, own)),
        method_error=own,
        pull=pull,
        drift=drift,
        p=None if sampled.p is None else two_sided_p(clear, sampled.error, units),
    )


def two_sided_p(distance: float, error: float, units: int) -> float:
    """Twice the chance of falling `distance` or more beyond the null value. Never exactly 0."""
    t = distance / max(error, 1e-9)  # identical columns leave only rounding noise
    return float(np.clip(2 * stdtr(units - 1, -t), np.finfo(float).tiny, 1))


def mean_estimate(
    values: Floats,
    seed: int = 0,
    *,
    test: bool = False,
    bounds: tuple[float, float] = (-np.inf, np.inf),
) -> Estimate:
    """The mean of one value for each unit. Pass differences for a paired comparison."""
    values = np.asarray(values, dtype=np.float64)
    replicates = resampled_means(values, seed)
    return estimate(float(values.mean()), replicates, len(values), test=test, bounds=bounds)


def ratio_estimate(
    totals: Floats,
    counts: Floats,
    seed: int = 0,
    *,
    test: bool = False,
    bounds: tuple[float, float] = (-np.inf, np.inf),
) -> Estimate:
    """sum(totals) / sum(counts), for a mean over items that come in clusters."""
    rows = np.column_stack([totals, counts])[np.asarray(counts) > 0]
    means = resampled_means(rows, seed)
    value = float(rows[:, 0].sum() / rows[:, 1].sum())
    return estimate(value, means[:, 0] / means[:, 1], len(rows), test=test, bounds=bounds)


def rate_estimate(hits: Floats, counts: Floats, seed: int = 0) -> Estimate:
    """Estimate the share of items that are hits, where each unit holds `counts` items.

    A bootstrap of no hits never leaves zero. So the interval is Korn and Graubard's: an exact
    binomial one, on as many independent items as would vary like these. With no hits or no
    misses, those are the units.
    """
    rate = ratio_estimate(hits, counts, seed, bounds=(0, 1))
    if rate.error is None:
        return rate
    p = rate.value
    size = min(p * (1 - p) / max(rate.error**2, 1e-18), float(np.sum(counts)))
    size = size or float(np.count_nonzero(counts))
    low = float(betaincinv(p * size, (1 - p) * size + 1, 0.025)) if p > 0 else 0
    high = float(betaincinv(p * size + 1, (1 - p) * size, 0.975)) if p < 1 else 1
    return Estimate(value=p, low=low, high=high, error=max(rate.error, (high - low) / 4))
