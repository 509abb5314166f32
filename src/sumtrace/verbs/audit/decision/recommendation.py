"""Which system to ship, or what to do next, in one sentence."""

import shlex
from collections.abc import Iterator, Sequence

from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.stats.losses import MOST_SKIPPED, MOST_UNSUPPORTED
from sumtrace.types.base import Estimate
from sumtrace.types.points import PEERS, CoverageDetails
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.result import Measured, SystemAudit

_LONGER = 1.05  # a smaller ratio of lengths is no price
_WORSE = 0.02  # nor is a smaller rise in the share of sentences that are in doubt
_MOST_NAMED = 4


def recommend(audit: Measured) -> str | None:
    """Word the audit's ranking as advice, with the winner's lead and its price."""
    if not audit.systems:
        return None
    details = [each.key_points for each in audit.systems.values() if each.key_points]
    if not details and (audit.reference or len(audit.systems) > 1):
        return "No system is recommended, as this audit has no key points: see --key-points."
    if not details:
        return (
            "To learn what the summaries drop, add a key_points column, references or a second "
            "system's summaries, or pass --key-points SPEC."
        )
    if not audit.ranking:
        return (
            f"No system is recommended yet: a decision needs {FEWEST_UNITS} distinct documents "
            f"with key points, and this audit has {max(each.documents for each in details)}."
        )
    tied = [name for name in audit.ranking if _details(audit, name).tied]
    if len(audit.ranking) == 1:
        words = _next_step(audit, audit.ranking[0])
    else:
        words = _tie(audit, tied) if tied else _win(audit)
    if unranked := [name for name in audit.systems if name not in audit.ranking]:
        words += f"; too few documents with key points leave {_listed(unranked)} unranked"
    stray = _value(audit.reference.unsupported_rate if audit.reference else None)
    if details[0].origin == REFERENCE and stray > MOST_UNSUPPORTED:
        return (
            f"First check that the references fit their documents, as they give the key points and "
            f"{stray:.0%} of their sentences have no source. If they do: {words}."
        )
    return f"{words}."


def _win(audit: Measured) -> str:
    first, second = audit.ranking[:2]
    best, other = audit.systems[first], audit.systems[second]
    lead = f"{_covers(audit, first)}, {_lead(_details(audit, second), second)}"
    prices = list(_prices(best, other))
    if prices:
        price = f"at the price of {_listed(prices)}"
    else:
        length = "shorter" if other.words > _LONGER * best.words else "about as long"
        price = f"and is {length} ({best.words:,.0f} words against {other.words:,.0f})"
    if faults := list(_faults(best)):
        return f"{first} {lead}, {price}, but do not ship it unread, as {_listed(faults)}"
    if _won_by_length(best, other):
        return f"Ship {first} if its length suits you: it {lead}, {price}"
    return f"Ship {first}: it {lead}, {price}"


def _tie(audit: Measured, tied: Sequence[str]) -> str:
    first, second = tied[:2]
    if (lead := _details(audit, second).behind_best) is None:
        return (
            f"No lead is shown between {first} and {second}, as they share under {FEWEST_UNITS} "
            "documents: run both on the same ones"
        )
    verified = bool(_details(audit, first).verified)
    words = f"{_listed(tied)} tie: {first} {_covers(audit, first)}, "
    if round(lead.value, 3) > 0:
        words += (
            f"but its lead over {second} ({100 * lead.value:.1f} percentage points) may be "
            f"chance{' or a matter of wording' * (not verified)}"
        )
    else:
        words += f"and has no lead over {second}"
    faults = {name: list(_faults(audit.systems[name])) for name in tied}
    sound = [audit.systems[name].words for name in tied if not faults[name]]
    if len(sound) > 1 and max(sound) > _LONGER * min(sound):
        shortest = min((n for n in tied if not faults[n]), key=lambda n: audit.systems[n].words)
        lengths = f"{min(sound):,.0f} words, against up to {max(sound):,.0f}"
        words += f"; {shortest} is the shortest ({lengths})"
    for name in tied:
        if faults[name]:
            words += f"; do not ship {name} unread, as {_listed(faults[name])}"
    if len(sound) == len(tied):
        words += f"; choose by cost{_how_to_settle(lead, verified)}"
    return words


def _how_to_settle(lead: Estimate, verified: bool) -> str:
    """Name what could show the lead. More documents do not shrink the scorer's own error."""
    if lead.low == lead.high:
        return ""
    if verified:
        return ", or settle it with more --verify-documents"
    if lead.value > 2 * (lead.method_error or 0):
        return ", or settle it with more documents or --verify"
    return ", or settle it with --verify, as more documents alone would not show so small a lead"


def _next_step(audit: Measured, name: str) -> str:
    system, details = audit.systems[name], _details(audit, name)
    words = f"{name} {_covers(audit, name)}"
    if faults := list(_faults(system)):
        return f"{words}, but {_listed(faults)}: fix that first"
    if details.weakest_third:
        fix = "a version of it with more room"
        if not ((system.usage and system.usage.spec) or name).startswith("balanced/"):
            flags = system.usage and system.usage.balanced_flags(name)
            fix = f"--system {shlex.quote(flags[-1] if flags else 'balanced/SPEC')}"
        return (
            f"{words}, and least in the {details.weakest_third} third: next, audit {fix} beside it"
        )
    if _value(system.coverage) == 1:
        return f"{words}: hold it there with `sumtrace check --min-coverage`"
    return f"{words}: next, read what it missed (--points-out), and audit a second prompt beside it"


def _details(audit: Measured, name: str) -> CoverageDetails:
    details = audit.systems[name].key_points
    assert details
    return details


def _covers(audit: Measured, name: str) -> str:
    pooled = _details(audit, name).origin == PEERS
    points = "the points that any system makes" if pooled else "the key points"
    return f"covers {_value(audit.systems[name].coverage):.0%} of {points}"


def _lead(behind: CoverageDetails, name: str) -> str:
    lead = behind.behind_best
    assert lead and lead.low is not None and lead.high is not None
    return (
        f"{100 * lead.value:.1f} percentage points more than {name} "
        f"(95% interval {100 * lead.low:.1f} to {100 * lead.high:.1f})"
    )


def _won_by_length(best: SystemAudit, other: SystemAudit) -> bool:
    """Tell whether the winner is longer, and covers no more for each word."""
    longer = best.words > _LONGER * other.words
    return (
        longer
        and _value(best.coverage) * other.words <= _LONGER * _value(other.coverage) * best.words
    )


def _prices(best: SystemAudit, other: SystemAudit) -> Iterator[str]:
    if best.words > _LONGER * other.words:
        yield (
            f"longer summaries ({best.words:,.0f} words against {other.words:,.0f}"
            f"{', which may be all of its lead' * _won_by_length(best, other)})"
        )
    for what, ours, theirs in (
        ("unsupported sentences", best.unsupported_rate, other.unsupported_rate),
        ("sentences with unmatched details", best.unmatched_rate, other.unmatched_rate),
    ):
        if _value(ours) > _value(theirs) + _WORSE:
            yield f"more {what} ({_value(ours):.0%} against {_value(theirs):.0%})"


def _faults(system: SystemAudit) -> Iterator[str]:
    for rate, most, what in (
        (system.skipped_rate, MOST_SKIPPED, "summaries were skipped"),
        (system.unsupported_rate, MOST_UNSUPPORTED, "sentences have no source"),
        (system.unmatched_rate, MOST_UNSUPPORTED, "sentences have a detail that the source lacks"),
    ):
        if _value(rate) > most:
            yield f"{_value(rate):.0%} of its {what}"


def _value(estimate: Estimate | None) -> float:
    return estimate.value if estimate else 0


def _listed(items: Sequence[str]) -> str:
    if len(items) > _MOST_NAMED:
        items = [*items[: _MOST_NAMED - 1], f"{len(items) - _MOST_NAMED + 1} others"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
