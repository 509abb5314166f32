"""A verdict in words."""

from collections.abc import Iterable

from sumtrace.stats.bootstrap import method_reach
from sumtrace.stats.decisions import ALPHA, FEWEST_UNITS
from sumtrace.types.base import Estimate
from sumtrace.verbs.audit.position.contrasts import Contrast
from sumtrace.verbs.audit.position.verdicts import FEWEST_FOR_A_VERDICT, Ruling
from sumtrace.verbs.audit.result import EVEN, baseline_words

_MOST_LISTED = 3


def listed(names: Iterable[str]) -> str:
    *first, last = names
    if len(first) >= _MOST_LISTED:
        first, last = first[:2], f"{len(first) - 1} others"
    return f"{', '.join(first)} and {last}" if first else last


def explain(ruling: Ruling, contrast: Contrast, baseline: str) -> str:
    """Say what was found, and if it is inconclusive, why and what would settle it."""
    other = "a summary of all parts alike" if baseline == EVEN else baseline_words(baseline)
    shift, middle = abs(ruling.shift.value), 100 * abs(ruling.middle_shift.value)
    match ruling.verdict:
        case "earlier" | "later":
            words = (
                f"It draws from {ruling.verdict} in the source than {other}, by {shift:.1%} of "
                f"the source's length.{_length_note(ruling, contrast, other)}"
            )
        case "skips_middle" | "favours_middle":
            way = "less" if ruling.verdict == "skips_middle" else "more"
            words = (
                f"It takes {way} of its words from the middle third of the source than {other}, "
                f"by {middle:.0f} percentage points."
            )
        case "equivalent":
            return f"It draws from the same parts of the source as {other}."
        case _:
            return _why_inconclusive(ruling, contrast, other)
    if baseline == EVEN:
        words += (
            " That may simply be where the important content is. `sumtrace swap` tests whether "
            "position is the cause."
        )
    return words


def _why_inconclusive(ruling: Ruling, contrast: Contrast, other: str) -> str:
    if contrast.paired < FEWEST_UNITS:
        return (
            "Too few documents to tell whether it favours a part of the source: there are "
            f"{contrast.paired}, and a verdict needs {FEWEST_UNITS}."
        )
    if 0 < contrast.labelled < FEWEST_FOR_A_VERDICT:
        return (
            f"A verdict needs labels in {FEWEST_FOR_A_VERDICT} documents, and only "
            f"{contrast.labelled} have any. Label about {ruling.labels_needed} more sentences."
        )
    shift, middle = ruling.shift, ruling.middle_shift
    way = "earlier" if shift.value < 0 else "later"
    if _only_tracing_could_explain(shift):
        words = (
            f"It seems to draw from {way} in the source than {other}, by {abs(shift.value):.1%} "
            "of the source's length. But reworded sentences are sometimes traced to the wrong "
            "place, and that alone could cause a gap of this size."
        )
    else:
        words = (
            f"No difference from {other} is shown in where it draws from. It could still draw "
            f"from {_range(shift)}, as a share of the source's length."
        )
        if (shift.p_equivalent or 1) < ALPHA:
            words = (
                f"On average it draws from the same place as {other}. Its share of words from "
                f"the middle third is less sure: the gap may be {100 * (middle.low or 0):+.0f} to "
                f"{100 * (middle.high or 0):+.0f} percentage points."
            )
    if ruling.documents_needed:
        return f"{words} About {ruling.documents_needed:,} documents in all should settle it."
    if ruling.labels_needed:
        more = "more " * bool(contrast.labelled)
        return f"{words} Labelling about {ruling.labels_needed} {more}sentences should settle it."
    return f"{words} No practical number of documents or labels would settle it."


def _only_tracing_could_explain(shift: Estimate) -> bool:
    """Tell whether chance is ruled out, and the method's own error is not."""
    below, above = method_reach(shift.pull or 0, shift.drift or 0)
    low, high = (shift.low or 0) - below, (shift.high or 0) - above
    return low * high > 0 >= (shift.low or 0) * (shift.high or 0) and abs(shift.value) >= 0.01


def _range(shift: Estimate) -> str:
    ends = shift.low or 0, shift.high or 0
    return " to ".join(f"{abs(end):.1%} {'earlier' if end < 0 else 'later'}" for end in ends)


def _length_note(ruling: Ruling, contrast: Contrast, other: str) -> str:
    """Blame length only where that is shown. Labels do not correct the regression."""
    length = contrast.equal_length
    if length is None or contrast.labelled:
        return ""
    if length.shift is None or length.explained is None:
        return (
            f" Its summaries are {length.ratio:.1f} times as long as those of {other}, which may "
            "be the cause. To find out, run it at that length."
        )
    share = length.explained.value / ruling.shift.value
    if share < 0.5 or (length.explained.p or 1) >= ALPHA:
        return ""
    return " Summary length explains most of that: at equal length, under half of it remains."
