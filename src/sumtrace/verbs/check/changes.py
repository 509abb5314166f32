"""How much worse a figure is than in an earlier run of the same documents."""

import math

from scipy.special import stdtrit

from sumtrace.stats.decisions import ALPHA
from sumtrace.types.base import Estimate


def rise(now: Estimate, then: Estimate, correlated: float, units: int) -> Estimate:
    """Estimate now − then. Runs on the same documents err together, which narrows the interval."""
    value = now.value - then.value
    if now.error is None or then.error is None or units < 2:
        return Estimate(value=value, low=None, high=None)
    if (now.value, now.error) == (then.value, then.error) and (
        correlated > 0.9999 or not correlated
    ):
        return Estimate(value=0, low=0, high=0, error=0)
    reach = _reach(now, then, correlated, units)
    return Estimate(value=value, low=value - reach, high=value + reach)


def growth(now: Estimate, then: Estimate, correlated: float, units: int) -> Estimate:
    """Estimate |now| − |then|. A bias that has changed sides is all new, so that gives |now|."""
    change, value = rise(now, then, correlated, units), abs(now.value) - abs(then.value)
    if change.low is None or change.high is None or now.low is None or now.high is None:
        return Estimate(value=value, low=None, high=None)
    if now.value * then.value >= 0:
        reach = change.high - change.value
    elif now.low * now.high > 0:
        value, reach = abs(now.value), (now.high - now.low) / 2
    else:
        reach = _reach(now, then, correlated, units, sign=1)
    # Near zero a sign is noise, but a size never changes by more than the figure itself does.
    most = max(-change.low, change.high)
    return Estimate(value=value, low=max(value - reach, -most), high=min(value + reach, most))


def _reach(now: Estimate, then: Estimate, correlated: float, units: int, sign: int = -1) -> float:
    """Return half of the 95% interval of now + sign * then. The method errs alike in both."""
    ours, theirs = now.method_error or 0, then.method_error or 0
    a = math.sqrt(max((now.error or 0) ** 2 - ours**2, 0))
    b = math.sqrt(max((then.error or 0) ** 2 - theirs**2, 0))
    variance = a * a + b * b + sign * 2 * correlated * a * b + (ours + sign * theirs) ** 2
    return float(stdtrit(units - 1, 1 - ALPHA / 2)) * math.sqrt(max(variance, 0))
