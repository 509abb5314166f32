"""Whether a key point's position predicts its loss."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sumtrace.stats.decisions import ALPHA, FEWEST_UNITS, holm
from sumtrace.types.base import Estimate
from sumtrace.types.points import THIRDS, Third
from sumtrace.verbs.audit.coverage.tally import GAPS, TREND, WITHIN_KINDS
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.ratios import Ratio

_WITHIN_KINDS = {
    True: " That is so among facts of one kind too, so position itself may be the cause.",
    False: " That is not shown among facts of one kind, so the cause may be what is said there.",
}


@dataclass(frozen=True)
class PositionTests:
    """Fields of `CoverageDetails`."""

    trend: Estimate | None
    middle_gap: Estimate | None
    weakest_third: Third | None
    explanation: str
    position_within_kinds: bool | None


def position_tests(
    systems: Mapping[str, Sequence[Ratio]], estimator: Estimator
) -> dict[str, PositionTests]:
    """Test each system's trend, and each third against the rest, as one family for Holm."""
    found = {
        (name, figure): estimate
        for name, ratios in systems.items()
        for figure in (TREND, *GAPS)
        if (estimate := ratios[figure].difference(estimator))
    }
    adjusted = holm([each.p or 1 for each in found.values()])
    for (key, estimate), p in zip(list(found.items()), adjusted, strict=True):
        found[key] = estimate.model_copy(update={"p": estimate.p and p})
    tests = {}
    for name, ratios in systems.items():
        shown = {
            figure: each.value
            for figure in (TREND, *GAPS)
            if (each := found.get((name, figure)))
            and (each.p or 1) < ALPHA
            and estimator.units(ratios[figure].documents) >= FEWEST_UNITS
        }
        gaps = [each.value if (each := found.get((name, figure))) else 0 for figure in GAPS]
        lowest = gaps.index(min(gaps))
        weakest = THIRDS[lowest] if shown.get(GAPS[lowest], 0) < 0 else None
        words = _explain(shown, weakest, estimator.units(ratios[TREND].documents))
        trend, middle = found.get((name, TREND)), found.get((name, GAPS[1]))
        within = _holds_within_kinds(shown, ratios, estimator) if shown else None
        words += "" if within is None else _WITHIN_KINDS[within]
        tests[name] = PositionTests(trend, middle, weakest, words, within)
    return tests


def _holds_within_kinds(
    shown: Mapping[int, float], ratios: Sequence[Ratio], estimator: Estimator
) -> bool:
    """Tell whether any slope that is `shown` is still shown among the points of one kind."""
    again = {f: ratios[f + WITHIN_KINDS].difference(estimator) for f in shown}
    return any(
        each and each.value * shown[figure] > 0 and (each.p or 1) < ALPHA / len(shown)
        for figure, each in again.items()
    )


def _explain(shown: Mapping[int, float], weakest: Third | None, documents: int) -> str:
    gaps = dict(zip(THIRDS, (100 * shown.get(figure, 0) for figure in GAPS), strict=True))
    strongest = max(THIRDS, key=gaps.__getitem__)
    if weakest or gaps[strongest] > 0:
        third, way = (weakest, "less") if weakest else (strongest, "more")
        return (
            f"Key points in the {third} third are covered {way} often than the same document's "
            f"others, by {abs(gaps[third]):.0f} percentage points."
        )
    if TREND in shown:
        way = "later" if shown[TREND] < 0 else "earlier"
        return f"The {way} a key point, the more often it is lost."
    if documents < FEWEST_UNITS:
        return (
            f"Too few documents have key points in several places to tell whether position "
            f"predicts a loss: {documents}, and that needs {FEWEST_UNITS}."
        )
    return "A key point's position is not shown to predict its loss."
