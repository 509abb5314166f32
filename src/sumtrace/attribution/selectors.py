"""From one summary sentence's scores to its sources.

Each rule gives the lowest score that it accepts, so tied sentences are picked together.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from sumtrace.types.base import Bools, Floats

Rule = Callable[[Floats], float]


def select(scores: Floats, rule: Rule, counted: Floats | None = None) -> Bools:
    """Pick what `rule` accepts, or else the best. It judges by the `counted` scores, or by all."""
    counted = scores if counted is None else counted
    lowest = rule(np.sort(counted)) if len(counted) > 1 else np.inf
    picked: Bools = scores >= min(lowest, scores.max())
    return picked


def _above(ascending: Floats, bar: float) -> float:
    return float(ascending[ascending > bar].min(initial=np.inf))


def _elbow(ascending: Floats) -> float:
    """Above the largest gap, and above the mean by half a standard deviation."""
    below_gap = ascending[::-1][1 + np.argmax(np.diff(ascending)[::-1])]
    return _above(ascending, max(below_gap, ascending.mean() + 0.5 * ascending.std()))


def _percentile(ascending: Floats, percent: float) -> float:
    return _above(ascending, float(np.percentile(ascending, percent)))


def _otsu(ascending: Floats) -> float:
    """The upper of the two classes with the most variance between them, found without bins."""
    lower = np.arange(1, len(ascending))
    upper = lower[::-1]
    sums = np.cumsum(ascending)[:-1]
    between = lower * upper * (sums / lower - (ascending.sum() - sums) / upper) ** 2
    return _above(ascending, ascending[np.argmax(between)])


def best_expected_f1(ascending: Floats, missed: float) -> float:
    """Cut probabilities where the expected F-score is highest, so that the count suits the text."""
    descending = ascending[::-1]
    found = np.cumsum(descending)
    return float(descending[np.argmax(found / (np.arange(1, len(found) + 1) + missed * found[-1]))])


RULES: dict[str, Rule] = {
    "elbow": _elbow,
    "p75": partial(_percentile, percent=75),
    "p80": partial(_percentile, percent=80),
    "otsu": _otsu,
}
