"""From estimates to findings, where no significance is not the same as no effect."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri

from sumtrace.stats.bootstrap import two_sided_p
from sumtrace.types.base import Estimate

ALPHA = 0.05
FEWEST_UNITS = 20
_POWER = 0.8

Finding = Literal["below", "above", "equivalent", "inconclusive"]


@dataclass(frozen=True)
class Decision:
    estimate: Estimate  # with both p-values adjusted
    finding: Finding
    units_needed: int | None  # in all, to settle an inconclusive finding, if any number would
    error_needed: float  # the standard error at which it would be settled


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    order = np.argsort(p_values)
    stepped = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(stepped), 1)
    return [float(p) for p in adjusted]


def decide(estimates: Sequence[Estimate], units: Sequence[int], margin: float) -> list[Decision]:
    """Judge one family of effects against zero and against ±margin, with Holm's correction.

    The equivalence test is two one-sided tests at ALPHA / 2, so that for a family of one it
    passes just when the 95% interval lies inside the margin.
    """
    family = list(zip(estimates, units, strict=True))
    differs = holm([_p(abs(e.value), e, n) for e, n in family])
    within = holm([_p(margin - abs(e.value), e, n) for e, n in family])
    decisions = []
    for (effect, count), p, p_equivalent in zip(family, differs, within, strict=True):
        finding: Finding = "inconclusive"
        if count >= FEWEST_UNITS and effect.low is not None and effect.high is not None:
            if p_equivalent < ALPHA:
                finding = "equivalent"
            elif p < ALPHA and not -margin < effect.low <= effect.high < margin:
                finding = "below" if effect.value < 0 else "above"
        error = _error_needed(effect, margin, len(family))
        needed = _needed(effect, count, error) if finding == "inconclusive" else None
        adjusted = effect.model_copy(update={"p": p, "p_equivalent": p_equivalent})
        decisions.append(Decision(effect if count < 2 else adjusted, finding, needed, error))
    return decisions


def _p(distance: float, effect: Estimate, units: int) -> float:
    return 1.0 if effect.error is None or units < 2 else two_sided_p(distance, effect.error, units)


def _error_needed(effect: Estimate, margin: float, family: int) -> float:
    """Find the error at which the nearer of the two tests would pass, if the effect stays."""
    distance = max(abs(effect.value), margin - abs(effect.value))
    return float(distance / (ndtri(1 - ALPHA / 2 / family) + ndtri(_POWER)))


def _needed(effect: Estimate, units: int, error: float) -> int | None:
    """Count the units that give `error`. More units do not shrink the method's own."""
    if effect.error is None:
        return FEWEST_UNITS
    fixed = (effect.method_error or 0) ** 2
    if fixed >= error**2:
        return FEWEST_UNITS if units < FEWEST_UNITS else None
    growth = (effect.error**2 - fixed) / (error**2 - fixed)
    return max(FEWEST_UNITS, units + 1, math.ceil(units * growth))
