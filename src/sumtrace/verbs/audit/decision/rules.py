"""Which of two systems is better: truth first, then what matters, and length as a cost."""

import math
from dataclasses import dataclass

from sumtrace.stats.bootstrap import t_interval, two_sided_p
from sumtrace.types.base import Estimate
from sumtrace.verbs.audit.decision.result import Answer

COVERAGE_MARGIN, ERROR_MARGIN = 0.05, 0.10  # smaller differences count as the same
LONGER = 1.15  # a smaller ratio of lengths is no price
MOSTLY_FLAGGED = 0.5  # with more false alarms than this, summaries are compared by their sentences
_TWO_TESTS = 1.15  # errors and coverage each get half of the 5% of chance winners
MUCH_LONGER = 1.5
_WORTH = 0.5  # added words must bring points at this share of the rate of the shorter one's words
_COPY, _OWN_WORDS = 0.8, 0.1  # a copy has that share of its source's words, and fewer new ones
# The scorer misses some paraphrases, so it flatters a system that copies. This is the most that it
# may miss of a system's points, for each unit by which its share of new words is the higher.
_PARAPHRASE_LOSS = 0.4
SCORER_ERROR = 0.015  # how far it errs on one system of REALSumm, beyond chance
_FALSE_ALARM_ERROR = 0.5  # of the false alarms by which two systems are expected to differ


@dataclass(frozen=True)
class Contest:
    """Two systems in the documents that both have. Each difference is first - second."""

    names: tuple[str, str]
    coverage: Estimate | None
    errors: Estimate
    length: float  # the first's words for each of the second's
    levels: tuple[float, float]  # their coverage
    copies: tuple[bool, bool]
    by_sentences: bool = False  # `errors` are of sentences, and not of summaries

    def reversed(self) -> "Contest":
        coverage = self.coverage and negated(self.coverage)
        rest = 1 / self.length, self.levels[::-1], self.copies[::-1], self.by_sentences
        return Contest(self.names[::-1], coverage, negated(self.errors), *rest)


def is_copy(source_share: float | None, new_words: float | None) -> bool:
    return (source_share or 0) >= _COPY and (new_words or 0) < _OWN_WORDS


def wording_loss(new_words: float, other: float, coverage: float) -> float:
    """Return how far freer wording alone may lower one system's coverage, beside another's."""
    return _PARAPHRASE_LOSS * (new_words - other) * coverage


def leaning(lead: Estimate, by: float, units: int) -> Estimate:
    """Stretch an interval one way, for an error of the method that can only go that way."""
    if lead.low is None or lead.high is None:
        return lead
    ends = {"low": max(lead.low + min(by, 0), -1), "high": min(lead.high + max(by, 0), 1)}
    clear = max(lead.value + min(by, 0), -lead.value - max(by, 0), 0)
    p = lead.p and two_sided_p(clear, lead.error or 0, units)
    return lead.model_copy(update=ends | {"pull": by, "p": p})


def false_alarm_error(false_alarms: float, other: float) -> float:
    return _FALSE_ALARM_ERROR * abs(false_alarms - other)


def widened(sampled: Estimate, units: int, method_error: float, by: float = 0) -> Estimate:
    """Move a difference `by` so much, and let its interval hold the method's error too."""
    # Two systems that never differed in a few documents may still differ in the next.
    error = _TWO_TESTS * math.hypot(sampled.error or 0, 0.5 / units)
    value = sampled.value + by
    return t_interval(value, error, units, test=True, bounds=(-1, 1), method_error=method_error)


def negated(lead: Estimate) -> Estimate:
    low, high = (None if end is None else 0 - end for end in (lead.high, lead.low))
    turned = {"value": 0 - lead.value, "low": low, "high": high, "pull": lead.pull and -lead.pull}
    return lead.model_copy(update=turned)


def is_shown(lead: Estimate | None) -> bool:
    """Tell whether a difference is shown to be above 0."""
    return lead is not None and lead.low is not None and lead.low > 0


def settle(contest: Contest) -> tuple[Answer, str | None, str]:
    """Return the answer, the winner if there is one, and the reason."""
    sides = contest, contest.reversed()
    for rule in (_by_truth, _by_copying, _by_points, _by_length):
        for side in sides:
            if found := rule(side):
                return found[0], side.names[0] if found[0] == "winner" else None, found[1]
    (first, second), lead = contest.names, contest.coverage
    if lead and _within(lead, COVERAGE_MARGIN) and _within(contest.errors, ERROR_MARGIN):
        reason = (
            f"{first} and {second} are the same, to within {100 * COVERAGE_MARGIN:.0f} key points "
            f"and {100 * ERROR_MARGIN:.0f} errors in every 100."
        )
        return "same", None, reason
    for side in sides:
        if side.coverage and is_shown(side.coverage):
            covers = f"covers {_more(side.coverage, 'key points')} than {side.names[1]}"
            return "cannot tell", None, f"{side.names[0]} {covers}, which may be too few to matter."
    what = "sentences" if contest.by_sentences else "summaries"
    covers = f"cover {_either_way(lead)} key points than {second}, and " if lead else ""
    errs = f"have {_either_way(contest.errors)} {what} with an error"
    than = "" if lead else f" than {second}"
    return "cannot tell", None, f"In every 100, {first} may {covers}{errs}{than}."


def _by_copying(side: Contest) -> tuple[Answer, str] | None:
    (ours, theirs), is_alone = side.names, side.copies == (False, True)
    if not is_alone or 1 / side.length < LONGER:
        return None
    return (
        "winner",
        f"{theirs} repeats its source nearly whole, which is no summary, and {ours} does not.",
    )


def _by_truth(side: Contest) -> tuple[Answer, str] | None:
    (ours, theirs), more = side.names, negated(side.errors)
    if not is_shown(more):
        return None
    what = "sentences" if side.by_sentences else "summaries"
    truth = f"{theirs} makes an error in {_more(more, what)} than {ours}"
    if side.copies[0]:
        return "trade", f"{truth}, but {ours} repeats its source nearly whole, which is no summary."
    if side.coverage and is_shown(behind := negated(side.coverage)):
        return "trade", f"{truth}, though it covers {_more(behind, 'key points')}."
    return "winner", f"{truth}, and is not shown to cover more."


def _by_points(side: Contest) -> tuple[Answer, str] | None:
    (ours, theirs), lead = side.names, side.coverage
    if not lead or (lead.low or 0) <= COVERAGE_MARGIN:  # a smaller lead counts as the same
        return None
    covers = f"{ours} covers {_more(lead, 'key points')} than {theirs}"
    if side.length < LONGER:
        return (
            "winner",
            f"{covers}, and is {'shorter' if side.length < 1 / LONGER else 'about as long'}.",
        )
    price = f"{side.length:.1f} times as long"
    if lead.value < _WORTH * side.levels[1] * (side.length - 1):
        return "trade", f"{covers}, but only by being {price}."
    return "winner", f"{covers}. It is {price}, but the added words carry key points."


def _by_length(side: Contest) -> tuple[Answer, str] | None:
    (ours, theirs), lead = side.names, side.coverage
    if 1 / side.length < MUCH_LONGER or not lead or lead.low is None:
        return None
    if max(lead.low, side.levels[0] - 1) < -COVERAGE_MARGIN:  # none can cover more than all
        return None
    return (
        "winner",
        f"{theirs} is {1 / side.length:.1f} times as long as {ours}, and covers no more.",
    )


def _within(lead: Estimate, margin: float) -> bool:
    return lead.low is not None and lead.high is not None and max(-lead.low, lead.high) <= margin


def _more(lead: Estimate, what: str) -> str:
    return f"{100 * lead.value:.0f} more {what} in every 100 ({_span(lead)})"


def _either_way(lead: Estimate) -> str:
    return f"from {-100 * (lead.low or 0):z.0f} fewer to {100 * (lead.high or 0):z.0f} more"


def _span(lead: Estimate) -> str:
    """Round outward from 0, so that an interval that leaves 0 out is never shown to touch it."""
    ends = (100 * (end or 0) for end in (lead.low, lead.high))
    return " to ".join(str(int(math.copysign(max(round(abs(e)), e != 0), e))) for e in ends)
