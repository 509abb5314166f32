"""The systems in order of coverage, and which of them are shown to be behind the first."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from sumtrace.stats.decisions import ALPHA, FEWEST_UNITS, holm
from sumtrace.types.base import Estimate
from sumtrace.verbs.audit.coverage.ratios import Ratio
from sumtrace.verbs.audit.estimator import Estimator

# The scorer misses some paraphrases, so it flatters a system that copies. This is the standard
# error of a lead, for each unit by which two systems' shares of new words differ.
_PARAPHRASE_ERROR = 0.25
_SCORER_ERROR = 0.015  # how far it errs on one system of REALSumm, beyond chance


@dataclass(frozen=True)
class Entrant:
    coverage: Ratio
    novelty: float  # the share of its content words that the sources lack


@dataclass(frozen=True)
class Ranking:
    order: tuple[str, ...] = ()  # best first; a system with too few documents is not in it
    behind: Mapping[str, Estimate] = field(default_factory=dict)  # the first's lead over each
    tied: tuple[str, ...] = ()  # the first and those not shown to be behind it, if there are any


def rank(entrants: Mapping[str, Entrant], estimator: Estimator) -> Ranking:
    """Rank systems by their paired differences in coverage.

    The first is chosen by the same data that test it, so Holm's family is every pair.
    """
    names = sorted(
        name
        for name, each in entrants.items()
        if estimator.units(each.coverage.documents) >= FEWEST_UNITS
    )
    if not names:
        return Ranking()
    leads, units = {}, {}
    for a, b in combinations(names, 2):
        paired = entrants[a].coverage - entrants[b].coverage
        units[a, b] = estimator.units(paired.documents)
        error = math.hypot(
            _SCORER_ERROR, _PARAPHRASE_ERROR * (entrants[a].novelty - entrants[b].novelty)
        )
        if units[a, b] >= FEWEST_UNITS and (lead := paired.difference(estimator, error)):
            leads[a, b] = lead
    adjusted = dict(zip(leads, holm([lead.p or 1 for lead in leads.values()]), strict=True))
    levels = {name: entrants[name].coverage.share(estimator) for name in names}
    scores = _fitted({n: e.value for n, e in levels.items() if e}, leads, units)
    best, *others = order = sorted(names, key=lambda name: -scores[name])
    behind = {
        b if a == best else a: (lead if a == best else _negated(lead)).model_copy(
            update={"p": adjusted[a, b]}
        )
        for (a, b), lead in leads.items()
        if best in (a, b)
    }
    level = [name for name in others if not _is_shown(behind.get(name))]
    return Ranking(tuple(order), behind, (best, *level) if level else ())


def _fitted(
    levels: Mapping[str, float],
    leads: Mapping[tuple[str, str], Estimate],
    units: Mapping[tuple[str, str], int],
) -> dict[str, float]:
    """Fit each system a score whose differences match the paired leads.

    On the same documents, that is its coverage. On different ones, it keeps a system that had
    the easy documents from coming first. Its coverage decides only where no document is shared.
    """
    column = dict(zip(levels, np.eye(len(levels)), strict=True))
    rows = [1e-3 * np.append(column[name], level) for name, level in levels.items()]
    rows += [
        units[a, b] ** 0.5 * np.append(column[a] - column[b], lead.value)
        for (a, b), lead in leads.items()
    ]
    table = np.array(rows)
    scores = np.linalg.lstsq(table[:, :-1], table[:, -1])[0].round(7)
    return dict(zip(levels, scores.tolist(), strict=True))


def _negated(lead: Estimate) -> Estimate:
    low, high = (None if end is None else 0 - end for end in (lead.high, lead.low))
    return lead.model_copy(update={"value": 0 - lead.value, "low": low, "high": high})


def _is_shown(lead: Estimate | None) -> bool:
    return lead is not None and lead.value > 0 and (lead.p or 1) < ALPHA
