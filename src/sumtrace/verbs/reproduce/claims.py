"""From intervals to whether a claim held. No significance is not the same as no effect."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sumtrace.reporting.tables import SIGNED, Number
from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.types.base import Estimate
from sumtrace.verbs.reproduce.result import Judgement, Outcome

_CASES_SHOWN = 4


@dataclass(frozen=True)
class Case:
    """One figure that bears on a claim."""

    words: str
    holds: bool | None  # None: its interval allows either


def within(
    label: str,
    estimate: Estimate,
    units: int,
    low: float = -math.inf,
    high: float = math.inf,
    form: str = SIGNED,
) -> Case:
    """Hold if the 95% interval lies between `low` and `high`, and fail if it lies outside."""
    words = f"{label} {Number.of(estimate, form)}"
    if units < FEWEST_UNITS or estimate.low is None or estimate.high is None:
        return Case(f"{label} {estimate.value:{form}} (n = {units}, too few)", None)
    if low < estimate.low and estimate.high < high:
        return Case(words, True)
    return Case(words, False if estimate.high <= low or estimate.low >= high else None)


def unless(case: Case, contrary: Case) -> Case:
    """Fail `case` if its interval leaves it open but `contrary` holds."""
    return Case(case.words, False) if case.holds is None and contrary.holds else case


def of_all(cases: Sequence[Case], lacking: str) -> Judgement:
    """Judge a claim about every case. `lacking` says what a run with no cases needs."""
    return _judge(cases, len(cases), lacking)


def of_most(cases: Sequence[Case], lacking: str) -> Judgement:
    """Judge a claim about more than half of the cases."""
    return _judge(cases, len(cases) // 2 + 1, lacking)


def _judge(cases: Sequence[Case], needed: int, lacking: str) -> Judgement:
    if not cases:
        return Judgement(outcome="cannot be told", evidence=lacking)
    held, failed, open_ = ([c for c in cases if c.holds is side] for side in (True, False, None))
    outcome: Outcome = "cannot be told"
    deciding = open_
    if len(held) >= needed:
        outcome, deciding = "held", held
    elif len(cases) - len(failed) < needed:
        outcome, deciding = "did not hold", failed
    if len(cases) == 1:
        return Judgement(outcome=outcome, evidence=f"{cases[0].words}.")
    listed = "; ".join(case.words for case in deciding[:_CASES_SHOWN])
    more = f"; and {len(deciding) - _CASES_SHOWN} more" if len(deciding) > _CASES_SHOWN else ""
    side = {"held": "For", "did not hold": "Against", "cannot be told": "Open"}[outcome]
    counts = f"{len(held)} for, {len(failed)} against, {len(open_)} open"
    return Judgement(outcome=outcome, evidence=f"{counts}. {side}: {listed}{more}.")
