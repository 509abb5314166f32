"""Whether two runs can be compared."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from sumtrace.errors import InputError
from sumtrace.types.points import PEERS
from sumtrace.verbs.audit.result import Audit, SystemAudit
from sumtrace.verbs.swap.result import Swap

_HARMLESS = {"version", "seed"}  # whatever else a release changes is in the other fields


def refuse_if_unlike(
    now: Audit | Swap, then: Audit | Swap, pairs: Mapping[str, str], folder: Path | None
) -> None:
    """Raise InputError unless both runs measured the same documents in the same way.

    `pairs` has each system's name in the earlier run, and `folder` is where that run is saved.
    """
    ours, theirs = _conditions(now), _conditions(then)
    if isinstance(now, Audit) and isinstance(then, Audit):
        for new, old in pairs.items():
            for conditions, system in ((ours, now.systems[new]), (theirs, then.systems[old])):
                conditions[f"{new}'s correction"] = "on" if system.corrected else "off"
                if now.baseline == then.baseline:
                    conditions[f"{new}'s baseline"] = system.baseline
    shared = ["kind"] if ours["kind"] != theirs["kind"] else ours
    unlike = [key for key in shared if ours[key] != theirs[key]]
    if not unlike:
        return
    advice = "Make both with the same documents and settings."
    if isinstance(then, Audit) and set(unlike) & dict(now.signature).keys():
        run = shlex.quote(str(folder)) if folder else "RUN"
        flags = f" --method {shlex.quote(now.signature.method)}" * (now.signature.method != "fast")
        advice = (
            f"To measure the earlier run's texts as this one's were, run `sumtrace audit {run}"
            f"{flags} --out NEW` with this run's settings, and check against NEW."
        )
    differences = "; ".join(f"{key} ({theirs[key]}, now {ours[key]})" for key in unlike)
    raise InputError(f"These runs cannot be compared, as they differ in {differences}. {advice}")


def unlike_points(now: SystemAudit, then: SystemAudit) -> str | None:
    """Say why a system's coverage in one run says nothing of that in the other, if so."""
    ours, theirs = now.key_points, then.key_points
    if not ours or not theirs:
        return f"{'the earlier' if ours else 'this'} run has no key points for it"
    if PEERS in (ours.origin, theirs.origin):
        return "its key points depend on the other systems. Each kind of fact is compared instead"
    if ours.digest != theirs.digest:
        return "the key points, or the model that scores them, are not the earlier run's"
    if bool(ours.verified) != bool(theirs.verified):
        return "only one run's coverage is corrected by --verify"
    return None


def _conditions(result: Audit | Swap) -> dict[str, object]:
    conditions: dict[str, object] = {"kind": type(result).__name__.lower(), "corpus": result.corpus}
    conditions |= {key: value for key, value in result.signature if key not in _HARMLESS}
    conditions["weighting"] = result.signature.weighting or "by words"
    if isinstance(result, Swap):
        return conditions | {"slots": result.design.slots, "pieces": result.design.pieces}
    return conditions | {"baseline": result.baseline}
