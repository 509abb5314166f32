"""Commands to copy, with the run's own paths and flags. Capitals stand in for those it lacks."""

import math
import re
from collections.abc import Iterator, Sequence

from sumtrace.reporting.commands import command, limit_met
from sumtrace.types.points import PEERS
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.page.systems import points_origin
from sumtrace.verbs.audit.result import Audit, SystemAudit
from sumtrace.verbs.audit.settings import Comparison

_NAMED_METHODS = ("accurate", "paper", "bertscore", "bigram")


def label_file(audit: Audit) -> str:
    """Name the page's download, so that it replaces no earlier round's."""
    return f"labels-{len(audit.label_files) + 1}.jsonl" if audit.label_files else "labels.jsonl"


def with_labels(audit: Audit) -> str:
    """Return the command that corrects this audit by the page's download."""
    paths = (*audit.label_files, label_file(audit))
    flags = [word for path in paths for word in ("--labels", path)]
    return _again(audit, "labelled", *flags, *_method(audit))


def with_method(audit: Audit, method: str) -> str:
    return _again(audit, method, "--method", method, *_language(audit))


def once_more(audit: Audit, suffix: str, more_rows: int = 0) -> str:
    """Return the command that audits the corpus again, once the user has changed it."""
    return _from_corpus(audit, suffix, [*_all_systems(audit), *_method(audit)], more_rows)


def with_longer_replies(audit: Audit, system: SystemAudit) -> str:
    """Return the command that runs `system` with a higher token limit."""
    flags = list(_flags(system))
    if not flags or "--systems" in flags:  # the limit is then in the user's code or file
        return ""
    given = flags.index("--max-tokens") if "--max-tokens" in flags else None
    limit = max(4 * system.words, 1000 if given is None else 2 * int(flags[given + 1]))
    if given is not None:
        del flags[given : given + 2]
    return _from_corpus(
        audit, "longer", [*flags, "--max-tokens", str(round(limit)), *_method(audit)]
    )


def with_balanced(audit: Audit, name: str) -> str:
    """Return the command that audits a system beside its `balanced/` form, if it can be run."""
    usage = audit.systems[name].usage
    flags = usage and usage.balanced_flags(name)
    return _from_corpus(audit, "balanced", [*flags, *_method(audit)]) if flags else ""


def with_system(audit: Audit, name: str, spec: str) -> str:
    """Return the command that audits a system beside `spec`."""
    return _from_corpus(
        audit, spec, [*_flags(audit.systems[name]), "--system", spec, *_method(audit)]
    )


def swap(audit: Audit, name: str) -> str:
    """Return the command that tests the input's order, or exports its inputs to run elsewhere."""
    flags = _flags(audit.systems[name])
    ending = [*flags, "--out", f"{_run(audit)}-swap"]
    if not flags:
        ending = ["--export", f"swap-{re.sub(r'[^A-Za-z0-9.]+', '-', name).strip('-')}.jsonl"]
    return command("swap", *_corpus(audit), *_language(audit), "--limit", "200", *ending)


def gate(audit: Audit, name: str) -> str:
    """Return a `check` whose limits this run just meets, so that it fails on a worse one."""
    system = audit.systems[name]
    limits = {
        "--max-shift": limit_met(audit.margin, system.shift),
        "--max-middle-shift": limit_met(audit.middle_margin, system.middle_shift),
    }
    if system.coverage and system.coverage.low and name in audit.ranking:
        limits["--min-coverage"] = f"{math.floor(100 * system.coverage.low) / 100:g}"
    flags = [word for pair in limits.items() for word in pair]
    return command("check", _run(audit), "--system", name, *flags)


def skipped_rows(audit: Audit) -> str:
    return command("report", _run(audit), "--tables", "csv")


def _again(audit: Audit, suffix: str, *flags: str) -> str:
    """Audit the same summaries: from the saved run, unless that has no text."""
    if audit.keep_text is False:
        return _from_corpus(audit, suffix, [*_all_systems(audit), *flags])
    return command("audit", _run(audit), *flags, "--out", f"{_run(audit)}-{suffix}")


def _from_corpus(audit: Audit, suffix: str, flags: Sequence[str], more_rows: int = 0) -> str:
    """Audit the corpus again, with this audit's comparison."""
    settings = [*flags, *_comparison(audit, flags)]
    if {"--system", "--systems"} & set(flags):  # the corpus may be far larger, and calls cost money
        settings += ["--limit", str(audit.documents + more_rows)]
    return command("audit", *_corpus(audit), *settings, "--out", f"{_run(audit)}-{suffix}")


def _comparison(audit: Audit, flags: Sequence[str]) -> Iterator[str]:
    """A system that was run here is no baseline unless `flags` run it again."""
    baseline = audit.systems.get(audit.baseline)
    if baseline and set(_flags(baseline)) <= set(flags):
        yield from ("--baseline", audit.baseline)
    for name in ("margin", "middle_margin"):
        if getattr(audit, name) != getattr(Comparison, name):
            yield from (f"--{name.replace('_', '-')}", f"{getattr(audit, name):g}")
    origin = points_origin(audit)
    default = REFERENCE if audit.reference else PEERS
    if origin not in (None, "key_points", "must_cover", default):
        yield from ("--key-points", str(origin))


def _all_systems(audit: Audit) -> list[str]:
    """Return the flags of every system that was run, with each flag and value once."""
    every = (_flags(system) for system in audit.systems.values())
    pairs = dict.fromkeys(
        pair for each in every for pair in zip(each[::2], each[1::2], strict=True)
    )
    return [word for pair in pairs for word in pair]


def _flags(system: SystemAudit) -> Sequence[str]:
    return system.usage.flags if system.usage else ()


def _corpus(audit: Audit) -> list[str]:
    private = ["--no-text"] * (audit.keep_text is False)
    return [audit.corpus_path or "CORPUS", *audit.reading_flags, *private]


def _method(audit: Audit) -> list[str]:
    method = audit.signature.method
    return [*(["--method", method] if method in _NAMED_METHODS else []), *_language(audit)]


def _language(audit: Audit) -> list[str]:
    return [] if audit.signature.language == "en" else ["--language", audit.signature.language]


def _run(audit: Audit) -> str:
    return (audit.out or "RUN").rstrip("/\\")
