"""The commands that follow from an audit."""

import math
from dataclasses import replace

from sumtrace.reporting import commands
from sumtrace.reporting.commands import Command, folder, limit_met, system_flags
from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.types.base import Estimate, Flags
from sumtrace.types.points import PEERS
from sumtrace.verbs.audit.result import Audit

_SWAPPED = 200  # documents


def label_file(audit: Audit) -> str:
    """Name the page's download, so that it replaces no earlier round's."""
    return f"labels-{len(audit.label_files) + 1}.jsonl" if audit.label_files else "labels.jsonl"


def with_labels(audit: Audit) -> str:
    """Return the command that corrects this audit by the page's download."""
    if not (command := _same_summaries(audit, "labelled")):
        return ""
    unverified = command.without("--verify", "--verify-documents")
    return str(unverified.setting("--labels", *audit.label_files, label_file(audit)))


def with_systems(audit: Audit, systems: Flags, suffix: str) -> str:
    """Return the command that audits the corpus's stored summaries, and runs these `systems`."""
    return str(_from_corpus(audit, systems, suffix))


def swap(audit: Audit, name: str) -> str:
    """Return the command that tests the input's order, or exports its inputs to run elsewhere."""
    command = commands.from_corpus("swap", audit).setting("--limit", _SWAPPED)
    if system := _flags(audit, name):
        return str(command.running(system).setting("--out", folder(audit, "swap")))
    stem = "-".join("".join(c if c.isalnum() or c == "." else " " for c in name).split())
    # The inputs are the texts themselves, and nothing else is saved.
    return str(command.without("--no-text").setting("--export", f"swap-{stem}.jsonl"))


def gate(audit: Audit, name: str) -> str:
    """Return a `check` whose limits this run just meets, so that it fails on a worse one."""
    system = audit.systems[name]
    points, errors = system.key_points, system.error_rate
    # Points that come from the other systems would move the limit when those change.
    coverage = _floor(system.coverage) if points and points.origin != PEERS else ""
    kept = {
        kind: _floor(system.kinds[kind])
        for kind, each in system.kind_details.items()
        if kind not in system.dropped and each.documents >= FEWEST_UNITS
    }
    limits: Flags = {
        "--max-errors": (limit_met(0, errors),) if errors and errors.high is not None else (),
        "--min-coverage": (coverage,) if coverage and name in audit.ranking else (),
        "--min-kind": tuple(f"{kind}={least}" for kind, least in kept.items() if least),
    }
    limits = {flag: values for flag, values in limits.items() if values} or {
        "--max-shift": (limit_met(audit.margin, system.shift),),
        "--max-middle-shift": (limit_met(audit.middle_margin, system.middle_shift),),
    }
    return commands.gate(audit, name, limits)


def _floor(share: Estimate | None) -> str:
    """Return the highest round limit that a share is shown to be above, unless that is 0."""
    least = math.floor(100 * share.low) / 100 if share and share.low else 0
    return f"{least:g}" if least else ""


def skipped_rows(audit: Audit) -> str:
    return str(Command(["report", folder(audit)]).setting("--tables", "csv"))


def _same_summaries(audit: Audit, suffix: str) -> Command | None:
    """Audit the saved run, or the corpus if that has no text. The labels then still fit."""
    if audit.keep_text:
        saved = replace(commands.repeated("audit", audit), words=["audit", folder(audit)])
        command = saved.without("--limit", "--balance").setting("--out", folder(audit, suffix))
    elif (systems := _flags(audit, *audit.systems)) is not None:
        command = _from_corpus(audit, systems, suffix)
    else:
        return None
    return command.setting("--labels", *audit.label_files) if audit.label_files else command


def _from_corpus(audit: Audit, systems: Flags, suffix: str) -> Command:
    command = commands.repeated("audit", audit).running(systems)
    baseline = audit.systems.get(audit.baseline)
    if baseline and baseline.usage:  # it was run here, so it is no baseline unless it runs again
        own = _flags(audit, audit.baseline)
        listed = own and "--systems" in own and own["--systems"] == systems.get("--systems")
        if not listed and audit.baseline not in systems.get("--system", ()):
            command = command.without("--baseline")
    if systems and "--balance" not in command.flags:  # the corpus may be large, and calls cost
        command = command.setting("--limit", audit.documents)
    return command.setting("--out", folder(audit, suffix))


def _flags(audit: Audit, *names: str) -> Flags | None:
    usages = (audit.systems[name].usage for name in names)
    return system_flags(*(usage.flags for usage in usages if usage))
