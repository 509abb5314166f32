"""An audit's answer, for someone who knows no statistics."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from textwrap import shorten

from sumtrace.reporting.browsing import address
from sumtrace.reporting.charts import Curve
from sumtrace.reporting.outline import Finding, Notice
from sumtrace.reporting.parts import certainty, counted, headline
from sumtrace.reporting.tables import (
    COUNT,
    PERCENT,
    POINTS,
    SIGNED_PERCENT,
    Label,
    Mood,
    Number,
    Row,
    Table,
)
from sumtrace.stats.losses import MOST_SKIPPED
from sumtrace.types.points import PEERS
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.page.advice import next_step, verdict_address
from sumtrace.verbs.audit.page.figures import FLAT
from sumtrace.verbs.audit.page.systems import (
    points_origin,
    profiles,
    ranked,
    sentence_count,
)
from sumtrace.verbs.audit.result import EVEN, Audit, SystemAudit, baseline_words

_VERDICTS: dict[str, tuple[str, Mood]] = {
    "earlier": ("Earlier", "bad"),
    "later": ("Later", "bad"),
    "skips_middle": ("Skips the middle", "bad"),
    "favours_middle": ("Favours the middle", "bad"),
    "equivalent": ("Equivalent", "good"),
    "inconclusive": ("Inconclusive", "unsure"),
}
_ORIGINS = {
    "key_points": "your own",
    "must_cover": "your required passages",
    REFERENCE: "the statements of the references",
    PEERS: "what any of the systems says, so they cannot show what all of them miss",
}


def caveats(audit: Audit) -> list[Notice]:
    """Return what undermines a verdict. One that holds for several systems is said once."""
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name in ranked(audit):
        for caveat in audit.systems[name].caveats:
            found[caveat.kind, caveat.text].append(name)
    whole_rows = Counter(
        reason for _, reason in {(s.id, s.reason) for s in audit.skipped if not s.system}
    )
    listed = [
        Notice(
            f"Skipped in {count:,} of {counted(audit.documents, 'row')}: {reason}.",
            link="#table-skipped",
        )
        for reason, count in sorted(whole_rows.items())
        if count > MOST_SKIPPED * audit.documents
    ]
    for (kind, text), names in found.items():
        linked = kind in ("cut", "skipped", "unsupported")
        whose = "" if kind == "uncalibrated" else ", ".join(names)
        listed.append(Notice(text, whose, address(names[0], kind) if linked else ""))
    return [*listed, *_removals(audit)]


def _removals(audit: Audit) -> list[Notice]:
    """Say what was taken out of the sources, and out of the summaries, with an example of each."""
    notices = []
    for texts, of_sources in (("sources", True), ("summaries", False)):
        own = [each for each in audit.removed if (each.system is None) == of_sources]
        parts = []
        for kind in dict.fromkeys(each.kind for each in own):
            count = sum(each.count for each in own if each.kind == kind)
            example = next(
                (text for each in own if each.kind == kind for text in each.examples), ""
            )
            quoted = f", such as “{shorten(example, 70, placeholder='…')}”" * bool(example)
            parts.append(f"{kind} ({count:,}{quoted})")
        if parts:
            notices.append(Notice(f"Set aside from the {texts}: {'; '.join(parts)}."))
    return notices


def warnings(audit: Audit) -> list[str]:
    """Return the run's warnings, but for those that only repeat a system's caveats."""

    def repeats(warning: str) -> bool:
        return any(
            warning.startswith(f"{name}: ") and any(each.text in warning for each in system.caveats)
            for name, system in audit.systems.items()
        )

    every = (*audit.warnings, *(audit.quality.warnings if audit.quality else ()))
    return [warning for warning in every if not repeats(warning)]


def answer(audit: Audit, findings: Sequence[Finding]) -> str:
    """Return the recommendation, or what position alone shows if there are no key points."""
    if audit.recommendation and points_origin(audit):
        return audit.recommendation
    if audit.baseline == EVEN:
        return headline(findings, "favour{s} part of the source", "cover{s} the source evenly")
    other = baseline_words(audit.baseline)
    claims = [f"draw{{s}} from {p} {other}" for p in ("other places than", "the same places as")]
    return headline(findings, *claims)


def lede(audit: Audit) -> str:
    words = f"The summaries of {counted(audit.documents, 'document')} were traced to their sources."
    if origin := points_origin(audit):
        told = _ORIGINS.get(origin, f"what {origin} says of each piece of a source, read alone")
        return f"{words} The key points are {told}."
    return f"{words} {audit.recommendation or ''}".strip()


def ranking(audit: Audit) -> Table:
    """Return the systems side by side, best first."""
    rows = tuple(_ranking_row(audit, name, system) for name, system in ranked(audit).items())
    other = "an even summary" if audit.baseline == EVEN else baseline_words(audit.baseline)
    notes = [
        "A longer summary covers more, so weigh coverage against words."
        * any(row["key points covered"] for row in rows),
        "A sentence with no source or a weak match may be invented, or a loose paraphrase."
        * any(row["sentences with no source"] for row in rows),
        f"The shift is how much later (+) or earlier (-) in the source a system reads than "
        f"{other}, as a share of its length. Ranges are 95% intervals.",
    ]
    return Table("ranking", "The systems side by side", rows, " ".join(filter(None, notes)))


def _ranking_row(audit: Audit, name: str, system: SystemAudit) -> Row:
    label, mood = _verdict(name, system)
    rank = str(audit.ranking.index(name) + 1) if name in audit.ranking else ""
    if system.key_points and system.key_points.tied:
        rank = "tied"
    checked = sentence_count(system)
    covered = Number.of(system.coverage, PERCENT, address(name, "missed"))
    unsupported = Number.of(system.unsupported_rate, PERCENT, address(name, "unsupported"))
    shift = Number.of(None if system.baseline == name else system.shift, SIGNED_PERCENT)
    every = {each.summaries for each in audit.systems.values()} == {audit.documents}
    doubts = any(each.weak for each in audit.systems.values())
    given = system.summaries
    return {
        "rank": rank if len(audit.systems) > 1 else "",
        "system": name,
        "documents": Number(None if every else given, COUNT, link=address(name)),
        "skipped": Number(given - system.documents or None, COUNT, link=address(name, "skipped")),
        "key points covered": replace(covered, gloss=_range(covered), bar=True),
        "words": Number(system.words, ".0f"),
        "sentences with no source": replace(
            unsupported, gloss=f"{system.unsupported:,} of {checked:,}" if checked else ""
        ),
        "weak matches": Number(system.weak if doubts else None, COUNT, link=address(name, "weak")),
        "details not in the source": Number(
            system.unmatched, COUNT, link=address(name, "unmatched")
        ),
        "position": Label(label, verdict_address(name, system), mood),
        "shift": replace(shift, link=verdict_address(name, system), gloss=_range(shift)),
    }


def _range(number: Number) -> str:
    low, high = (Number(end, number.form).text for end in number.ends or (None, None))
    return f"{low} to {high}" if low else ""


def _verdict(name: str, system: SystemAudit) -> tuple[str, Mood]:
    return ("Baseline", "neutral") if system.baseline == name else _VERDICTS[system.verdict]


def findings(audit: Audit, sketched: bool) -> list[Finding]:
    """Return each system's verdict in words, with its next step."""
    return [_finding(audit, name, system, sketched) for name, system in ranked(audit).items()]


def _finding(audit: Audit, name: str, system: SystemAudit, sketched: bool) -> Finding:
    other = profiles(audit).get(system.baseline)
    sketch = Curve(system.density.values), Curve(other.density.values) if other else FLAT
    sample = counted(system.paired, "document")
    sure = certainty(system.shift, SIGNED_PERCENT, "The shift", sample)
    if system.verdict.endswith("middle"):
        sure = certainty(system.middle_shift, POINTS, "The shift in the middle third", sample)
    step = next_step(audit, name)
    return Finding(
        name,
        *_verdict(name, system),
        system.finding,
        "" if system.baseline == name else sure,
        step.words,
        sketch if sketched else None,
        step.command,
        step.link,
        system.key_points.explanation if system.key_points else "",
    )
