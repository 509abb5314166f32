"""Whether two runs can be compared, and how much further from zero a figure has moved."""

import math
from collections.abc import Mapping

import numpy as np
from scipy.special import stdtrit

from sumtrace.errors import InputError
from sumtrace.stats.decisions import ALPHA
from sumtrace.types.base import Estimate
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.swap.result import Swap

_HARMLESS = {"version", "seed"}  # whatever else a release changes is in the other fields


def refuse_if_unlike(now: Audit | Swap, then: Audit | Swap, pairs: Mapping[str, str]) -> None:
    """`pairs` has each system's name in the earlier run."""
    ours, theirs = _conditions(now), _conditions(then)
    if isinstance(now, Audit) and isinstance(then, Audit):
        for new, old in pairs.items():
            for conditions, system in ((ours, now.systems[new]), (theirs, then.systems[old])):
                conditions[f"{new}'s correction"] = "on" if system.corrected else "off"
                if now.baseline == then.baseline:
                    conditions[f"{new}'s baseline"] = system.baseline
    shared = ["kind"] if ours["kind"] != theirs["kind"] else ours
    unlike = [
        f"{key} ({theirs[key]}, now {ours[key]})" for key in shared if ours[key] != theirs[key]
    ]
    if unlike:
        raise InputError(
            f"These runs cannot be compared, as they differ in {'; '.join(unlike)}. Make both "
            "with the same documents and settings."
        )


def _conditions(result: Audit | Swap) -> dict[str, object]:
    conditions: dict[str, object] = {"kind": type(result).__name__.lower(), "corpus": result.corpus}
    conditions |= {key: value for key, value in result.signature if key not in _HARMLESS}
    if isinstance(result, Swap):
        return conditions | {"slots": result.design.slots, "pieces": result.design.pieces}
    return conditions | {"baseline": result.baseline}


def correlation(now: Mapping[object, float], then: Mapping[object, float]) -> float:
    """Of two means, from their units' values. Units that only one of them has weaken it."""
    pairs = np.array([(now[unit], then[unit]) for unit in now if unit in then])
    if len(pairs) < 2 or not np.ptp(pairs, axis=0).all():
        return 0.0
    return float(np.corrcoef(pairs.T)[0, 1]) * len(pairs) / math.sqrt(len(now) * len(then))


def growth(now: Estimate, then: Estimate, correlated: float, units: int) -> Estimate:
    """|now| − |then|. Runs on the same documents err together, which narrows the interval."""
    value = abs(now.value) - abs(then.value)
    if now.error is None or then.error is None or units < 2:
        return Estimate(value=value, low=None, high=None)
    if (now.value, now.error) == (then.value, then.error):
        return Estimate(value=0, low=0, high=0, error=0)
    variance, shared = now.error**2 + then.error**2, 2 * correlated * now.error * then.error
    of_difference, of_sum = (math.sqrt(max(0, variance + sign * shared)) for sign in (-1, 1))
    t = float(stdtrit(units - 1, 1 - ALPHA / 2))
    reach = t * (of_sum if now.value * then.value < 0 else of_difference)
    # Near zero a sign is noise, but a size never changes by more than the figure itself does.
    most = abs(now.value - then.value) + t * of_difference
    return Estimate(value=value, low=max(value - reach, -most), high=min(value + reach, most))
