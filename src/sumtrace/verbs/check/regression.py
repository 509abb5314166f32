"""A run, held to being no worse than an earlier one."""

from collections.abc import Sequence

from sumtrace.reporting.tables import PLAIN, SIGNED, Number
from sumtrace.stats.groups import group_correlation
from sumtrace.store.runs import Run
from sumtrace.types.points import PEERS
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.check.changes import growth, rise
from sumtrace.verbs.check.gates import judge_range, missing
from sumtrace.verbs.check.likeness import refuse_if_unlike, unlike_points
from sumtrace.verbs.check.measures import COVERAGE, SHARES, GatedFigure, margins, measured
from sumtrace.verbs.check.pairing import departures
from sumtrace.verbs.check.result import Gate
from sumtrace.verbs.swap.result import Swap

Opened = tuple[Run, Audit | Swap]
_FALL = f"fall in {COVERAGE}"


def regressions(
    later: Opened, earlier: Opened, names: Sequence[str], chosen: bool, tolerance: float | None
) -> tuple[list[Gate], list[str]]:
    """Return the gates and notes for the systems `names`, which the user has `chosen` or not."""
    (now, result), (then, before) = later, earlier
    renamed = len(names) == len(result.systems) == len(before.systems) == 1
    pairs = dict(zip(names, before.systems, strict=True)) if renamed else {n: n for n in names}
    notes = [f"{new} is compared with {old}." for new, old in pairs.items() if new != old]
    notes += [f"{n} is not in the earlier run." for n in names if pairs[n] not in before.systems]
    pairs = {new: old for new, old in pairs.items() if old in before.systems}
    refuse_if_unlike(result, before, pairs, then.folder if then.traced else None)

    gone = [] if chosen or renamed else [name for name in before.systems if name not in names]
    gates = [missing(name, "It is in the earlier run, but has no figures now.") for name in gone]
    ours, theirs = measured(result), measured(before)
    our_units, their_units = departures(now), departures(then)
    for new, old in pairs.items():
        if isinstance(result, Audit) and isinstance(before, Audit):
            details, had = result.systems[new].key_points, before.systems[old].key_points
            why = unlike_points(result, before, new, old)
            pooled = details and had and details.origin == had.origin == PEERS
            if why and had and not pooled:
                reason = f"Its coverage cannot be compared, as {why}."
                gates.append(Gate(system=new, measure=_FALL, outcome="inconclusive", reason=reason))
            elif why and details:
                notes.append(f"{new}'s coverage is not compared, as {why}.")
            if why:
                ours[new].pop(COVERAGE, None)
        for measure, margin in margins(result).items():
            if (a := ours[new].get(measure)) and (b := theirs[old].get(measure)):
                mine, other = our_units.get((new, measure), ()), their_units.get((old, measure), ())
                together = group_correlation(mine, other) if len(mine) == len(other) else 0
                limit = margin if tolerance is None else tolerance
                gates.append(_regression(new, measure, (a, b), together, limit))
    if not gates:
        gates.append(missing(None, "No system can be compared with the earlier run."))
    return gates, notes


def _regression(
    system: str,
    measure: str,
    figures: tuple[GatedFigure, GatedFigure],
    together: float,
    tolerance: float,
) -> Gate:
    now, then = (each.estimate for each in figures)
    units, form = min(each.units for each in figures), PLAIN if measure in SHARES else SIGNED
    if measure == COVERAGE:
        worse, how = rise(then, now, together, units), "That is a fall of"
        worse = worse.model_copy(update={"high": worse.high and min(worse.high, 1)})
    else:
        worse, how = growth(now, then, together, units), "Its size changed by"
        if now.value * then.value < 0 and worse.value == abs(now.value):
            how = "It changed sides, by"
    outcome, words = judge_range(GatedFigure(worse, units), -float("inf"), tolerance)
    return Gate(
        system=system,
        measure=_FALL if measure == COVERAGE else f"growth in {measure}",
        outcome=outcome,
        reason=(
            f"The {measure} went from {then.value:{form}} to {now.value:{form}}. "
            f"{how} {Number.of(worse, SIGNED)}, {words} the tolerance of {tolerance:g}."
        ),
        estimate=worse,
        limit=tolerance,
    )
