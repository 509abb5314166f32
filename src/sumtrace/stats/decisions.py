"""From estimates to findings, where no significance is not the same as no effect."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri

from sumtrace.stats.bootstrap import method_reach, two_sided_p
from sumtrace.types.base import Estimate

ALPHA = 0.05
FEWEST_UNITS = 20
MOST_ADVISED = 5000  # units; a larger count is no help, and rests on a noisy effect
_POWER = 0.8

Finding = Literal["below", "above", "equivalent", "inconclusive"]


@dataclass(frozen=True)
class Decision:
    estimate: Estimate  # with both p-values adjusted
    finding: Finding
    units_needed: int | None  # in all, to settle an inconclusive finding, if that is within reach
    nearer_differing: bool  # whether a difference is nearer to being shown than a match


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    order = np.argsort(p_values)
    stepped = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(stepped), 1)
    return [float(p) for p in adjusted]


def decide(
    estimates: Sequence[Estimate], units: Sequence[int], margin: float, fewest: int = FEWEST_UNITS
) -> list[Decision]:
    """Judge one family of effects against zero and against ±margin, with Holm's correction.

    The equivalence test is two one-sided tests at ALPHA / 2, so that for a family of one it
    passes just when the 95% interval lies inside the margin. Each test takes the method's error
    at its least favourable.
    """
    family = list(zip(estimates, units, strict=True))
    differs = holm([_p(_distances(e, margin)[0], e, n) for e, n in family])
    within = holm([_p(_distances(e, margin)[1], e, n) for e, n in family])
    decisions = []
    for (effect, count), p, p_equivalent in zip(family, differs, within, strict=True):
        finding: Finding = "inconclusive"
        if count >= fewest and effect.low is not None and effect.high is not None:
            if p_equivalent < ALPHA:
                finding = "equivalent"
            elif p < ALPHA and not -margin < effect.low <= effect.high < margin:
                finding = "below" if effect.value < 0 else "above"
        # The error at which the nearer of the two tests would pass, if the effect stays.
        clear, inside = _distances(effect, margin)
        error = error_to_show(max(clear, inside), len(family))
        needed = _needed(effect, count, error) if finding == "inconclusive" else None
        adjusted = effect.model_copy(update={"p": p, "p_equivalent": p_equivalent})
        decisions.append(
            Decision(effect if count < 2 else adjusted, finding, needed, clear > inside)
        )
    return decisions


def error_to_show(distance: float, family: int) -> float:
    """Find the standard error at which a test of `family` would most likely show `distance`."""
    return float(distance / (ndtri(1 - ALPHA / 2 / family) + ndtri(_POWER)))


def _distances(effect: Estimate, margin: float) -> tuple[float, float]:
    """Say how far an effect is from zero, and how far inside the margin, at the method's worst."""
    least, most = (effect.value + end for end in method_reach(effect.pull or 0, effect.drift or 0))
    return max(least, -most), margin - max(-least, most)


def _p(distance: float, effect: Estimate, units: int) -> float:
    error = effect.error if effect.pull is None else effect.sampling_error
    return 1.0 if error is None or units < 2 else two_sided_p(distance, error, units)


def _needed(effect: Estimate, units: int, error: float) -> int | None:
    """Count the units that give `error`. More units do not shrink the method's own."""
    if effect.sampling_error is None:
        return FEWEST_UNITS
    room = max(error, 0) ** 2 - ((effect.method_error or 0) ** 2 if effect.pull is None else 0)
    needed = units * effect.sampling_error**2 / room if room > 0 else math.inf
    if needed > MOST_ADVISED:
        return FEWEST_UNITS if units < FEWEST_UNITS else None
    return max(FEWEST_UNITS, units + 1, math.ceil(needed))
