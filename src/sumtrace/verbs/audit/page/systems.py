"""The systems of an audit, in the order and with the words that its page gives them."""

from sumtrace.coverage.kinds.facts import plural
from sumtrace.reporting.browsing import address
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.result import Audit, Profile, SystemAudit


def ranked(audit: Audit) -> dict[str, SystemAudit]:
    """Return the systems by coverage, but the winner first and those to be dropped last."""
    dropped = {name for name, advice in audit.advice.items() if advice.action == "drop"}
    names = sorted(
        [*audit.ranking, *audit.systems], key=lambda n: (n != audit.winner, n in dropped)
    )
    return {name: audit.systems[name] for name in names if name in audit.systems}


def profiles(audit: Audit) -> dict[str, Profile]:
    """Return the reference, if there is one, and then the systems in the order given."""
    return ({REFERENCE: audit.reference} if audit.reference else {}) | audit.systems


def points_origin(audit: Audit) -> str | None:
    """Return where the key points came from, or None if there are none."""
    return next(
        (each.key_points.origin for each in audit.systems.values() if each.key_points), None
    )


def kinds(audit: Audit) -> dict[str, str]:
    """Return the kinds of fact that the sources have, each with its name for several facts."""
    return {kind: plural(kind) for each in audit.systems.values() for kind in each.kinds}


def verdict_address(name: str, system: SystemAudit) -> str:
    """Return the link to the summaries that show a system's verdict on position best."""
    if system.verdict.endswith("middle"):
        return address(name, "no-middle" if system.verdict == "skips_middle" else "from-middle")
    return address(name, sort=system.verdict if system.verdict in ("earlier", "later") else "shift")
