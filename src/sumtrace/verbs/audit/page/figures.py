"""An audit's figures."""

from collections.abc import Callable
from dataclasses import replace

from sumtrace.reporting.browsing import address
from sumtrace.reporting.charts import Curve, Curves, Intervals, LossBars, Tone
from sumtrace.reporting.outline import Chart
from sumtrace.reporting.tables import PERCENT, POINTS, SIGNED_PERCENT, Number
from sumtrace.types.base import Estimate
from sumtrace.types.points import THIRDS
from sumtrace.verbs.audit.page.examples import Examples
from sumtrace.verbs.audit.page.systems import profiles, ranked, verdict_address
from sumtrace.verbs.audit.result import (
    BINS,
    EVEN,
    Audit,
    Density,
    Profile,
    SystemAudit,
    baseline_words,
)

FLAT = Curve((1.0,) * BINS, "muted")


def missed_by_third(name: str, profile: Profile) -> list[Number]:
    """Return the share of key points that a system misses in each third of the source."""
    shares = []
    for third, covered in zip(THIRDS, profile.coverage_thirds or (None,) * 3, strict=True):
        share = Number.of(covered, PERCENT, address(name, f"missed-{third}"))
        if covered:
            low, high = (None if end is None else 1 - end for end in (covered.high, covered.low))
            share = replace(share, value=1 - covered.value, ends=(low, high))
        shares.append(share)
    return shares


def losses(audit: Audit) -> Chart:
    panels = [
        LossBars(name, missed_by_third(name, system)) for name, system in ranked(audit).items()
    ]
    return Chart(
        "losses",
        "What is lost along the source",
        [panel for panel in panels if any(panel.shares)],
        "The share of key points that each system misses, by the third of the source that they "
        "are in. Lower is better. Thin lines show how far each could be off (95% intervals).",
    )


def density(audit: Audit) -> Chart:
    several = any(profile.several_sources for profile in profiles(audit).values())
    return _density_figure(
        audit,
        lambda profile: profile.density,
        "density",
        "Where in the source the summaries come from",
        "At 1×, a stretch of the source gets its even share of the summary, and below that it is "
        "passed over. Shaded bands are 95% intervals."
        + " This is global position: a row's sources are laid end to end."
        * several,
    )


def local_density(audit: Audit) -> Chart:
    return _density_figure(
        audit,
        lambda profile: profile.several_sources.local_density if profile.several_sources else None,
        "local-density",
        "Local position: where inside each source",
        "For the rows with several sources. A peak at the start here, with a flat global position, "
        "means that a system reads the opening of every source.",
    )


def _density_figure(
    audit: Audit, of: Callable[[Profile], Density | None], name: str, title: str, note: str
) -> Chart:
    def curve(density: Density, tone: Tone) -> Curve:
        return Curve(density.values, tone, (density.low, density.high))

    every, panels = profiles(audit), []
    for system, profile in (ranked(audit) or every).items():
        baseline = audit.systems[system].baseline if system in audit.systems else EVEN
        other = of(every[baseline]) if baseline in every else None
        if own := of(profile):
            behind = curve(other, "muted") if other else FLAT
            panels.append(Curves(system, [curve(own, "main"), behind]))
    compared = baseline_words(audit.baseline if audit.systems else EVEN)
    links = {system: verdict_address(system, each) for system, each in audit.systems.items()}
    return Chart(name, title, panels, note, {"main": "the system", "muted": compared}, links=links)


def thirds(audit: Audit) -> Chart:
    panels = [
        Intervals(
            f"{third.title()} third",
            [
                (name, Number.of(each.third_estimates[n], PERCENT, address(name, f"from-{third}")))
                for name, each in profiles(audit).items()
            ],
            muted=audit.baseline,
        )
        for n, third in enumerate(THIRDS)
    ]
    note = "An even summary takes 33% from each. The thin lines are 95% intervals."
    return Chart("thirds", "How much comes from each third", panels, note)


def shifts(audit: Audit) -> Chart:
    def panel(title: str, of: Callable[[SystemAudit], Estimate | None], form: str) -> Intervals:
        rows = [
            (name, Number.of(of(system), form, verdict_address(name, system)))
            for name, system in audit.systems.items()
            if system.baseline != name and of(system)
        ]
        return Intervals(title, rows, audit.middle_margin if form == POINTS else audit.margin)

    panels = [
        panel("Shift", lambda s: s.shift, SIGNED_PERCENT),
        panel("Shift at equal length", lambda s: s.length_matched_shift, SIGNED_PERCENT),
        panel("Shift in the middle third's share", lambda s: s.middle_shift, POINTS),
    ]
    return Chart(
        "shifts",
        f"How far each system is from {baseline_words(audit.baseline)}",
        [each for each in panels if each.rows],
        "A shift below zero is earlier in the source. A longer summary reaches further in, so “at "
        "equal length” estimates the shift without that. Equal means can hide a gap in the middle, "
        f"which is tested too. A shift within the margin (±{100 * audit.margin:g}%, and "
        f"±{100 * audit.middle_margin:g} points for the middle third) is too small to matter.",
        {"main": "95% interval", "band": "margin"},
    )


def breakdowns(audit: Audit, examples: Examples) -> list[Chart]:
    def panel(by: str, name: str) -> Intervals:
        rows = [
            (g.label, Number.of(c.shift, SIGNED_PERCENT, examples.group_address(name, by, g.label)))
            for g in audit.breakdowns[by]
            if (c := g.systems.get(name)) and c.shift
        ]
        return Intervals(name, rows, audit.margin)

    return [
        Chart(
            f"breakdown-{number}",  # a column's name is no safe name for a file
            f"Shift by {by}",
            [each for name in audit.systems if (each := panel(by, name)).rows and len(groups) > 1],
            "No interval is adjusted for the number of groups, so one outlier is only a hint.",
            {"main": "95% interval", "band": "margin"},
        )
        for number, (by, groups) in enumerate(audit.breakdowns.items(), 1)
    ]
