"""From shifts to a verdict for each system."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sumtrace.stats.decisions import FEWEST_UNITS, Decision, decide
from sumtrace.stats.powered import labels_for
from sumtrace.types.base import Estimate
from sumtrace.verbs.audit.position.contrasts import Contrast, Shift
from sumtrace.verbs.audit.result import Verdict
from sumtrace.verbs.audit.settings import Comparison

_BY_SHIFT: dict[str, Verdict] = {"below": "earlier", "above": "later"}
_BY_MIDDLE: dict[str, Verdict] = {"below": "skips_middle", "above": "favours_middle"}


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    shift: Estimate  # with adjusted p-values
    middle_shift: Estimate
    documents_needed: int | None = None  # in all; None also where no number would do
    labels_needed: int | None = None  # more labelled documents, with no more documents


def judge(contrasts: Mapping[str, Contrast], comparison: Comparison) -> dict[str, Ruling]:
    """Give each system its verdict. The systems are one family for Holm's correction."""
    every = list(contrasts.values())
    units = [min(each.labelled or each.paired, each.paired) for each in every]
    shifts = decide([each.position.estimate for each in every], units, comparison.margin)
    middles = decide([each.middle.estimate for each in every], units, comparison.middle_margin)
    return dict(zip(contrasts, map(_judgement, every, shifts, middles), strict=True))


def _judgement(contrast: Contrast, shift: Decision, middle: Decision) -> Ruling:
    verdict = _BY_SHIFT.get(shift.finding) or _BY_MIDDLE.get(middle.finding)
    tests = (shift, contrast.position), (middle, contrast.middle)
    unsettled = [test for test in tests if test[0].finding == "inconclusive"]
    if verdict or not unsettled:
        return Ruling(verdict or "equivalent", shift.estimate, middle.estimate)
    labels = _most([_labels(contrast, *test) for test in unsettled])
    if not labels and 0 < contrast.labelled < FEWEST_UNITS <= contrast.paired:
        labels = FEWEST_UNITS - contrast.labelled  # so few cannot say what it would take
    documents = _most([_documents(contrast, *test) for test in unsettled])
    documents = None if contrast.labelled and labels else documents
    return Ruling("inconclusive", shift.estimate, middle.estimate, documents, labels)


def _documents(contrast: Contrast, decision: Decision, shift: Shift) -> int | None:
    if not contrast.labelled:
        return decision.units_needed
    return max(FEWEST_UNITS, contrast.paired + 1, round(shift.variance / decision.error_needed**2))


def _labels(contrast: Contrast, decision: Decision, shift: Shift) -> int | None:
    if contrast.paired < FEWEST_UNITS or contrast.labelled >= contrast.paired:
        return None
    needed = labels_for(decision.error_needed, contrast.paired, shift.variance, shift.unexplained)
    return None if needed is None else max(max(needed, FEWEST_UNITS) - contrast.labelled, 1)


def _most(counts: Sequence[int | None]) -> int | None:
    return None if None in counts else max(count or 0 for count in counts)
