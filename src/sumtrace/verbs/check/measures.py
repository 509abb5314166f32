"""The figures that a gate can hold a run to."""

from dataclasses import dataclass

from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.types.base import Estimate
from sumtrace.verbs.audit.pairing import (
    COVERAGE,
    ERRORS,
    FALSE_SENTENCES,
    MARKED,
    MIDDLE_SHIFT,
    SHIFT,
    UNSUPPORTED,
    kept,
)
from sumtrace.verbs.audit.position.verdicts import FEWEST_FOR_A_VERDICT
from sumtrace.verbs.audit.result import Audit, SystemAudit
from sumtrace.verbs.swap.result import Swap

# Beside these, the measures are the keys of a system's `by_group`.
MIDDLE_SHARE, SKIPPED = "middle share", "skipped rate"
ORDER_EFFECT, MIDDLE_EFFECT = "order effect", "middle effect"
SIGNED_MEASURES = (SHIFT, MIDDLE_SHIFT, ORDER_EFFECT, MIDDLE_EFFECT)  # the others are shares


@dataclass(frozen=True)
class GatedFigure:
    estimate: Estimate
    units: int  # documents, or a swap's groups; of a corrected figure, the labelled ones


def measured(result: Audit | Swap) -> dict[str, dict[str, GatedFigure]]:
    """Return the figures by system, then by measure. The baseline has no shift."""
    found: dict[str, dict[str, tuple[Estimate | None, int]]] = {}
    if isinstance(result, Swap):
        for name, swapped in result.systems.items():
            effects = {ORDER_EFFECT: swapped.order_effect, MIDDLE_EFFECT: swapped.middle_effect}
            found[name] = {measure: (each, swapped.groups) for measure, each in effects.items()}
    else:
        for name, system in result.systems.items():
            shifts = {SHIFT: system.shift, MIDDLE_SHIFT: system.middle_shift}
            paired = _units_of_shift(result, system)
            found[name] = {m: (e, paired) for m, e in shifts.items() if system.baseline != name}
            units = system.documents
            if any(caveat.kind == "copies" for caveat in system.caveats):
                units = system.paired
            found[name][MIDDLE_SHARE] = system.third_estimates[1], _enough(system.labelled) or units
            found[name][UNSUPPORTED] = system.unsupported_rate, units
            if points := system.key_points:
                found[name][COVERAGE] = system.coverage, points.verified or points.documents
            found[name][MARKED] = system.unmatched_rate, units
            if errors := system.errors:
                found[name][ERRORS] = system.error_rate, min(units, errors.summaries)
                found[name][FALSE_SENTENCES] = errors.sentence_rate, min(units, errors.summaries)
            for kind, share in system.kinds.items():
                found[name][kept(kind)] = share, system.kind_details[kind].documents
    return {
        name: {measure: GatedFigure(each, units) for measure, (each, units) in own.items() if each}
        for name, own in found.items()
    }


def margins(result: Audit | Swap) -> dict[str, float]:
    """Return the measures of position, each with the change that is too small to matter."""
    if isinstance(result, Swap):
        return dict.fromkeys((ORDER_EFFECT, MIDDLE_EFFECT), result.design.margin)
    return {SHIFT: result.margin, MIDDLE_SHIFT: result.middle_margin}


def skipped_count(result: Audit | Swap, name: str) -> tuple[int, int]:
    """Count a system's summaries, or a swap's groups, that add no figure, and then all of them."""
    if isinstance(result, Swap):
        return result.groups - result.systems[name].groups, result.groups
    system = result.systems[name]
    return system.summaries - system.documents, system.summaries


def _units_of_shift(audit: Audit, system: SystemAudit) -> int:
    sides = system, audit.systems.get(system.baseline, audit.reference)
    labelled = [side.labelled for side in sides if side and side.labelled and system.corrected]
    return min([system.paired, *map(_enough, labelled)])


def _enough(labelled: int) -> int:
    """One sheet of labels reaches fewer documents than a gate otherwise needs, and is enough."""
    return max(labelled, FEWEST_UNITS) if labelled >= FEWEST_FOR_A_VERDICT else labelled
