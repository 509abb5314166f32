"""An audit's answer, and its figures."""

from collections.abc import Callable, Mapping

from sumtrace.reporting.charts import Curve, Curves, Intervals, Tone
from sumtrace.reporting.outline import Figure, Finding, Mood, Page, Part, Section
from sumtrace.reporting.parts import about, certainty, counted, headline, remedy
from sumtrace.reporting.tables import PERCENT, SIGNED, Number
from sumtrace.types.base import Estimate
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit import tables
from sumtrace.verbs.audit.result import (
    BINS,
    EVEN,
    Audit,
    Density,
    Profile,
    SystemAudit,
    baseline_words,
)
from sumtrace.verbs.quality.page import quality_section

_VERDICTS: dict[str, tuple[str, Mood]] = {
    "earlier": ("← Earlier", "bad"),
    "later": ("Later →", "bad"),
    "skips_middle": ("Skips the middle", "bad"),
    "favours_middle": ("Favours the middle", "bad"),
    "equivalent": ("✓ Equivalent", "good"),
    "inconclusive": ("Inconclusive", "unsure"),
}
_GLOSSES = {REFERENCE: ", the summaries that set the standard", EVEN: ", which is 0.5"}
_FLAT = Curve((1.0,) * BINS, "muted")
_THIRDS = ("First third", "Middle third", "Last third")


def audit_page(audit: Audit) -> Page:
    profiles: dict[str, Profile] = {REFERENCE: audit.reference} if audit.reference else {}
    profiles |= audit.systems
    other = baseline_words(audit.baseline)
    findings = [_finding(name, system, profiles) for name, system in audit.systems.items()]
    where: list[Part] = [
        _density(audit, profiles),
        _thirds(audit, profiles),
        tables.positions(audit, profiles),
    ]
    shifts: list[Part] = [
        _shifts(audit),
        tables.shifts(audit),
        tables.summaries(profiles),
        tables.pooled(audit),
    ]
    several: list[Part] = [
        _local(audit, profiles),
        tables.several_sources(profiles),
        tables.by_sources(audit),
    ]
    groups = [_breakdown(audit, by, number) for number, by in enumerate(audit.breakdowns, 1)]
    claims = [f"draw{{s}} from {p} {other}" for p in ("other places than", "the same places as")]
    if audit.baseline == EVEN:
        claims = ["favour{s} part of the source", "cover{s} the source evenly"]
    return Page(
        kind="Position audit",
        headline=headline(findings, *claims),
        lede=(
            f"Each summary sentence of {counted(audit.documents, 'document')} was traced to the "
            "source sentences that it came from. Position runs from 0, the start of a source, to "
            f"1, its end. A shift is a system's mean position minus that of {other}"
            f"{_GLOSSES.get(audit.baseline, '')}."
        ),
        findings=findings,
        sketch_key=other,
        warnings=(*audit.warnings, *(audit.quality.warnings if audit.quality else ())),
        sections=[
            Section("position", "Position", where),
            Section("shift", "Shift", shifts),
            Section("sources", "Several sources", several),
        ],
        details=[
            Section("coverage", "Coverage", [tables.must_cover(profiles), tables.shares(profiles)]),
            *([quality_section(audit.quality)] if audit.quality else []),
            Section("breakdowns", "Breakdowns", [*groups, tables.breakdowns(audit)]),
            _about(audit),
        ],
    )


def _about(audit: Audit) -> Section:
    settings = dict(audit.signature) | {
        "corpus": audit.corpus,
        "baseline": audit.baseline,
        "margin": audit.margin,
        "middle margin": audit.middle_margin,
    }
    skipped = audit.skipped
    if audit.quality:
        settings |= {f"quality: {key}": value for key, value in audit.quality.signature.items()}
        skipped += audit.quality.skipped
    return about(settings.items(), skipped, {name: s.usage for name, s in audit.systems.items()})


def _finding(name: str, system: SystemAudit, profiles: Mapping[str, Profile]) -> Finding:
    other = profiles.get(system.baseline)
    sketch = Curve(system.density.values), Curve(other.density.values) if other else _FLAT
    if system.baseline == name:
        return Finding(name, "Baseline", "neutral", system.explanation, sketch=sketch)
    label, mood = _VERDICTS[system.verdict]
    sample = counted(system.paired, "document")
    sure = certainty(system.shift, "The shift", sample)
    if system.verdict.endswith("middle"):
        sure = certainty(system.middle_shift, "The shift in the middle third's share", sample)
    if system.unsupported and system.unsupported_rate:
        sure += f" No source was found for {system.unsupported_rate.value:.1%} of its sentences."
    step = remedy(system.usage) or _next_step(system, mood)
    return Finding(name, label, mood, system.explanation, sure, step, sketch)


def _next_step(system: SystemAudit, mood: Mood) -> str:
    if system.documents_needed:
        return f"Add about {counted(system.documents_needed - system.paired, 'document')}."
    if mood == "good":
        return "Keep it so with `sumtrace check` in CI."
    if system.baseline == EVEN:
        return "Add references to compare with, or run `sumtrace swap`."
    return "Run `sumtrace swap` to test whether the order of the input is the cause."


def _curve(density: Density, tone: Tone = "main") -> Curve:
    return Curve(density.values, tone, (density.low, density.high))


def _densities(
    audit: Audit,
    profiles: Mapping[str, Profile],
    density: Callable[[Profile], Density | None],
) -> list[Curves]:
    panels = []
    for name, profile in (audit.systems or profiles).items():
        baseline = audit.systems[name].baseline if name in audit.systems else EVEN
        other = density(profiles[baseline]) if baseline in profiles else None
        if own := density(profile):
            panels.append(Curves(name, [_curve(own), _curve(other, "muted") if other else _FLAT]))
    return panels


def _density(audit: Audit, profiles: Mapping[str, Profile]) -> Figure:
    several = any(profile.several_sources for profile in profiles.values())
    return Figure(
        "density",
        "Where in the source the summaries come from",
        _densities(audit, profiles, lambda profile: profile.density),
        "At 1×, a stretch of the source gets its even share of the summary. Shaded bands are 95% "
        "intervals." + " This is global position: a row's sources are laid end to end." * several,
        {"main": "the system", "muted": baseline_words(audit.baseline if audit.systems else EVEN)},
    )


def _local_density(profile: Profile) -> Density | None:
    return profile.several_sources.local_density if profile.several_sources else None


def _local(audit: Audit, profiles: Mapping[str, Profile]) -> Figure:
    return Figure(
        "local-density",
        "Local position: where inside each source",
        _densities(audit, profiles, _local_density),
        "For the rows with several sources. A peak at the start here, with a flat global position "
        "above, means that a system reads the opening of every source.",
        {"main": "the system", "muted": baseline_words(audit.baseline if audit.systems else EVEN)},
    )


def _thirds(audit: Audit, profiles: Mapping[str, Profile]) -> Figure:
    panels = [
        Intervals(
            title,
            [(name, Number.of(p.third_estimates[third], PERCENT)) for name, p in profiles.items()],
            muted=audit.baseline,
        )
        for third, title in enumerate(_THIRDS)
    ]
    note = "An even summary takes 33% from each. The thin lines are 95% intervals."
    return Figure("thirds", "How much comes from each third", panels, note)


def _shifts(audit: Audit) -> Figure:
    def panel(title: str, margin: float, of: Callable[[SystemAudit], Estimate | None]) -> Intervals:
        compared = ((name, s) for name, s in audit.systems.items() if s.baseline != name)
        return Intervals(
            title, [(n, Number.of(of(s), SIGNED)) for n, s in compared if of(s)], margin
        )

    panels = [
        panel("Shift", audit.margin, lambda s: s.shift),
        panel("Shift at equal length", audit.margin, lambda s: s.length_matched_shift),
        panel("Shift in the middle third's share", audit.middle_margin, lambda s: s.middle_shift),
    ]
    return Figure(
        "shifts",
        f"How far each system is from {baseline_words(audit.baseline)}",
        [each for each in panels if each.rows],
        "A shift below zero is earlier in the source. A longer summary reaches further in, so “at "
        "equal length” cuts the longer of the two. Equal means can hide a gap in the middle, "
        f"which is tested too. A shift within the margin (±{audit.margin:g}, and "
        f"±{audit.middle_margin:g} for the middle third) is too small to matter.",
        {"main": "95% interval", "band": "margin"},
    )


def _breakdown(audit: Audit, by: str, number: int) -> Figure:
    panels = [
        Intervals(
            name,
            [
                (group.label, Number.of(cell.shift, SIGNED))
                for group in audit.breakdowns[by]
                if (cell := group.systems.get(name)) and cell.shift
            ],
            audit.margin,
        )
        for name in audit.systems
    ]
    return Figure(
        f"breakdown-{number}",  # a column's name is no safe name for a file
        f"Shift by {by}",
        [each for each in panels if each.rows] if len(audit.breakdowns[by]) > 1 else [],
        "The intervals are not adjusted for the number of groups, so one outlier is only a hint.",
        {"main": "95% interval", "band": "margin"},
    )
