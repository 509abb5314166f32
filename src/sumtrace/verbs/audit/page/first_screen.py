"""An audit's answer, for someone who knows no statistics.

It says which system to ship, and then: is it true, what is dropped, and is position the cause.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from textwrap import shorten

from sumtrace.reporting.advice import Step, lift_the_limit
from sumtrace.reporting.browsing import address
from sumtrace.reporting.outline import Finding, Notice
from sumtrace.reporting.parts import counted, headline
from sumtrace.reporting.tables import COUNT, ROUND_PERCENT, Cell, Mood, Number, Row, Table
from sumtrace.stats.losses import MOST_SKIPPED
from sumtrace.types.points import COMMITMENT, FACTS, IDENTIFIER, KEY_POINTS, MUST_COVER, PEERS
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.decision.advice import may_err
from sumtrace.verbs.audit.page import commands
from sumtrace.verbs.audit.page.position import cause
from sumtrace.verbs.audit.page.systems import kinds, points_origin, ranked
from sumtrace.verbs.audit.result import EVEN, Audit, SystemAudit, baseline_words

_TRUE, _DROPPED, _CAUSE = "Is it true?", "What is dropped?", "Is position the cause?"
_FEWEST_WITH_A_KIND = 10  # documents; the share of a rarer kind says little, and is under Details
_ORIGINS = {
    KEY_POINTS: "your own",
    MUST_COVER: "your required passages",
    REFERENCE: "the statements of the reference summaries",
    FACTS: "the source's central sentences, and its facts, such as amounts and commitments",
    PEERS: "the source's facts of these kinds, and what several systems draw on",
}
_KINDS = {
    COMMITMENT: "A commitment is what someone will do.",
    IDENTIFIER: "An identifier is a code, such as an order number.",
}
# These shares are in docs/results.md, with their sources.
_USUAL = (
    "For scale, in published studies about 45% is usual for short summaries of news, "
    "and 70% for long ones by LLMs."
)
_USUAL_OF_A_SOURCE = (
    "For scale, people's own summaries cover about 15% of such points in news, and 40% in chats."
)


def caveats(audit: Audit) -> list[Notice]:
    """Return what undermines the answer. One that holds for several systems is said once."""
    found: dict[tuple[str, str, Step], list[str]] = defaultdict(list)
    for name, system in ranked(audit).items():
        step = lift_the_limit(name, system.usage, partial(commands.with_systems, audit))
        for caveat in system.caveats:
            mends = step if step and caveat.kind in ("cut", "unfinished") else Step()
            found[caveat.kind, caveat.text, mends].append(name)
            step = None if mends.words else step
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
    for (kind, text, mends), names in found.items():
        link = address(names[0], kind) if kind in ("cut", "skipped", "unsupported") else ""
        whose = "" if kind == "uncalibrated" else ", ".join(names)
        listed.append(Notice(f"{text} {mends.words}".strip(), whose, link, mends.command))
    return listed


def removals(audit: Audit) -> list[str]:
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
            notices.append(f"Set aside from the {texts}: {'; '.join(parts)}.")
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


def answer(audit: Audit, positions: Sequence[Finding]) -> str:
    """Return the recommendation, or what position alone shows if nothing else was measured."""
    if audit.recommendation and (points_origin(audit) or audit.read):
        return audit.recommendation
    if audit.baseline == EVEN:
        return headline(positions, "favour{s} part of the source", "cover{s} the source evenly")
    other = baseline_words(audit.baseline)
    claims = [f"draw{{s}} from {p} {other}" for p in ("other places than", "the same places as")]
    return headline(positions, *claims)


def lede(audit: Audit) -> str:
    documents = counted(audit.documents, "document")
    if not audit.read:
        words = (
            f"The summaries of {documents} were matched to their sources by their words alone. "
            "They were not read for meaning, so a false statement can go unseen, or count as "
            "covered."
        )
        return words if points_origin(audit) else f"{words} {audit.recommendation or ''}".strip()
    words = f"The summaries of {documents} were traced to their sources, and a model read "
    if audit.read >= audit.documents:
        return f"{words}them for meaning."
    return f"{words}{audit.read:,} of them for meaning. Those correct the figures of the rest."


def ranking(audit: Audit) -> Table:
    """Return the systems side by side, under the three questions."""
    rows: list[Row] = []
    questions: dict[str, str] = {}
    for name, system in ranked(audit).items():
        answers: dict[str, dict[str, Cell]] = {
            "": _sizes(audit, name, system),
            _TRUE: _errors(audit, name, system),
            _DROPPED: _kept(audit, name, system),
            _CAUSE: {"loss by position": cause(name, system)},
        }
        rows.append({column: cell for each in answers.values() for column, cell in each.items()})
        questions = {column: question for question, each in answers.items() for column in each}
    return Table(
        "ranking",
        "The systems side by side",
        tuple(rows),
        "The range with a figure is where it lies with 95% confidence.",
        questions=questions,
        terms=dict(_terms(audit)),
    )


def _sizes(audit: Audit, name: str, system: SystemAudit) -> dict[str, Cell]:
    every = {each.summaries for each in audit.systems.values()} == {audit.documents}
    skipped = 1 - system.documents / system.summaries or None
    return {
        "system": name,
        "documents": Number(None if every else system.summaries, COUNT, link=address(name)),
        "skipped": Number(skipped, ".1%", link=address(name, "skipped")),
        "words": Number(system.words, ".0f"),
    }


def _errors(audit: Audit, name: str, system: SystemAudit) -> dict[str, Cell]:
    """Where nothing was read, give the signs of an error that words alone can show."""
    shares = {"summaries with an error": (system.error_rate, "errors")}
    if not audit.read:
        shares = {
            "sentences with no source": (system.unsupported_rate, "unsupported"),
            "sentences with a stray detail": (system.unmatched_rate, "unmatched"),
        }
    mood: Mood | None = "bad" if may_err(name, system) else None
    return {
        column: replace(Number.of(share, ROUND_PERCENT, address(name, key)), mood=mood)
        for column, (share, key) in shares.items()
    }


def _common_kinds(audit: Audit) -> dict[str, str]:
    common = {
        kind
        for system in audit.systems.values()
        for kind, each in system.kind_details.items()
        if each.documents >= _FEWEST_WITH_A_KIND or kind in system.dropped
    }
    return {kind: plural for kind, plural in kinds(audit).items() if kind in common}


def _kept(audit: Audit, name: str, system: SystemAudit) -> dict[str, Cell]:
    covered = Number.of(system.coverage, ROUND_PERCENT, address(name, "missed"))
    cells: dict[str, Cell] = {"key points covered": covered}
    for kind, plural in _common_kinds(audit).items():
        kept = Number.of(system.kinds.get(kind), ROUND_PERCENT, address(name, f"kind:{kind}"))
        cells[f"{plural} kept"] = replace(kept, mood="bad" if kind in system.dropped else None)
    return cells


def _terms(audit: Audit) -> Iterator[tuple[str, str]]:
    systems = audit.systems.values()
    if audit.read:
        error = "An error is a sentence that the source contradicts or does not back."
        yield _TRUE, f"{error} The model's usual false alarms are taken off the figure."
    elif any(each.unsupported_rate or each.unmatched_rate for each in systems):
        signs = (
            "This was not checked. A sentence with no source may be invented, or a loose "
            "paraphrase. A stray detail is a number, date or name that the source lacks."
        )
        yield _TRUE, signs
    dropped = []
    if origin := points_origin(audit):
        told = _ORIGINS.get(origin, f"what {origin} says of each piece of a source")
        usual = _USUAL_OF_A_SOURCE if origin == FACTS else _USUAL
        dropped += [f"Key points are what a summary should say: here, {told}.", usual]
    if common := _common_kinds(audit):
        dropped.append("“Kept” is the share of the source's facts of one kind that a summary has.")
        dropped += (_KINDS[kind] for kind in common if kind in _KINDS)
    if dropped:
        yield _DROPPED, " ".join(dropped)
    if origin:
        yield _CAUSE, "Whether it misses more key points in one third of a source than in the rest."
