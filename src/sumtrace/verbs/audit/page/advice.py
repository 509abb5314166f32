"""The next step for one system. Whatever undermines its verdict is dealt with first."""

import re
from functools import partial

from sumtrace.reporting.advice import (
    KEEP_IT_SO,
    TRY_BALANCED,
    Step,
    beside_balanced,
    lift_the_limit,
)
from sumtrace.reporting.browsing import LABELLING, address
from sumtrace.reporting.parts import counted
from sumtrace.stats.decisions import ALPHA, FEWEST_UNITS
from sumtrace.types.points import CoverageDetails, Third
from sumtrace.verbs.audit.page import commands
from sumtrace.verbs.audit.page.systems import profiles
from sumtrace.verbs.audit.result import EVEN, Audit, SystemAudit, baseline_words

_UNEQUAL = 1.1  # a ratio of lengths that may explain a shift
_OUT_OF_REACH = 20  # times the documents at hand


def next_step(audit: Audit, name: str) -> Step:
    """Return what to do about the system `name`."""
    system = audit.systems[name]
    if step := _remove_the_doubt(audit, name, system):
        return step
    if third := _lossy_third(system.key_points):
        loss = f"Read what it misses in the {third} third."
        return _remove_the_bias(audit, name, address(name, f"missed-{third}"), loss)
    if system.baseline == name:
        return Step()
    if system.verdict == "equivalent":
        words = KEEP_IT_SO
        if system.key_points and system.key_points.missed:
            words = f"Read what it misses, for which position is not shown to be the cause. {words}"
            return Step(words, commands.gate(audit, name), address(name, "missed"))
        return Step(words, commands.gate(audit, name))
    if system.verdict == "inconclusive":
        return _settle(audit, name, system)
    if not _by_position(system) and (step := _rule_out_length(audit, name, system)):
        return step
    return _remove_the_bias(audit, name, verdict_address(name, system))


def verdict_address(name: str, system: SystemAudit) -> str:
    """Return the link to the summaries that show a system's verdict best."""
    if system.verdict.endswith("middle"):
        return address(name, "no-middle" if system.verdict == "skips_middle" else "from-middle")
    return address(name, sort=system.verdict if system.verdict in ("earlier", "later") else "shift")


def _remove_the_doubt(audit: Audit, name: str, system: SystemAudit) -> Step | None:
    kinds = {caveat.kind for caveat in system.caveats}
    repeat = partial(commands.with_systems, audit)
    if step := lift_the_limit(name, system.usage, repeat, address(name, "cut")):
        return step
    if "skipped" in kinds:
        words = "Find out why its summaries were skipped. This lists them in tables/skipped.csv."
        return Step(words, commands.skipped_rows(audit), address(name, "skipped"))
    if "unsupported" in kinds:
        words = "Read its sentences with no source: they may be invented."
        if (audit.signature.method, audit.signature.language) != ("fast", "en"):
            return Step(words, link=address(name, "unsupported"))
        words += " If they are loose paraphrases, a slower method finds more."
        return Step(words, commands.with_method(audit, "accurate"), address(name, "unsupported"))
    if "uncalibrated" in kinds and system.verdict != "inconclusive":
        return Step("Confirm it with a calibrated method.", commands.with_method(audit, "fast"))
    return None


def _settle(audit: Audit, name: str, system: SystemAudit) -> Step:
    """Advise what the explanation says would settle it."""
    if system.documents_needed and not (system.labelled and system.labels_needed):
        lacking = max(system.documents_needed - system.paired, 1)
        more = counted(lacking, "document")
        if FEWEST_UNITS <= system.paired < system.documents_needed / _OUT_OF_REACH:
            words = f"Short of adding {more}, keep it within what is shown, with this check in CI."
            return Step(words, commands.gate(audit, name))
        paired = "" if system.baseline == EVEN else ", each with its summary and the baseline's"
        return Step(
            f"Add about {more} to its {system.paired:,}{paired}, and audit again.",
            commands.once_more(audit, "more", lacking),
        )
    how_many = "a sample of the documents"
    if system.labels_needed:
        noun = "more document" if system.labelled else "document"
        how_many = f"about {counted(system.labels_needed, noun)}"
    if not audit.keep_text:
        return Step(f"Label {how_many}. That needs their text, so audit again without `--no-text`.")
    words = f"Label {how_many} in the report, and audit again with the labels."
    return Step(words, commands.with_labels(audit), LABELLING if audit.label_sample else "")


def _lossy_third(details: CoverageDetails | None) -> Third | None:
    """Return the third of the source where a system is shown to lose most key points."""
    if details is None or details.weakest_third:
        return details.weakest_third if details else None
    trend = details.trend
    if trend and (trend.p or 1) < ALPHA and details.documents >= FEWEST_UNITS:
        return "last" if trend.value < 0 else "first"
    return None


def _rule_out_length(audit: Audit, name: str, system: SystemAudit) -> Step | None:
    """Advise the baseline's length, where the shift is not shown to hold at equal length."""
    other, matched = profiles(audit).get(system.baseline), system.length_matched_shift
    if system.verdict not in ("earlier", "later") or other is None or system.labelled:
        return None
    alike = 1 / _UNEQUAL < system.words / other.words < _UNEQUAL
    if alike or (matched and matched.value / system.shift.value >= 0.5):
        return None
    words = (
        f"Length may be the cause: it writes {system.words:,.0f} words, against "
        f"{other.words:,.0f} for {baseline_words(system.baseline)}. Ask it for that many, and "
        "audit the new summaries."
    )
    return Step(words, commands.once_more(audit, "same-length"), verdict_address(name, system))


def _remove_the_bias(audit: Audit, name: str, link: str, loss: str = "") -> Step:
    """`loss` says where the system is shown to lose key points, if it is."""
    usage = audit.systems[name].usage
    balanced = beside_balanced(name, usage, partial(commands.with_systems, audit))
    if _by_position(audit.systems[name]):
        words = "It picks by position on purpose. Compare it with a summarizer that does not."
        return Step(words, commands.with_system(audit, name, "debiased"), link)
    if loss and balanced:
        return Step(f"{loss} {TRY_BALANCED} keeps more.", balanced, link)
    words = f"{loss} Test whether the order of the input is the cause".strip()
    words += "." if usage and usage.flags else ": this writes reordered inputs to run it on."
    return Step(words, commands.swap(audit, name), link)


def _by_position(system: SystemAudit) -> bool:
    return bool(system.usage and re.fullmatch(r"(lead|tail)-\d+", system.usage.spec or ""))
