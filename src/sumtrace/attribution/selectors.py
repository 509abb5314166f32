"""From one summary sentence's scores to its sources.

Each rule gives the lowest score that it accepts, so tied sentences are picked together.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from sumtrace.types.base import Bools, Floats

Rule = Callable[[Floats], float]


def select(scores: Floats, rule: Rule) -> Bools:
    """What `rule` accepts, or else the best."""
    lowest = rule(np.sort(scores)) if len(scores) > 1 else np.inf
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


RULES: dict[str, Rule] = {
    "elbow": _elbow,
    "p75": partial(_percentile, percent=75),
    "p80": partial(_percentile, percent=80),
    "otsu": _otsu,
}
