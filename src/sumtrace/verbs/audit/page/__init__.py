"""An audit's page: the first screen, with the explorer and the details below it."""

from dataclasses import replace

from sumtrace.reporting.outline import Page, Part, Section
from sumtrace.reporting.parts import about
from sumtrace.verbs.audit.page import cards, figures, first_screen, lost, position, tables
from sumtrace.verbs.audit.page.examples import Examples
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.quality.page import quality_section


def audit_page(audit: Audit) -> Page:
    """Return the decision first, and fold the statistics away below it."""
    examples = Examples(audit)
    placed = position.section(audit)
    density = [figures.density(audit)] if figures.losses(audit) else []
    coverage: list[Part] = [lost.coverage(audit), lost.losses(audit), lost.must_cover(audit)]
    where: list[Part] = [figures.thirds(audit), tables.positions(audit)]
    shifts: list[Part] = [figures.shifts(audit), tables.shifts(audit), tables.pooled(audit)]
    several: list[Part] = [
        figures.local_density(audit),
        tables.several_sources(audit),
        tables.by_sources(audit),
    ]
    groups: list[Part] = [*figures.breakdowns(audit, examples), tables.breakdowns(audit, examples)]
    details = [
        Section("decision", "Each pair of systems", [tables.matches(audit)]),
        Section("errors", "Errors", [tables.errors(audit)]),
        Section("coverage", "Key points and kinds of fact", [*coverage, lost.by_kind(audit)]),
        Section("position", "Position", [*density, *where]),
        Section("shift", "Shift, and its tests", shifts),
        Section("support", "Length and support", [tables.summaries(audit)]),
        Section("speakers", "Speakers and sections", [lost.shares(audit)]),
        Section("sources", "Several sources", several),
        *([quality_section(audit.quality)] if audit.quality else []),
        Section("breakdowns", "Breakdowns", groups),
        _about(audit),
    ]
    return Page(
        kind="Audit",
        caveats=first_screen.caveats(audit),
        warnings=first_screen.warnings(audit),
        headline=first_screen.answer(audit, placed.findings),
        lede=first_screen.lede(audit),
        overview=[first_screen.ranking(audit)],
        asides=first_screen.removals(audit),
        findings=cards.cards(audit),
        findings_note=cards.note(audit),
        sections=[placed],
        details=[replace(section, folded=True) for section in details],
        browsing=examples,
        withheld=not audit.keep_text,
    )


def _about(audit: Audit) -> Section:
    settings = dict(audit.signature) | {
        "corpus": audit.corpus,
        "baseline": audit.baseline,
        "margin": audit.margin,
        "middle margin": audit.middle_margin,
        "labelled by": audit.labelled_by,
    }
    skipped = audit.skipped
    if audit.quality:
        settings |= {f"quality: {key}": value for key, value in audit.quality.signature.items()}
        skipped += audit.quality.skipped
    return about(settings.items(), skipped, {name: s.usage for name, s in audit.systems.items()})
