"""The shift at equal length: the paired shift, regressed on the log ratio of the two lengths.

Cutting the longer summary short would not do. Summaries follow their source's order, so a prefix
always reads early.
"""

from dataclasses import dataclass

import numpy as np

from sumtrace.stats.bootstrap import estimate, resampled_means, with_method_reach
from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.types.base import Estimate, Floats
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.figures import DRIFT, PULL, Figures

_BANDWIDTH = 0.4  # in log ratio. The relation bends, so the line is fitted near equal length.
_ALIKE = 0.05  # a log ratio that counts as equal length
_OVERLAP = 0.1  # the share of documents that must lie on each side of equal length, or at it
_RIDGE = 1e-4  # no slope is read from ratios that hardly vary


@dataclass(frozen=True)
class EqualLength:
    shift: Estimate | None  # None where the lengths do not overlap
    explained: Estimate | None  # the whole shift minus that one
    ratio: float  # of the lengths, typically


def at_equal_length(shifts: Figures, ratios: Floats, estimator: Estimator) -> EqualLength | None:
    """Fit a local line to `shifts` against the log `ratios`, and read it at 0.

    Where the lengths do not overlap, the line is trusted only if it shows no shift at any length.
    With too few documents for a line, the result is None.
    """
    x, y = estimator.by_unit(shifts.documents, ratios), estimator.automatic(shifts)
    if len(x) < FEWEST_UNITS:
        return None
    overlap = min(np.mean(x <= _ALIKE), np.mean(x >= -_ALIKE)) >= _OVERLAP
    reach = max(_BANDWIDTH, np.sort(np.abs(x))[FEWEST_UNITS - 1])
    weights = np.exp(-0.5 * (x / reach) ** 2) if overlap else np.ones(len(x))
    moments = np.column_stack([*(weights * each for each in (1, x, x * x, y, x * y)), y])
    whole, resampled = moments.mean(axis=0), resampled_means(moments, estimator.seed)
    value, replicates = float(_intercept(whole)), _intercept(resampled)
    pull, drift = shifts.values[:, [PULL, DRIFT]].mean(axis=0).tolist()
    sampled = estimate(value, replicates, len(x), test=True, bounds=(-1, 1))
    matched = with_method_reach(sampled, pull, drift, len(x), (-1, 1))
    ratio = float(np.exp(np.median(x)))
    if not overlap:
        return EqualLength(_at_any_length(estimator.difference(shifts), matched), None, ratio)
    explained = estimate(whole[-1] - value, resampled[:, -1] - replicates, len(x), test=True)
    return EqualLength(matched, explained, ratio)


def _at_any_length(seen: Estimate, extended: Estimate) -> Estimate | None:
    """Return the shift `seen`, if neither it nor its line shows any, with the line's doubt too.

    Extended past the lengths that were seen, the line's own value is mostly noise.
    """
    if not (_holds_zero(seen) and _holds_zero(extended)):
        return None
    ends = [end or 0 for each in (seen, extended) for end in (each.low, each.high)]
    return seen.model_copy(update={"low": min(ends), "high": max(ends), "error": extended.error})


def _intercept(moments: Floats) -> Floats:
    weight, *sums, _ = moments.T
    x, xx, y, xy = sums / np.maximum(weight, 1e-300)
    intercept: Floats = y - x * (xy - x * y) / (xx - x * x + _RIDGE)
    return intercept


def _holds_zero(shift: Estimate) -> bool:
    """Count as zero a shift that is too small to print, too."""
    return abs(shift.value) < 0.015 or (shift.low or 0) <= 0 <= (shift.high or 0)
