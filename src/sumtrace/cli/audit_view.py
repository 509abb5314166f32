"""An audit, as a terminal shows it."""

from collections.abc import Collection, Mapping
from pathlib import Path

from sumtrace.cli.estimates import interval, p_value, say_report, say_skipped, say_tokens
from sumtrace.cli.output import say, say_table
from sumtrace.cli.quality import say_quality
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.result import Audit, Group, Profile, baseline_words

_SIGNED = "+.3f"


def say_audit(
    audit: Audit, out: Path | None, *, details: bool = False, by: Collection[str] = ()
) -> None:
    profiles: dict[str, Profile] = {REFERENCE: audit.reference} if audit.reference else {}
    profiles |= audit.systems
    _say_findings(audit, profiles)
    _say_checks(audit, profiles)
    _say_several_sources(profiles)
    _say_must_cover(profiles)
    for name, groups in audit.breakdowns.items():
        if details or name in by:
            _say_breakdown(name, groups)
    if details:
        _say_shares(profiles)
        _say_pooled(audit)
    if audit.quality:
        say_quality(audit.quality)
    say_tokens({name: system.usage for name, system in audit.systems.items()})
    say_skipped(audit.skipped)
    say(f"Signature: {audit.signature}")
    say_report(out)


def _table(header: list[str], rows: list[list[str]]) -> None:
    if rows:
        say_table(header, rows)
        say()


def _say_findings(audit: Audit, profiles: Mapping[str, Profile]) -> None:
    other = baseline_words(audit.baseline)
    say(f"{audit.documents:,} documents. Position runs from 0 (the source's start) to 1 (its end).")
    say(f"Shift is against {other}, with its 95% interval: above 0 is later.\n")
    rows = []
    for name, profile in profiles.items():
        system = audit.systems.get(name)
        rows.append(
            [
                name,
                f"{profile.position.value:.3f}",
                interval(system.shift if system else None, _SIGNED),
                " ".join(f"{share:4.0%}" for share in profile.thirds),
                system.verdict.replace("_", " ") if system and name != audit.baseline else "",
            ]
        )
    _table(["system", "position", "shift", "start mid  end", "verdict"], rows)
    for name, system in audit.systems.items():
        say(f"{name}: {system.explanation}")
    say()


def _say_checks(audit: Audit, profiles: Mapping[str, Profile]) -> None:
    rows = []
    for name, profile in profiles.items():
        system, rate = audit.systems.get(name), profile.unsupported_rate
        matched = system and system.length_matched_shift
        rows.append(
            [
                name,
                f"{profile.documents:,}",
                f"{profile.words:.0f}",
                f"{system.raw_shift.value:{_SIGNED}}" if system else "",
                f"{matched.value:{_SIGNED}}" if matched else "",
                f"{rate.value:.1%}" if rate else "",
            ]
        )
    _table(["system", "documents", "words", "raw shift", "at equal length", "no source"], rows)


def _say_several_sources(profiles: Mapping[str, Profile]) -> None:
    rows = [
        [name, interval(each.local_position), f"{each.entropy.value:.2f}", interval(each.jaccard)]
        for name, profile in profiles.items()
        if (each := profile.several_sources)
    ]
    _table(["system", "position inside a source", "entropy, bits", "same sources (Jaccard)"], rows)


def _say_must_cover(profiles: Mapping[str, Profile]) -> None:
    rows = [
        [name, interval(each.missed, ".0%"), *(interval(t, ".0%") for t in each.missed_by_third)]
        for name, profile in profiles.items()
        if (each := profile.must_cover)
    ]
    _table(["system", "required passages missed", "at the start", "middle", "end"], rows)


def _say_breakdown(by: str, groups: tuple[Group, ...]) -> None:
    rows = [
        [
            group.label,
            name,
            f"{c.documents:,}",
            f"{c.position.value:.3f}",
            interval(c.shift, _SIGNED),
        ]
        for group in groups
        for name, c in group.systems.items()
    ]
    _table([by, "system", "documents", "position", "shift"], rows)


def _say_shares(profiles: Mapping[str, Profile]) -> None:
    rows = [
        [
            name,
            each.label,
            f"{each.documents:,}",
            f"{each.text_share:.0%}",
            f"{each.share.value:.0%}",
            interval(each.versus_baseline, "+.0%"),
            f"{each.left_out:.0%}",
        ]
        for name, profile in profiles.items()
        for each in profile.shares
    ]
    header = ["documents", "of text", "of summary", "against baseline", "left out"]
    _table(["system", "speaker or section", *header], rows)


def _say_pooled(audit: Audit) -> None:
    rows = [
        [
            name,
            f"{each.ks:.3f} ({p_value(each.ks_p)})",
            "" if each.t is None else f"{each.t:.1f} ({p_value(each.t_p)})",
            *(f"{value:.3f}" for value in (each.kl, each.js, each.wasserstein)),
        ]
        for name, system in audit.systems.items()
        if (each := system.pooled)
    ]
    _table(["pooled tests", "KS (p)", "t (p)", "KL", "JS", "Wasserstein"], rows)
