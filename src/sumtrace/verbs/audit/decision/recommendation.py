"""From the matches of all pairs to one answer, in two or three sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.stats.losses import MOST_SKIPPED, MOST_UNSUPPORTED
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.decision import rules
from sumtrace.verbs.audit.decision.advice import GIVE_POINTS, advise, lacks, may_err, value_of
from sumtrace.verbs.audit.decision.result import Advice, Answer, Match
from sumtrace.verbs.audit.result import Measured

_MOST_NAMED = 4


@dataclass(frozen=True)
class Recommended:
    """Fields of an `Audit`."""

    answer: Answer | None
    winner: str | None
    recommendation: str | None
    advice: dict[str, Advice]


def recommend(audit: Measured) -> Recommended:
    matches = [each for each in audit.matches if each.documents >= FEWEST_UNITS]
    compared = {name for each in matches for name in (each.first, each.second)}
    beaten = {_loser(each) for each in matches if each.winner}
    order = [n for n in dict.fromkeys([*audit.ranking, *audit.systems]) if n in compared - beaten]
    answer, winner, words = _answer(audit, matches, order or sorted(compared))
    # A kind that the references drop too is no fault.
    spared = audit.reference.dropped if audit.reference else ()
    advice = {
        name: advise(
            name, system, name == winner, _defeat(name, matches, order), not answer, spared
        )
        for name, system in audit.systems.items()
    }
    if len(advice) == 1:
        (only,) = advice.values()
        words = [only.finding, only.step]
    else:
        words = [*_gaps(audit), *words]
        if matches and (apart := [name for name in audit.systems if name not in compared]):
            words.append(
                f"Not compared, for want of {FEWEST_UNITS} shared documents: {_listed(apart)}."
            )
    return Recommended(
        answer, winner, " ".join([*_stray_references(audit), *words]) or None, advice
    )


def _answer(
    audit: Measured, matches: Sequence[Match], best: Sequence[str]
) -> tuple[Answer | None, str | None, list[str]]:
    """Decide among the `best`, whom no other system is shown to beat."""
    if len(audit.systems) < 2:
        return None, None, []
    if not matches:
        most = max(each.documents for each in audit.matches)
        said = f"Cannot tell which to ship: a comparison needs {FEWEST_UNITS} documents in common"
        step = "Run the systems on the same documents, and on more of them."
        return "cannot tell", None, [f"{said}, and these systems have {most}.", step]
    first = best[0]
    own = [each for each in matches if first in (each.first, each.second)]
    if lacking := [n for n in best if value_of(audit.systems[n].skipped_rate) > MOST_SKIPPED]:
        step = f"Get the missing summaries of {_listed(lacking)}, and audit again."
        return "cannot tell", None, ["So it cannot be told which is the best.", step]
    if len(best) == 1:
        own.sort(key=lambda each: _rank(audit, each.second if each.first == first else each.first))
        if worse := [each for each in own if _errs_more(first, each)]:
            return "trade", None, ["No system is best at everything.", worse[0].reason]
        if won := [each for each in own if each.winner == first]:
            others = " Every other system is beaten too." * (len(own) > 1)
            doubt = may_err(first, audit.systems[first])
            opening = (
                f"{first} is the best, but read its errors first." if doubt else f"Ship {first}."
            )
            return "winner", first, [opening, won[0].reason + others, *filter(None, [doubt])]
    among = [each for each in matches if {each.first, each.second} <= {*best}] or own
    among.sort(key=lambda each: sorted(_rank(audit, name) for name in (each.first, each.second)))
    names = _listed(best if len(best) > 1 else [among[0].first, among[0].second])
    if trades := [each for each in among if each.answer == "trade"]:
        step = "Choose by which of those matters more to you."
        if erring := [n for n in (trades[0].first, trades[0].second) if _errs_more(n, trades[0])]:
            step = f"Do not ship {erring[0]} until its errors are mended."
        return "trade", None, [f"It is a trade between {names}.", trades[0].reason, step]
    if unsure := [each for each in among if each.answer != "same"]:
        opening = f"Cannot tell which of {names} to ship."
        return "cannot tell", None, [opening, unsure[0].reason, _what_would_tell(audit, unsure[0])]
    shortest = min(best, key=lambda name: audit.systems[name].words)
    longest = max(audit.systems[name].words for name in best)
    is_shorter = longest >= rules.LONGER * audit.systems[shortest].words
    step = f"Choose by cost: {shortest} is the shortest." if is_shorter else "Choose by cost."
    return "same", None, [among[0].reason if len(best) == 2 else f"{names} are the same.", step]


def _what_would_tell(audit: Measured, match: Match) -> str:
    if not (lead := match.coverage):
        return f"To compare what they drop, {GIVE_POINTS}."
    own_error = 2 * (lead.method_error or 0) + abs(lead.pull or 0)
    if 2 * own_error > (lead.high or 0) - (lead.low or 0):
        return "More documents would not tell, but an LLM might: add --verify openai/MODEL."
    if 0 < audit.read < match.documents:
        return "To tell, have more documents read, with --entailment-documents."
    return "To tell, audit about four times as many documents."


def _gaps(audit: Measured) -> list[str]:
    """Say first which systems lack summaries, since their other figures leave those out."""
    lacking = [n for n, s in audit.systems.items() if value_of(s.skipped_rate) > MOST_SKIPPED]
    if len(lacking) > 1:
        return [f"{_listed(lacking)} lack summaries of some documents, so none of them can win."]
    return [lacks(name, audit.systems[name]) for name in lacking]


def _stray_references(audit: Measured) -> list[str]:
    origins = {each.key_points.origin for each in audit.systems.values() if each.key_points}
    stray = value_of(audit.reference.unsupported_rate if audit.reference else None)
    if REFERENCE not in origins or stray <= MOST_UNSUPPORTED:
        return []
    return [
        f"First check that the references fit their documents: they give the key points, and "
        f"{stray:.0%} of their sentences have no source."
    ]


def _defeat(name: str, matches: Sequence[Match], best: Sequence[str]) -> Match | None:
    """Return a match that it lost to one of the `best`, since no other is worth changing to."""
    lost = {each.winner: each for each in matches if each.winner and _loser(each) == name}
    return next((lost[other] for other in best if other in lost), None)


def _loser(match: Match) -> str:
    return match.second if match.winner == match.first else match.first


def _errs_more(name: str, match: Match) -> bool:
    more = match.errors and (match.errors if name == match.first else rules.negated(match.errors))
    return rules.is_shown(more)


def _rank(audit: Measured, name: str) -> int:
    return [*audit.ranking, name].index(name)


def _listed(items: Sequence[str]) -> str:
    if len(items) > _MOST_NAMED:
        items = [*items[: _MOST_NAMED - 1], f"{len(items) - _MOST_NAMED + 1} others"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
