"""The figures that a gate can hold a run to, and each one's raw value in every document."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sumtrace.files.runs import Run
from sumtrace.stats.positions import spread
from sumtrace.types.base import Estimate
from sumtrace.types.traced import TracedDocument, TracedSummary
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.swap.result import Swap

SHIFT, MIDDLE_SHIFT, MIDDLE_SHARE = "shift", "middle shift", "middle share"
UNSUPPORTED, ORDER_EFFECT, MIDDLE_EFFECT = "unsupported rate", "order effect", "middle effect"

_UNSUPPORTED_TOLERANCE = 0.02


@dataclass(frozen=True)
class Measured:
    estimate: Estimate
    units: int  # documents, or a swap's groups


def measured(result: Audit | Swap) -> dict[str, dict[str, Measured]]:
    """By system, then by measure. The baseline has no shift, as it is 0 by definition."""
    found: dict[str, dict[str, tuple[Estimate | None, int]]] = {}
    if isinstance(result, Swap):
        for name, swapped in result.systems.items():
            effects = {ORDER_EFFECT: swapped.order_effect, MIDDLE_EFFECT: swapped.middle_effect}
            found[name] = {measure: (each, swapped.groups) for measure, each in effects.items()}
    else:
        for name, system in result.systems.items():
            shifts = {SHIFT: system.shift, MIDDLE_SHIFT: system.middle_shift}
            found[name] = {
                m: (e, system.paired) for m, e in shifts.items() if system.baseline != name
            }
            found[name][MIDDLE_SHARE] = system.third_estimates[1], system.documents
            found[name][UNSUPPORTED] = system.unsupported_rate, system.documents
    return {
        name: {measure: Measured(each, units) for measure, (each, units) in own.items() if each}
        for name, own in found.items()
    }


def margins(result: Audit | Swap) -> dict[str, float]:
    """The measures that can get worse, and how much of that is too little to matter."""
    if isinstance(result, Swap):
        return dict.fromkeys((ORDER_EFFECT, MIDDLE_EFFECT), result.design.margin)
    shifts = {SHIFT: result.margin, MIDDLE_SHIFT: result.middle_margin}
    return shifts | {UNSUPPORTED: _UNSUPPORTED_TOLERANCE}


def by_unit(run: Run) -> Mapping[tuple[str, str], Mapping[object, float]]:
    """For each system and measure, its value in each document or group."""
    values: dict[tuple[str, str], dict[object, float]] = defaultdict(dict)
    if isinstance(run.result, Swap):
        for name, system in run.result.systems.items():
            values[name, ORDER_EFFECT] = dict(enumerate(system.effects))
    elif isinstance(run.result, Audit):
        for document in run.documents():
            baseline = _middle_share(document, document.summaries.get(run.result.baseline))
            for name, summary in document.summaries.items():
                lost = np.mean([not sentence.sources for sentence in summary.sentences])
                values[name, UNSUPPORTED][document.id] = float(lost)
                if summary.shift is not None:
                    values[name, SHIFT][document.id] = summary.shift
                    middle = _middle_share(document, summary) - baseline
                    values[name, MIDDLE_SHIFT][document.id] = middle
    return values


def _middle_share(document: TracedDocument, summary: TracedSummary | None) -> float:
    weights = np.zeros(len(document.source))
    for sentence in summary.sentences if summary else ():
        weights[list(sentence.sources)] += sentence.weights
    return float(spread(weights / weights.sum(), 3)[1]) if weights.any() else 1 / 3
