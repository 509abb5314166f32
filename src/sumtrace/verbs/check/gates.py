"""One system's figures, held against fixed limits."""

from collections.abc import Iterator, Mapping

from sumtrace.coverage.kinds.facts import plural
from sumtrace.errors import InputError
from sumtrace.reporting.tables import PLAIN, SIGNED, Number
from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.stats.losses import MOST_SKIPPED, MOST_UNSUPPORTED
from sumtrace.types.base import Estimate
from sumtrace.verbs.audit.pairing import COVERAGE, ERRORS, MIDDLE_SHIFT, SHIFT, UNSUPPORTED, kept
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.check import measures
from sumtrace.verbs.check.content import example
from sumtrace.verbs.check.measures import GatedFigure, measured, skipped_count
from sumtrace.verbs.check.result import Gate, Outcome
from sumtrace.verbs.check.settings import Limits
from sumtrace.verbs.swap.result import Swap

# Each limit: the kind of run that it is for, and the measures that it holds.
_LIMITS = {
    "max_shift": (Audit, [SHIFT]),
    "max_middle_shift": (Audit, [MIDDLE_SHIFT]),
    "min_middle_share": (Audit, [measures.MIDDLE_SHARE]),
    "max_unsupported": (Audit, [UNSUPPORTED]),
    "min_coverage": (Audit, [COVERAGE]),
    "max_errors": (Audit, [ERRORS]),
    "max_order_effect": (Swap, [measures.ORDER_EFFECT, measures.MIDDLE_EFFECT]),
}
_FLOORS = (measures.MIDDLE_SHARE, COVERAGE)


def limits_by_measure(result: Audit | Swap, limits: Limits) -> dict[str, float]:
    """Return the limits that are set. One that cannot apply is refused, and never passes unseen."""
    wanted: dict[str, float] = {}
    for field, (kind, held) in _LIMITS.items():
        if (limit := getattr(limits, field)) is None:
            continue
        if not isinstance(result, kind):
            flag, verb = field.replace("_", "-"), kind.__name__.lower()
            raise InputError(f"--{flag} needs a run that `sumtrace {verb}` saved.")
        wanted |= dict.fromkeys(held, limit)
    figures = measured(result).values()
    kinds = (
        {k: 0 for s in result.systems.values() for k in s.kinds}
        if isinstance(result, Audit)
        else {}
    )
    if unknown := [kind for kind in limits.min_kind if kind not in kinds]:
        has = f"Its kinds are: {', '.join(kinds)}" if kinds else "It needs an audit with key points"
        raise InputError(f"--min-kind: this run has no fact of the kind {unknown[0]!r}. {has}.")
    wanted |= {kept(kind): limit for kind, limit in limits.min_kind.items()}
    if ERRORS in wanted and figures and not any(ERRORS in f for f in figures):
        raise InputError(
            "--max-errors: nothing in this run was read for meaning. Audit it without "
            "--entailment none. `sumtrace audit RUN` reads an older run."
        )
    if UNSUPPORTED in wanted and any(UNSUPPORTED not in f for f in figures):
        raise InputError(
            f"--max-unsupported: the {result.signature.method} method cannot tell that a sentence "
            "has no source. Audit with fast or accurate."
        )
    if COVERAGE in wanted and figures and not any(COVERAGE in f for f in figures):
        raise InputError(
            "--min-coverage: this run has no key points. Audit with a key_points column, "
            "references or --key-points. `sumtrace audit RUN` adds them to an older run."
        )
    return wanted


def limit_gates(
    result: Audit | Swap, name: str, figures: Mapping[str, GatedFigure], wanted: Mapping[str, float]
) -> Iterator[Gate]:
    for measure, limit in wanted.items():
        if measure in figures:
            gate = _gate(name, measure, figures[measure], limit)
            shown = _example(result, name, measure) if gate.outcome == "failed" else ""
            yield gate.model_copy(update={"reason": gate.reason + shown})
        elif measure not in measures.SIGNED_MEASURES:
            yield missing(
                name, f"It has no figure for {measure}, as none of its documents gives one."
            )


def _example(result: Audit | Swap, name: str, measure: str) -> str:
    if isinstance(result, Swap):
        return ""
    system = result.systems[name]
    if measure == ERRORS and system.errors:
        return example(system.errors.examples, "it says")
    kinds = [d for kind, d in system.kind_details.items() if measure in (kept(kind), COVERAGE)]
    return example(max(kinds, key=lambda d: d.missed).examples, "it left out") if kinds else ""


def loss_gates(
    result: Audit | Swap, name: str, figures: Mapping[str, GatedFigure], limits: Limits
) -> Iterator[Gate]:
    """Fail a system so much of whose output is left out that its other figures mean little.

    These hold the run's own counts, with no interval. A default shows only when it fails.
    """
    count, total = skipped_count(result, name)
    limit = MOST_SKIPPED if limits.max_skipped is None else limits.max_skipped
    over = count / total > limit
    if over or limits.max_skipped is not None:
        what = "groups" if isinstance(result, Swap) else "summaries"
        yield Gate(
            system=name,
            measure=measures.SKIPPED,
            outcome="failed" if over else "passed",
            reason=f"{count:,} of its {total:,} {what} ({count / total:.1%}) were skipped, "
            f"{'over' if over else 'within'} the limit of {limit:g} (--max-skipped).",
            estimate=Estimate(value=count / total, low=None, high=None),
            limit=limit,
        )
    rate = figures.get(UNSUPPORTED)
    if rate and limits.max_unsupported is None and rate.estimate.value > MOST_UNSUPPORTED:
        gate = _gate(name, UNSUPPORTED, rate, MOST_UNSUPPORTED)
        yield gate.model_copy(update={"reason": f"{gate.reason[:-1]} (--max-unsupported)."})


def missing(system: str | None, reason: str) -> Gate:
    return Gate(system=system, measure="figures", outcome="failed", reason=reason)


def judge_range(figure: GatedFigure, least: float, most: float) -> tuple[Outcome, str]:
    """Return the gate's outcome, and the words that its reason puts before "the limit"."""
    estimate = figure.estimate
    if not least <= estimate.value <= most:
        return "failed", "outside"
    if figure.units < FEWEST_UNITS or estimate.low is None or estimate.high is None:
        return "inconclusive", f"but under {FEWEST_UNITS} cases are too few to show it within"
    if least <= estimate.low and estimate.high <= most:
        return "passed", "within"
    return "inconclusive", "but its 95% interval crosses"


def _gate(system: str, measure: str, figure: GatedFigure, limit: float) -> Gate:
    kind = measure.removesuffix(kept(""))
    is_floor = measure in _FLOORS or kind != measure
    least, most = (limit, 1.0) if is_floor else (-limit, limit)
    outcome, words = judge_range(figure, least, most)
    form, sign = (SIGNED, "±") if measure in measures.SIGNED_MEASURES else (PLAIN, "")
    named = measure if kind == measure else f"share of {plural(kind)} kept"
    shown = Number.of(figure.estimate, form)
    return Gate(
        system=system,
        measure=measure,
        outcome=outcome,
        reason=f"The {named} is {shown}, {words} the limit of {sign}{limit:g}.",
        estimate=figure.estimate,
        limit=limit,
    )
