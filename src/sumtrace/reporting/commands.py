"""Commands that a page offers to copy."""

import math
import shlex

from sumtrace.types.base import Estimate


def command(*words: str) -> str:
    """Return a sumtrace command, quoted so that a shell takes each of `words` as it is."""
    return shlex.join(["sumtrace", *words])


def limit_met(margin: float, *estimates: Estimate | None) -> str:
    """Return the least round limit for `check`, from `margin` up, that holds these intervals."""
    reach = max(abs(end or 0) for each in estimates if each for end in (each.low, each.high))
    return f"{max(margin, math.ceil(100 * reach) / 100):g}"
