"""The systems of an audit, in the order and with the counts that its page gives them."""

from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.result import Audit, Profile, SystemAudit


def ranked(audit: Audit) -> dict[str, SystemAudit]:
    """Return the systems, best first if they are ranked."""
    names = dict.fromkeys([*audit.ranking, *audit.systems])
    return {name: audit.systems[name] for name in names if name in audit.systems}


def profiles(audit: Audit) -> dict[str, Profile]:
    """Return the reference, if there is one, and then the systems in the order given."""
    return ({REFERENCE: audit.reference} if audit.reference else {}) | audit.systems


def points_origin(audit: Audit) -> str | None:
    """Return where the key points came from, or None if there are none."""
    return next(
        (each.key_points.origin for each in audit.systems.values() if each.key_points), None
    )


def sentence_count(profile: Profile) -> int | None:
    """Return how many sentences were checked for a source, if the run's figures tell."""
    rate = profile.unsupported_rate
    return round(profile.unsupported / rate.value) if profile.unsupported and rate else None
