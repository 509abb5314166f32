"""From shifts to a verdict for each system, and the verdict in words."""

from collections.abc import Mapping
from dataclasses import dataclass

from sumtrace.stats.decisions import FEWEST_UNITS, Decision, decide
from sumtrace.types.base import Estimate
from sumtrace.verbs.audit.profiles import Contrast
from sumtrace.verbs.audit.result import EVEN, Verdict, baseline_words
from sumtrace.verbs.audit.settings import Comparison

_BY_SHIFT: dict[str, Verdict] = {"below": "earlier", "above": "later"}
_BY_MIDDLE: dict[str, Verdict] = {"below": "skips_middle", "above": "favours_middle"}


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    shift: Estimate  # with adjusted p-values
    middle_shift: Estimate
    documents_needed: int | None


def judge(contrasts: Mapping[str, Contrast], comparison: Comparison) -> dict[str, Judgement]:
    """The systems are one family for Holm's correction."""
    units = [each.paired for each in contrasts.values()]
    shifts = decide([each.shift for each in contrasts.values()], units, comparison.margin)
    middles = decide([c.middle_shift for c in contrasts.values()], units, comparison.middle_margin)
    return dict(zip(contrasts, map(_judgement, shifts, middles), strict=True))


def _judgement(shift: Decision, middle: Decision) -> Judgement:
    verdict = _BY_SHIFT.get(shift.finding) or _BY_MIDDLE.get(middle.finding)
    needed = None if verdict else max(shift.units_needed or 0, middle.units_needed or 0) or None
    verdict = verdict or ("inconclusive" if needed else "equivalent")
    return Judgement(verdict, shift.estimate, middle.estimate, needed)


def explain(judgement: Judgement, contrast: Contrast, baseline: str) -> str:
    other = baseline_words(baseline)
    shift, middle = abs(judgement.shift.value), 100 * abs(judgement.middle_shift.value)
    match judgement.verdict:
        case "earlier" | "later":
            words = (
                f"Draws from {judgement.verdict} in the source than {other}, by {shift:.1%} of "
                f"its length.{_length_note(judgement, contrast)}"
            )
        case "skips_middle" | "favours_middle":
            way = "less" if judgement.verdict == "skips_middle" else "more"
            words = f"Takes {way} from the middle third than {other}, by {middle:.0f} points."
        case "equivalent":
            return f"Draws from the same places as {other}, within the margins."
        case _ if contrast.paired < FEWEST_UNITS:
            return (
                f"Too few documents to tell: {contrast.paired}, and a verdict needs {FEWEST_UNITS}."
            )
        case _:
            return (
                f"Neither a difference from {other} nor a match is shown yet. About "
                f"{judgement.documents_needed:,} documents in all would settle it."
            )
    if baseline == EVEN:
        words += (
            " That shows where it looks, not that it is wrong: `sumtrace swap` tests the cause."
        )
    return words


def _length_note(judgement: Judgement, contrast: Contrast) -> str:
    matched = contrast.length_matched_shift
    if matched is None or matched.value / contrast.shift.value >= 0.5:
        return ""
    way = "earlier" if matched.value < 0 else "later"
    return (
        f" Summary length explains {'most of' if way == judgement.verdict else 'all of'} that: at "
        f"equal lengths it is {abs(matched.value):.1%} {way}."
    )
