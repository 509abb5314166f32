"""The systems of an audit, in the order and with the counts that its page gives them."""

from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.caveats import cuts, losses
from sumtrace.verbs.audit.result import Audit, Caveat, Profile, SystemAudit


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


def summary_count(audit: Audit, name: str) -> int:
    """Return how many summaries a system gave or was asked for, usable or not."""
    system = audit.systems[name]
    return system.summaries or system.documents + sum(s.system == name for s in audit.skipped)


def caveats_of(audit: Audit, name: str) -> list[Caveat]:
    """Return a system's caveats. A run of the first format saved none, but its figures tell."""
    system = audit.systems[name]
    if system.summaries is not None:
        return list(system.caveats)
    counted = system.model_copy(update={"summaries": summary_count(audit, name)})
    sourceless = sum(s.system == name and s.reason.startswith("unsupported") for s in audit.skipped)
    return [*cuts(system.usage), *losses(counted, sourceless)]


def sentence_count(profile: Profile) -> int | None:
    """Return how many sentences were checked for a source, if the run's figures tell."""
    rate = profile.unsupported_rate
    return round(profile.unsupported / rate.value) if profile.unsupported and rate else None
