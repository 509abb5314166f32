"""A run, held to being no worse than an earlier one."""

from collections.abc import Sequence
from functools import partial

from sumtrace.reporting.tables import SIGNED, Number
from sumtrace.stats.groups import group_correlation
from sumtrace.store.runs import Run
from sumtrace.types.points import FACTS, PEERS
from sumtrace.verbs.audit.decision.rules import MUCH_LONGER
from sumtrace.verbs.audit.pairing import COVERAGE
from sumtrace.verbs.audit.result import EVEN, Audit, SystemAudit
from sumtrace.verbs.check.changes import growth
from sumtrace.verbs.check.content import FALL, content_gates
from sumtrace.verbs.check.gates import judge_range, missing
from sumtrace.verbs.check.likeness import refuse_if_unlike, unlike_points
from sumtrace.verbs.check.measures import GatedFigure, margins, measured
from sumtrace.verbs.check.pairing import departures
from sumtrace.verbs.check.result import Gate
from sumtrace.verbs.swap.result import Swap

Opened = tuple[Run, Audit | Swap]
_NO_FAULT = "With no references, a change of position alone does not fail the check."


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

    def correlation(new: str, measure: str) -> float:
        mine, other = our_units.get((new, measure), ()), their_units.get((pairs[new], measure), ())
        return group_correlation(mine, other) if len(mine) == len(other) else 0

    for new, old in pairs.items():
        figures = ours[new], theirs[old]
        moved = [
            _of_position(
                new,
                measure,
                (a, b),
                correlation(new, measure),
                margin if tolerance is None else tolerance,
            )
            for measure, margin in margins(result).items()
            if (a := ours[new].get(measure)) and (b := theirs[old].get(measure))
        ]
        if isinstance(result, Audit) and isinstance(before, Audit):
            systems = result.systems[new], before.systems[old]
            if why := unlike_points(*systems):
                ours[new].pop(COVERAGE, None)
                gates += _uncompared(new, systems, why, notes)
            if (growth_in_words := systems[0].words / systems[1].words) >= MUCH_LONGER:
                notes.append(f"{new}'s summaries are now {growth_in_words:.1f} times as long.")
            content = list(
                content_gates(new, systems, figures, partial(correlation, new), tolerance)
            )
            gates += content
            # Against even coverage, a shift only says where the facts stand, so content decides.
            if systems[0].baseline == EVEN and any(g.measure.startswith("fall") for g in content):
                notes += [f"{new}: {g.reason} {_NO_FAULT}" for g in moved if g.outcome == "failed"]
                moved = []
        gates += moved
    if not gates:
        gates.append(missing(None, "No system can be compared with the earlier run."))
    return gates, notes


def _uncompared(
    name: str, systems: tuple[SystemAudit, SystemAudit], why: str, notes: list[str]
) -> list[Gate]:
    """Say why coverage is not compared. That holds a release back if nothing stands in for it."""
    details, had = (each.key_points for each in systems)
    if had and not (details and {details.origin, had.origin} <= {FACTS, PEERS}):
        reason = f"Its coverage cannot be compared, as {why}."
        return [Gate(system=name, measure=FALL, outcome="inconclusive", reason=reason)]
    if details:
        notes.append(f"{name}'s coverage is not compared, as {why}.")
    return []


def _of_position(
    system: str,
    measure: str,
    figures: tuple[GatedFigure, GatedFigure],
    together: float,
    tolerance: float,
) -> Gate:
    now, then = (each.estimate for each in figures)
    units = min(each.units for each in figures)
    worse, how = growth(now, then, together, units), "Its size changed by"
    if now.value * then.value < 0 and worse.value == abs(now.value):
        how = "It changed sides, by"
    outcome, words = judge_range(GatedFigure(worse, units), -float("inf"), tolerance)
    return Gate(
        system=system,
        measure=f"growth in {measure}",
        outcome=outcome,
        reason=(
            f"The {measure} went from {then.value:{SIGNED}} to {now.value:{SIGNED}}. "
            f"{how} {Number.of(worse, SIGNED)}, {words} the tolerance of {tolerance:g}."
        ),
        estimate=worse,
        limit=tolerance,
    )
