"""From shifts to a verdict for each system."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sumtrace.stats.decisions import FEWEST_UNITS, Decision, decide, error_to_show
from sumtrace.types.base import Estimate
from sumtrace.verbs.audit.position.contrasts import Contrast, Shift
from sumtrace.verbs.audit.result import Verdict
from sumtrace.verbs.audit.settings import Comparison

_BY_SHIFT: dict[str, Verdict] = {"below": "earlier", "above": "later"}
_BY_MIDDLE: dict[str, Verdict] = {"below": "skips_middle", "above": "favours_middle"}
FEWEST_FOR_A_VERDICT = 12  # documents with labels; 20 sentences nearly always lie in as many
_MOST_LABELS = 600  # sentences, or over three hours: nobody is advised to label more


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    shift: Estimate  # with adjusted p-values
    middle_shift: Estimate
    documents_needed: int | None = None  # in all; None also where that is out of reach
    labels_needed: int | None = None  # more labelled sentences, with no more documents


@dataclass(frozen=True)
class _Test:
    decision: Decision
    shift: Shift
    margin: float


def judge(contrasts: Mapping[str, Contrast], comparison: Comparison) -> dict[str, Ruling]:
    """Give each system its verdict. The systems are one family for Holm's correction."""
    every, margins = list(contrasts.values()), (comparison.margin, comparison.middle_margin)
    units = [min(each.labelled or each.paired, each.paired) for each in every]
    fewest = FEWEST_FOR_A_VERDICT if any(each.labelled for each in every) else FEWEST_UNITS
    shifts = decide([each.position.estimate for each in every], units, margins[0], fewest)
    middles = decide([each.middle.estimate for each in every], units, margins[1], fewest)
    return {
        name: _ruling(
            each,
            _Test(shift, each.position, margins[0]),
            _Test(middle, each.middle, margins[1]),
            len(every),
        )
        for (name, each), shift, middle in zip(contrasts.items(), shifts, middles, strict=True)
    }


def _ruling(contrast: Contrast, shift: _Test, middle: _Test, family: int) -> Ruling:
    estimates = shift.decision.estimate, middle.decision.estimate
    verdict = _BY_SHIFT.get(shift.decision.finding) or _BY_MIDDLE.get(middle.decision.finding)
    unsettled = [test for test in (shift, middle) if test.decision.finding == "inconclusive"]
    documents = _cheapest(unsettled, _documents, lambda test: test.decision.nearer_differing)
    if contrast.paired < FEWEST_UNITS:
        return Ruling("inconclusive", *estimates, documents_needed=documents or FEWEST_UNITS)
    if verdict or not unsettled:
        return Ruling(verdict or "equivalent", *estimates)
    if 0 < contrast.labelled < FEWEST_FOR_A_VERDICT:  # so few cannot say what it would take
        return Ruling("inconclusive", *estimates, labels_needed=FEWEST_UNITS)
    labels = _cheapest(
        unsettled,
        lambda test: _labels(contrast, test, family),
        lambda test: abs(test.shift.estimate.value) > test.margin / 2,
    )
    return Ruling("inconclusive", *estimates, None if contrast.labelled else documents, labels)


def _cheapest(
    tests: Sequence[_Test], cost: Callable[[_Test], int | None], differs: Callable[[_Test], bool]
) -> int | None:
    """One difference gives a verdict, but a match takes every test."""
    if differing := [cost(test) for test in tests if differs(test)]:
        return min(filter(None, differing), default=None)
    counts = [cost(test) for test in tests]
    return max(filter(None, counts), default=None) if all(counts) else None


def _documents(test: _Test) -> int | None:
    return test.decision.units_needed


def _labels(contrast: Contrast, test: _Test, family: int) -> int | None:
    """Count the further sentences that would settle `test`, if the labels bear its value out."""
    size = abs(test.shift.estimate.value)
    room = error_to_show(max(size, test.margin - size), family) ** 2 - test.shift.floor
    if room <= 0 or not test.shift.per_label:
        return None
    needed = max(test.shift.per_label / room - contrast.sentences, FEWEST_UNITS)
    within_reach = needed <= min(_MOST_LABELS, contrast.unlabelled_sentences)
    return 10 * math.ceil(needed / 10) if within_reach else None
