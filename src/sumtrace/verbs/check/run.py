"""The gate for CI."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from sumtrace.errors import InputError
from sumtrace.reporting.saving import Saved
from sumtrace.store.runs import Run
from sumtrace.types.base import Result
from sumtrace.types.points import PEERS
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.pairing import COVERAGE
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.check.gates import limit_gates, limits_by_measure, loss_gates, missing
from sumtrace.verbs.check.measures import measured
from sumtrace.verbs.check.regression import Opened, regressions
from sumtrace.verbs.check.result import Check, Gate
from sumtrace.verbs.check.settings import Limits
from sumtrace.verbs.saved import load_run
from sumtrace.verbs.swap.result import Swap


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
    `against` fails on more errors, less coverage or a kind of fact lost, once that is shown.
    Whatever the limits, a system fails if over 5% of its summaries were skipped, or over a quarter
    of its sentences have no source. `max_skipped` and `max_unsupported` move those two.

    Args:
        run: an audit or a swap, as a result or as its saved folder.
        limits: what each system is held to.
        against: an earlier run of the same documents, as a result or as its saved folder.
        systems: check only the systems with these names.
        allow_inconclusive: whether an inconclusive gate lets the check pass.
    """
    now, result = _opened(run)
    wanted = limits_by_measure(result, limits)
    if limits.tolerance is not None and against is None:
        raise InputError("--tolerance needs an earlier run: add --against RUN.")
    only = [systems] if isinstance(systems, str) else list(dict.fromkeys(systems))
    lost = dict.fromkeys(s.system for s in result.skipped if s.system and s.system != REFERENCE)
    known = list(result.systems | lost)
    if unknown := [name for name in only if name not in known]:
        raise InputError(f"This run has no system {unknown[0]!r}. It has: {', '.join(known)}.")
    names = only or known

    figures = measured(result)
    gates = [
        missing(name, "It has no figures, as all its summaries were skipped.")
        for name in names
        if name not in figures
    ]
    names = [name for name in names if name in figures]
    gates += [gate for name in names for gate in loss_gates(result, name, figures[name], limits)]
    if not wanted and against is None and not gates:
        raise InputError("There is nothing to check. Give a limit, such as --max-errors 0.1.")
    held = [gate for name in names for gate in limit_gates(result, name, figures[name], wanted)]
    notes = list(_notes(result, names))
    if against is not None:
        earlier = _opened(against)
        compared, remarks = regressions((now, result), earlier, names, bool(only), limits.tolerance)
        held, notes = held + compared, notes + remarks
    if wanted and not held and all(gate.outcome == "passed" for gate in gates):
        held = [missing(None, "The run has no system that these limits apply to.")]
    if _is_pooled(result) and any(COVERAGE in gate.measure for gate in held):
        notes.append("Coverage counts what several systems draw on, so another system changes it.")
    return _concluded(gates + held, notes, allow_inconclusive)


def _opened(run: Saved | Result) -> Opened:
    opened = Run(run, Path(), traced=0) if isinstance(run, Result) else load_run(run)
    if not isinstance(opened.result, Audit | Swap):
        kind = type(opened.result).__name__.lower()
        raise InputError(f"Only an audit or a swap can be checked, and this run is of {kind}.")
    return opened, opened.result


def _is_pooled(result: Audit | Swap) -> bool:
    systems = result.systems.values() if isinstance(result, Audit) else ()
    return any(each.key_points and each.key_points.origin == PEERS for each in systems)


def _notes(result: Audit | Swap, names: Sequence[str]) -> Iterator[str]:
    """Yield what a passing check must not keep quiet about."""
    skipped = Counter(skip.system for skip in result.skipped)
    if skipped[None]:
        yield f"The run has {skipped[None]:,} skipped for every system, which the report lists."
    for name in names:
        system = result.systems[name]
        if skipped[name]:
            yield f"{name} has {skipped[name]:,} skipped, which the report lists."
        yield from (f"{name}: {note}" for note in (system.usage.notes if system.usage else ()))
    yield from result.warnings


def _concluded(gates: list[Gate], notes: list[str], allow_inconclusive: bool) -> Check:
    counts = Counter(gate.outcome for gate in gates)
    passed = not counts["failed"] and (allow_inconclusive or not counts["inconclusive"])
    tally = ", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items()))
    conclusion = f"{'Passed' if passed else 'Failed'}: {tally}"
    if not passed and not counts["failed"]:
        conclusion = f"Not shown to pass: {tally}. Add documents, or pass --allow-inconclusive"
    return Check(passed=passed, conclusion=conclusion, gates=tuple(gates), notes=tuple(notes))
