"""One system's figures, held against fixed limits."""

from collections.abc import Iterator, Mapping

from sumtrace.errors import InputError
from sumtrace.reporting.tables import PLAIN, SIGNED, Number
from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.stats.losses import MOST_SKIPPED, MOST_UNSUPPORTED
from sumtrace.types.base import Estimate
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.check import measures
from sumtrace.verbs.check.measures import GatedFigure, measured, skipped_count
from sumtrace.verbs.check.result import Gate, Outcome
from sumtrace.verbs.check.settings import Limits
from sumtrace.verbs.swap.result import Swap

# Each limit: the kind of run that it is for, and the measures that it holds.
_LIMITS = {
    "max_shift": (Audit, [measures.SHIFT]),
    "max_middle_shift": (Audit, [measures.MIDDLE_SHIFT]),
    "min_middle_share": (Audit, [measures.MIDDLE_SHARE]),
    "max_unsupported": (Audit, [measures.UNSUPPORTED]),
    "min_coverage": (Audit, [measures.COVERAGE]),
    "max_order_effect": (Swap, [measures.ORDER_EFFECT, measures.MIDDLE_EFFECT]),
}
_FLOORS = (measures.MIDDLE_SHARE, measures.COVERAGE)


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
    if measures.UNSUPPORTED in wanted and any(measures.UNSUPPORTED not in f for f in figures):
        raise InputError(
            f"--max-unsupported: the {result.signature.method} method cannot tell that a sentence "
            "has no source. Audit with fast or accurate."
        )
    if measures.COVERAGE in wanted and figures and not any(measures.COVERAGE in f for f in figures):
        raise InputError(
            "--min-coverage: this run has no key points. Audit with a key_points column, "
            "references or --key-points. `sumtrace audit RUN` adds them to an older run."
        )
    return wanted


def limit_gates(
    name: str, figures: Mapping[str, GatedFigure], wanted: Mapping[str, float]
) -> Iterator[Gate]:
    for measure, limit in wanted.items():
        if measure in figures:
            yield _gate(name, measure, figures[measure], limit)
        elif measure == measures.COVERAGE:
            yield missing(name, "It has no coverage, as none of its documents has key points.")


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
    rate = figures.get(measures.UNSUPPORTED)
    if rate and limits.max_unsupported is None and rate.estimate.value > MOST_UNSUPPORTED:
        gate = _gate(name, measures.UNSUPPORTED, rate, MOST_UNSUPPORTED)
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
    least, most = (limit, 1.0) if measure in _FLOORS else (-limit, limit)
    outcome, words = judge_range(figure, least, most)
    form, sign = (PLAIN, "") if measure in measures.SHARES else (SIGNED, "±")
    shown = Number.of(figure.estimate, form)
    return Gate(
        system=system,
        measure=measure,
        outcome=outcome,
        reason=f"The {measure} is {shown}, {words} the limit of {sign}{limit:g}.",
        estimate=figure.estimate,
        limit=limit,
    )
