"""Whether a system makes more errors, or keeps less, than in an earlier run."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from sumtrace.coverage.kinds.facts import plural
from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.types.points import AMOUNT, DATE, IDENTIFIER, Quote
from sumtrace.verbs.audit.decision import rules
from sumtrace.verbs.audit.pairing import (
    COVERAGE,
    ERRORS,
    FALSE_SENTENCES,
    MARKED,
    UNSUPPORTED,
    kept,
)
from sumtrace.verbs.audit.result import SystemAudit
from sumtrace.verbs.check.changes import rise
from sumtrace.verbs.check.measures import GatedFigure
from sumtrace.verbs.check.result import Gate, Outcome

FALL = f"fall in {COVERAGE}"
_FEW_SENTENCES = 0.02
_OF_A_KIND = 0.25  # a kind is lost once it falls by this share of what was kept, or by `_MOST`
_MOST = 0.1
_QUOTED = 160  # characters


@dataclass(frozen=True)
class _Watched:
    """One figure that can get worse."""

    measure: str
    words: str  # what it is the share of
    tolerance: float
    allowance: float = 0  # how much worse the method's own error alone may make it look
    examples: tuple[Quote, ...] = ()
    falls: bool = False  # it is worse when lower
    may_be_rare: bool = False  # so few cases are no reason to hold a release back


def content_gates(
    name: str,
    systems: tuple[SystemAudit, SystemAudit],
    figures: tuple[Mapping[str, GatedFigure], Mapping[str, GatedFigure]],
    correlation: Callable[[str], float],
    tolerance: float | None,
) -> Iterator[Gate]:
    """Yield a gate for each figure that both runs have. Each pair is (now, then)."""
    copies = [rules.is_copy(each.source_share, each.new_words) for each in systems]
    if copies == [True, False]:
        reason = "It now repeats its source nearly whole, which is no summary."
        yield Gate(system=name, measure="growth in length", outcome="failed", reason=reason)
    for watched in _watched(*systems):
        if all(watched.measure in each for each in figures):
            now, then = (each[watched.measure] for each in figures)
            limit = watched.tolerance if tolerance is None else tolerance
            yield _gate(name, watched, now, then, correlation(watched.measure), limit)


def example(quotes: tuple[Quote, ...], opening: str) -> str:
    """Return a sentence with the first of `quotes`, or nothing if the run keeps no text."""
    if not quotes or not (text := " ".join(quotes[0].text.split())):
        return ""
    shown = text if len(text) <= _QUOTED else f"{text[:_QUOTED].rstrip()}…"
    return f' In {quotes[0].id}, {opening}: "{shown}"'


def _watched(now: SystemAudit, then: SystemAudit) -> Iterator[_Watched]:
    quotes = now.errors.examples if now.errors else ()
    if now.errors and then.errors:
        alarms = now.errors.false_alarms, then.errors.false_alarms
        error = 2 * rules.false_alarm_error(*alarms)
        if max(alarms) > rules.MOSTLY_FLAGGED:
            words, each = "sentences that are not faithful", now.sentences or 1
            yield _Watched(FALSE_SENTENCES, words, _FEW_SENTENCES, error / each, quotes)
        else:
            yield _Watched(ERRORS, "summaries with an error", rules.ERROR_MARGIN, error, quotes)
    words = "sentences with a figure or a name that the source lacks"
    yield _Watched(MARKED, words, _FEW_SENTENCES, 0, quotes, may_be_rare=True)
    yield _Watched(UNSUPPORTED, "sentences with no source", _FEW_SENTENCES, may_be_rare=True)
    wording = max(rules.wording_loss(now.new_words or 0, then.new_words or 0, 1), 0)
    falls = {
        k: then.kinds[k].value - share.value for k, share in now.kinds.items() if k in then.kinds
    }
    worst = now.kind_details[max(falls, key=falls.__getitem__)].examples if falls else ()
    loss = wording * (then.coverage.value if then.coverage else 0)
    yield _Watched(COVERAGE, "key points covered", rules.COVERAGE_MARGIN, loss, worst, falls=True)
    for kind in falls:
        # Another count of points means other points, as when a user's kind has new examples.
        if (details := now.kind_details[kind]).points == then.kind_details[kind].points:
            tolerance = min(_OF_A_KIND * then.kinds[kind].value, _MOST)
            error = 0 if kind in (AMOUNT, DATE, IDENTIFIER) else wording * then.kinds[kind].value
            words = f"{plural(kind)} kept"
            yield _Watched(
                kept(kind), words, round(tolerance, 3), error, details.examples, True, True
            )


def _gate(
    name: str, watched: _Watched, now: GatedFigure, then: GatedFigure, together: float, limit: float
) -> Gate:
    """Fail what is shown to be worse by more than `limit`. What may be so is inconclusive."""
    units, (ours, theirs) = min(now.units, then.units), (now.estimate, then.estimate)
    order = (theirs, ours) if watched.falls else (ours, theirs)
    worse = rules.leaning(rise(*order, together, units), -watched.allowance, units)
    change = "fall" if watched.falls else "rise"
    went = f"The share of {watched.words} went from {theirs.value:.0%} to {ours.value:.0%}."
    outcome: Outcome = "passed"
    said = f"No {change} of more than {100 * limit:.0f} in 100 is shown."
    if worse.value > limit:
        said = f"That {change} may be chance, or the method's own error."
    if worse.value > limit and rules.is_shown(worse):
        outcome, opening = "failed", "it does not keep" if watched.falls else "it says"
        said = f"That {change} is more than chance." + example(watched.examples, opening)
    elif not watched.may_be_rare and (
        worse.value - watched.allowance > limit or units < FEWEST_UNITS
    ):
        outcome, said = (
            "inconclusive",
            f"{units:,} documents are too few to tell if that is a {change}.",
        )
    measure = f"{'fall' if watched.falls else 'growth'} in {watched.measure}"
    reason = f"{went} {said}"
    return Gate(
        system=name, measure=measure, outcome=outcome, reason=reason, estimate=worse, limit=limit
    )
