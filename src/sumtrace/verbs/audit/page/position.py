"""The section on position: where each system draws from, and whether that is why it loses."""

from sumtrace.reporting.advice import Step
from sumtrace.reporting.browsing import LABELLING, address
from sumtrace.reporting.charts import Curve
from sumtrace.reporting.outline import Finding, Remark, Section
from sumtrace.reporting.parts import certainty, counted
from sumtrace.reporting.tables import POINTS, SIGNED_PERCENT, Label, Mood
from sumtrace.stats.decisions import ALPHA, FEWEST_UNITS
from sumtrace.types.points import Third
from sumtrace.verbs.audit.page import figures
from sumtrace.verbs.audit.page.systems import profiles, ranked, verdict_address
from sumtrace.verbs.audit.result import EVEN, Audit, SystemAudit, baseline_words

# {} is what the system is compared with.
_BADGES: dict[str, tuple[str, Mood]] = {
    "earlier": ("Draws from earlier than {}", "bad"),
    "later": ("Draws from later than {}", "bad"),
    "skips_middle": ("Draws less from the middle than {}", "bad"),
    "favours_middle": ("Draws more from the middle than {}", "bad"),
    "equivalent": ("Draws from the same places as {}", "good"),
    "inconclusive": ("Not shown to draw from other places than {}", "unsure"),
}


def lossy_third(system: SystemAudit) -> Third | None:
    """Return the third of the source where a system is shown to lose most key points."""
    details = system.key_points
    if details is None or details.weakest_third:
        return details.weakest_third if details else None
    trend = details.trend
    if trend and (trend.p or 1) < ALPHA and details.documents >= FEWEST_UNITS:
        return "last" if trend.value < 0 else "first"
    return None


def cause(name: str, system: SystemAudit) -> Label:
    """Answer in a few words whether position is why a system misses key points."""
    details, third = system.key_points, lossy_third(system)
    if details is None:
        return Label("")
    if third is None:
        few = details.documents < FEWEST_UNITS
        return Label("Too few documents to tell" if few else "No sign of it", "#where", "neutral")
    if details.position_within_kinds is False:
        return Label("Not shown: it may be the kind of fact", "#where", "neutral")
    return Label(f"Maybe: loses the {third} third", address(name, f"missed-{third}"), "bad")


def section(audit: Audit) -> Section:
    losses, other = figures.losses(audit), _compared_with(audit.baseline)
    lede = (
        "Position is where in its source a summary's sentences come from. A system's shift is how "
        f"much later (+) or earlier (-) it draws than {other}, as a share of the source's length. "
        "A shift is no fault if what matters lies there."
    )
    findings = [_finding(audit, name, system) for name, system in ranked(audit).items()]
    return Section(
        "where",
        "Where each system draws from",
        [losses or figures.density(audit)],
        lede=lede,
        findings=findings,
        sketch_key=other,
        step=_labelling(audit),
        in_menu="Position",
    )


def _compared_with(baseline: str) -> str:
    return "an even summary" if baseline == EVEN else baseline_words(baseline)


def _finding(audit: Audit, name: str, system: SystemAudit) -> Finding:
    other = profiles(audit).get(system.baseline)
    sketch = Curve(system.density.values), Curve(other.density.values) if other else figures.FLAT
    sample = counted(system.paired, "document")
    sure = certainty(system.shift, SIGNED_PERCENT, "The shift", sample)
    if system.verdict.endswith("middle"):
        sure = certainty(system.middle_shift, POINTS, "The shift in the middle third", sample)
    badge, mood = _BADGES[system.verdict]
    remarks = [Remark("How sure", sure, verdict_address(name, system))]
    if system.baseline == name:
        badge, mood, remarks = "The baseline for position", "neutral", []
    if system.key_points:
        remarks.append(Remark("Key points", system.key_points.explanation))
        mood = "neutral" if mood == "bad" and not lossy_third(system) else mood  # it costs nothing
    badge = badge.format(_compared_with(system.baseline))
    return Finding(name, badge, mood, system.finding, remarks=remarks, sketch=sketch)


def _labelling(audit: Audit) -> Step:
    """Offer labels once, where they are what would settle a position."""
    if not (audit.label_plan and any(each.labels_needed for each in audit.systems.values())):
        return Step()
    if not audit.keep_text:
        return Step("Labels may settle it. They need the text, so audit without `--no-text`.")
    return Step(audit.label_plan.text, link=LABELLING)
