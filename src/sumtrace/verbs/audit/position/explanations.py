"""A verdict in words."""

from collections.abc import Sequence

from sumtrace.stats.decisions import ALPHA, FEWEST_UNITS
from sumtrace.verbs.audit.position.contrasts import Contrast
from sumtrace.verbs.audit.position.verdicts import Ruling
from sumtrace.verbs.audit.result import EVEN, baseline_words


def explain(
    judgement: Ruling, contrast: Contrast, baseline: str, labels: str, unlabelled: Sequence[str]
) -> str:
    """Word a verdict.

    Should any labels have corrected it, `labels` says what they are, and `unlabelled` names the
    side that has none.
    """
    other = baseline_words(baseline)
    shift, middle = abs(judgement.shift.value), 100 * abs(judgement.middle_shift.value)
    match judgement.verdict:
        case "earlier" | "later":
            words = (
                f"Draws from {judgement.verdict} in the source than {other}, by {shift:.1%} of "
                f"its length.{_length_note(judgement, contrast, other)}"
            )
        case "skips_middle" | "favours_middle":
            way = "less" if judgement.verdict == "skips_middle" else "more"
            words = f"Takes {way} from the middle third than {other}, by {middle:.0f} points."
        case "equivalent":
            words = f"Draws from the same places as {other}, within the margins."
        case _ if contrast.labelled and unlabelled and contrast.paired >= FEWEST_UNITS:
            words = f"Neither a difference from {other} nor a match is shown yet."
        case _:
            words = _why_inconclusive(judgement, contrast, other)
    if baseline == EVEN and judgement.verdict not in ("equivalent", "inconclusive"):
        words += (
            " That shows where it looks, not that it is wrong: `sumtrace swap` tests the cause."
        )
    if contrast.labelled:
        words += f" This is corrected by {contrast.labelled:,} {labels}."
        for name in unlabelled:
            words += f" That is one side only: label {baseline_words(name)} too."
    return words


def _why_inconclusive(judgement: Ruling, contrast: Contrast, other: str) -> str:
    documents, labels = judgement.documents_needed, judgement.labels_needed
    if contrast.paired < FEWEST_UNITS:
        return f"Too few documents to tell: {contrast.paired}, and a verdict needs {FEWEST_UNITS}."
    words = f"Neither a difference from {other} nor a match is shown yet."
    if 0 < contrast.labelled < FEWEST_UNITS and labels == FEWEST_UNITS - contrast.labelled:
        return f"A verdict needs {FEWEST_UNITS} labelled documents: label {labels} more documents."
    if contrast.labelled and labels:
        return f"{words} Labels on about {labels:,} more documents would settle it."
    if documents:
        labelled = "labelled " * bool(contrast.labelled)
        return f"{words} About {documents:,} {labelled}documents in all would settle it."
    how = f"Labels on about {labels:,} documents would" if labels else "It takes labels as well to"
    return (
        f"{words} The shift is within what attribution's own error on paraphrase can cause, so "
        f"more documents alone will not help. {how} settle it."
    )


def _length_note(judgement: Ruling, contrast: Contrast, other: str) -> str:
    """Blame length only where that is shown. Labels do not correct the regression."""
    length = contrast.equal_length
    if length is None or contrast.labelled:
        return ""
    if length.shift is None or length.explained is None:
        return (
            f" Its summaries are {length.ratio:.1f} times the length of {other}, so length "
            "cannot be ruled out: run it at that length to tell."
        )
    share = length.explained.value / judgement.shift.value
    if share < 0.5 or (length.explained.p or 1) >= ALPHA:
        return ""
    return " Summary length explains most of that: at equal length, under half of it remains."
