"""The gate for CI."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from sumtrace.errors import InputError
from sumtrace.files.runs import Run
from sumtrace.reporting.saving import Saved
from sumtrace.reporting.tables import PLAIN, SIGNED, Number
from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.types.base import Result
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.check import measures
from sumtrace.verbs.check.measures import Measured, by_unit, margins, measured
from sumtrace.verbs.check.regression import correlation, growth, refuse_if_unlike
from sumtrace.verbs.check.result import Check, Gate, Outcome
from sumtrace.verbs.check.settings import Limits
from sumtrace.verbs.saved import load_run
from sumtrace.verbs.swap.result import Swap

# Each limit: the kind of run that it is for, and the measures that it holds.
_LIMITS = {
    "max_shift": (Audit, [measures.SHIFT]),
    "max_middle_shift": (Audit, [measures.MIDDLE_SHIFT]),
    "min_middle_share": (Audit, [measures.MIDDLE_SHARE]),
    "max_unsupported": (Audit, [measures.UNSUPPORTED]),
    "max_order_effect": (Swap, [measures.ORDER_EFFECT, measures.MIDDLE_EFFECT]),
}
_SHARES = (measures.MIDDLE_SHARE, measures.UNSUPPORTED)  # the other measures have a sign


def check(
    run: Saved | Result,
    limits: Limits = Limits(),
    *,
    against: Saved | Result | None = None,
    systems: str | Sequence[str] = (),
    allow_inconclusive: bool = False,
) -> Check:
    """Hold an audit or a swap to `limits`, and to being no worse than the run `against`.

    A gate fails if its figure is past the limit. It is inconclusive if only the 95% interval is,
    or if there are too few documents, and that fails the check unless it is allowed.
    """
    now, result = _opened(run)
    wanted = _wanted(result, limits, against is not None)
    only = [systems] if isinstance(systems, str) else list(dict.fromkeys(systems))
    lost = dict.fromkeys(s.system for s in result.skipped if s.system and s.system != REFERENCE)
    known = list(result.systems | lost)
    if unknown := [name for name in only if name not in known]:
        raise InputError(f"This run has no system {unknown[0]!r}. It has: {', '.join(known)}.")
    names = only or known

    figures = measured(result)
    gates = [
        _missing(name, "It has no figures, as all its summaries were skipped.")
        for name in names
        if name not in figures
    ]
    names = [name for name in names if name in figures]
    gates += [
        _gate(name, measure, figures[name][measure], limit)
        for name in names
        for measure, limit in wanted.items()
        if measure in figures[name]
    ]
    notes = list(_notes(result, names))
    if against is not None:
        regressions, remarks = _regressions((now, result), _opened(against), names, only, limits)
        gates, notes = gates + regressions, notes + remarks
    return _concluded(gates, notes, allow_inconclusive)


def _opened(run: Saved | Result) -> tuple[Run, Audit | Swap]:
    opened = Run(run, Path(), traced=0) if isinstance(run, Result) else load_run(run)
    if not isinstance(opened.result, Audit | Swap):
        kind = type(opened.result).__name__.lower()
        raise InputError(f"Only an audit or a swap can be checked, and this run is of {kind}.")
    return opened, opened.result


def _wanted(result: Audit | Swap, limits: Limits, comparing: bool) -> dict[str, float]:
    """A limit that cannot apply is refused, since ignoring it would pass the run."""
    wanted: dict[str, float] = {}
    for field, (kind, held) in _LIMITS.items():
        if (limit := getattr(limits, field)) is None:
            continue
        if not isinstance(result, kind):
            flag, verb = field.replace("_", "-"), kind.__name__.lower()
            raise InputError(f"--{flag} needs a run that `sumtrace {verb}` saved.")
        wanted |= dict.fromkeys(held, limit)
    figures = measured(result).values()
    if measures.UNSUPPORTED in wanted and any(measures.UNSUPPORTED not in f for f in figures):
        raise InputError(
            f"--max-unsupported: the {result.signature.method} method cannot tell that a sentence "
            "has no source. Audit with fast or accurate."
        )
    if limits.tolerance is not None and not comparing:
        raise InputError("--tolerance needs an earlier run: add --against RUN.")
    if not wanted and not comparing:
        raise InputError("There is nothing to check. Give a limit, such as --max-shift 0.05.")
    return wanted


def _outcome(figure: Measured, least: float, most: float) -> tuple[Outcome, str]:
    """With the words that go before the limit."""
    estimate = figure.estimate
    if not least <= estimate.value <= most:
        return "failed", "outside"
    if figure.units < FEWEST_UNITS or estimate.low is None or estimate.high is None:
        return "inconclusive", f"but under {FEWEST_UNITS} cases are too few to show it within"
    if least <= estimate.low and estimate.high <= most:
        return "passed", "within"
    return "inconclusive", "but its 95% interval crosses"


def _gate(system: str, measure: str, figure: Measured, limit: float) -> Gate:
    least, most = (limit, 1.0) if measure == measures.MIDDLE_SHARE else (-limit, limit)
    outcome, words = _outcome(figure, least, most)
    form, sign = (PLAIN, "") if measure in _SHARES else (SIGNED, "±")
    shown = Number.of(figure.estimate, form)
    return Gate(
        system=system,
        measure=measure,
        outcome=outcome,
        reason=f"The {measure} is {shown}, {words} the limit of {sign}{limit:g}.",
        estimate=figure.estimate,
        limit=limit,
    )


def _missing(system: str | None, reason: str) -> Gate:
    return Gate(system=system, measure="figures", outcome="failed", reason=reason)


def _regressions(
    later: tuple[Run, Audit | Swap],
    earlier: tuple[Run, Audit | Swap],
    names: Sequence[str],
    only: Sequence[str],
    limits: Limits,
) -> tuple[list[Gate], list[str]]:
    (now, result), (then, before) = later, earlier
    renamed = len(names) == len(result.systems) == len(before.systems) == 1
    pairs = dict(zip(names, before.systems, strict=True)) if renamed else {n: n for n in names}
    notes = [f"{new} is compared with {old}." for new, old in pairs.items() if new != old]
    notes += [f"{n} is not in the earlier run." for n in names if pairs[n] not in before.systems]
    pairs = {new: old for new, old in pairs.items() if old in before.systems}
    refuse_if_unlike(result, before, pairs)

    gone = [] if only or renamed else [name for name in before.systems if name not in names]
    gates = [_missing(name, "It is in the earlier run, but has no figures now.") for name in gone]
    ours, theirs = measured(result), measured(before)
    our_units, their_units = by_unit(now), by_unit(then)
    for new, old in pairs.items():
        for measure, margin in margins(result).items():
            if (a := ours[new].get(measure)) and (b := theirs[old].get(measure)):
                together = correlation(our_units[new, measure], their_units[old, measure])
                tolerance = margin if limits.tolerance is None else limits.tolerance
                gates.append(_regression(new, measure, (a, b), together, tolerance))
    if not gates:
        gates.append(_missing(None, "No system can be compared with the earlier run."))
    return gates, notes


def _regression(
    system: str, measure: str, figures: tuple[Measured, Measured], together: float, tolerance: float
) -> Gate:
    now, then = figures
    units, form = min(now.units, then.units), PLAIN if measure in _SHARES else SIGNED
    grown = growth(now.estimate, then.estimate, together, units)
    outcome, words = _outcome(Measured(grown, units), -float("inf"), tolerance)
    return Gate(
        system=system,
        measure=f"growth in {measure}",
        outcome=outcome,
        reason=(
            f"The {measure} went from {then.estimate.value:{form}} to {now.estimate.value:{form}}. "
            f"Its size changed by {Number.of(grown, SIGNED)}, {words} the tolerance of "
            f"{tolerance:g}."
        ),
        estimate=grown,
        limit=tolerance,
    )


def _notes(result: Audit | Swap, names: Sequence[str]) -> Iterator[str]:
    """What a passing check must not keep quiet about."""
    skipped = Counter(skip.system for skip in result.skipped)
    if skipped[None]:
        yield f"The run has {skipped[None]:,} skipped for every system, which the report lists."
    for name in names:
        system = result.systems[name]
        if skipped[name]:
            yield f"{name} has {skipped[name]:,} skipped, which the report lists."
        yield from (f"{name}: {note}" for note in (system.usage.notes if system.usage else ()))
        if system.verdict == "inconclusive":
            yield f"The run's own verdict on {name}, by its own margins, is inconclusive."
    yield from result.warnings


def _concluded(gates: list[Gate], notes: list[str], allow_inconclusive: bool) -> Check:
    gates = gates or [_missing(None, "The run has no system that these limits apply to.")]
    counts = Counter(gate.outcome for gate in gates)
    passed = not counts["failed"] and (allow_inconclusive or not counts["inconclusive"])
    tally = ", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items()))
    conclusion = f"{'Passed' if passed else 'Failed'}: {tally}"
    if not passed and not counts["failed"]:
        conclusion = f"Not shown to pass: {tally}. Add documents, or pass --allow-inconclusive"
    return Check(passed=passed, conclusion=conclusion, gates=tuple(gates), notes=tuple(notes))
