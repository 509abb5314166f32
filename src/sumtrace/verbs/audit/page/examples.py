"""What each summary is an example of, so that every figure can lead to its examples.

Each count here follows the rule of the figure that links to it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from sumtrace.reporting.browsing import Facts, Filter, LabelSample, LeftOut, Viewing, address
from sumtrace.text.roles import speaker_roles
from sumtrace.types.points import THIRDS, Quote, third_of
from sumtrace.types.text import REFERENCE, Sentence
from sumtrace.types.traced import TracedDocument, TracedSummary
from sumtrace.verbs.audit.page import commands
from sumtrace.verbs.audit.page.systems import kinds, points_origin, profiles, ranked
from sumtrace.verbs.audit.result import EVEN, LENGTH, NO_VALUE, OTHER, SOURCES, Audit

_ERRORS, _DROPPED, _LEFT_OUT = "Is it true?", "What is dropped?", "Who is left out?"
_POSITION, _RUN = "Position", "The run"


class Examples:
    """An audit's `Browsing`."""

    def __init__(self, audit: Audit) -> None:
        self._audit, self._profiles = audit, profiles(audit)
        self._skipped: dict[str, dict[str, str]] = defaultdict(dict)
        for skip in audit.skipped:
            if skip.system:
                self._skipped[skip.id].setdefault(skip.system, skip.reason)
        self._shares = dict.fromkeys(
            (share.kind, share.label) for each in self._profiles.values() for share in each.shares
        )

    @property
    def viewing(self) -> Viewing:
        meaning = "Its shift is how much later (+) or earlier (-) it draws than its baseline."
        return Viewing("Explorer", "shift", meaning, {}, points_origin(self._audit), says_read=True)

    @cached_property
    def systems(self) -> list[str]:
        unplaced = (name for reasons in self._skipped.values() for name in reasons)
        return list(dict.fromkeys([*ranked(self._audit), *self._profiles, *unplaced]))

    @cached_property
    def filters(self) -> list[Filter]:
        return list(self._filters())

    @cached_property
    def groups(self) -> list[str]:
        return [
            f"{by}: {group.label}"
            for by, groups in self._audit.breakdowns.items()
            if by in (LENGTH, SOURCES, *self._audit.verb_flags.get("--by", ()))
            for group in groups
        ]

    @property
    def label_sample(self) -> LabelSample | None:
        audit = self._audit
        if not (audit.label_sample and audit.keep_text):
            return None
        sample = LabelSample(
            audit.label_sample, commands.label_file(audit), commands.with_labels(audit)
        )
        if not (plan := audit.label_plan):
            return sample
        sentences = [(each.id, each.system, each.sentence, each.chance) for each in plan.sentences]
        return replace(sample, sentences=sentences, plan=plan.text)

    def group_address(self, system: str, by: str, label: str) -> str:
        """Return the link to one system's summaries in one group, if the run can list them."""
        group = f"{by}: {label}"
        return address(system, group=group) if group in self.groups else ""

    def groups_of(self, document: TracedDocument) -> list[str]:
        found = (f"{by}: {self._label(document, by)}" for by in self._audit.breakdowns)
        return [group for group in found if group in self.groups]

    def facts(self, document: TracedDocument) -> Mapping[str, Facts]:
        skipped = self._skipped.get(document.id, {})
        parties = self._parties(document.source)
        return {
            name: self._facts(document, name, skipped.get(name, ""), parties)
            for name in self.systems
            if name in document.summaries or name in skipped
        }

    def _filters(self) -> Iterator[Filter]:
        every = self._profiles.values()
        if self._audit.read:
            yield Filter("errors", _ERRORS, "Any error", "sentence")
            yield Filter("contradicted", _ERRORS, "Contradicted", "sentence")
            yield Filter("unbacked", _ERRORS, "Not backed", "sentence")
        yield Filter("unsupported", _ERRORS, "No source found", "sentence")
        if any(each.unmatched is not None for each in every):
            yield Filter("unmatched", _ERRORS, "Details not in the source", "detail")
        if any(each.weak is not None for each in every):
            yield Filter("weak", _ERRORS, "Weak matches", "sentence")
        for kind, plural in kinds(self._audit).items():
            yield Filter(f"kind:{kind}", _DROPPED, f"Dropped {plural}", "dropped fact")
        if any(each.coverage for each in every):
            yield Filter("missed", _DROPPED, "Missed key points", "missed key point")
            for third in THIRDS:
                label = f"Missed in the {third} third"
                yield Filter(f"missed-{third}", _DROPPED, label, "missed key point")
        for kind in ("speaker", "section"):
            yield Filter(kind, _LEFT_OUT, f"Any {kind} left out", kind)
        for kind, label in self._shares:
            yield Filter(f"{kind}:{label}", _LEFT_OUT, f"Left out: {label}", "document")
        for third in THIRDS:
            yield Filter(f"from-{third}", _POSITION, f"Drawn from the {third} third", "sentence")
        yield Filter("no-middle", _POSITION, "Nothing from the middle third", "document")
        yield Filter("skipped", _RUN, "Skipped summaries", "document")
        yield Filter("cut", _RUN, "Cut inputs", "document")
        yield Filter("set-aside", _RUN, "Text set aside", "piece")

    @cached_property
    def _keys(self) -> set[str]:
        return {each.key for each in self.filters}

    def _facts(
        self, document: TracedDocument, name: str, reason: str, parties: Sequence[LeftOut]
    ) -> Facts:
        summary = document.summaries.get(name)
        placed = summary is not None and summary.position is not None
        counts = Counter(skipped=int(not placed))
        judged = name in self._profiles and self._profiles[name].coverage
        missed = _missed(document, summary) if judged else []
        for position in (document.points[number].position for number in missed):
            counts["missed"] += 1
            if position is not None:
                counts[f"missed-{THIRDS[third_of(position)]}"] += 1
        left_out = [
            each
            for each in parties
            if summary and placed and self._is_left_out(each, document.source, summary)
        ]
        counts.update(key for each in left_out for key in each.filters)
        counts.update(f"kind:{each.kind}" for each in (summary.omissions if summary else ()))
        advice = self._audit.advice.get(name)
        quotes = advice.examples if advice else ()
        is_quoted = any(quote.id == document.id for quote in quotes)
        found = {**counts, **(_sentence_counts(summary, len(document.source)) if summary else {})}
        return Facts(
            {key: count for key, count in found.items() if count and key in self._keys},
            self._shift(document, name),
            left_out,
            "" if placed else reason,
            missed,
            [_place_of(quote, document, missed) for quote in quotes if is_quoted],
            _clearest(document, summary, missed) if summary else None,
        )

    def _shift(self, document: TracedDocument, name: str) -> float | None:
        """Return None where the document lacks the system's baseline."""
        summary, system = document.summaries.get(name), self._audit.systems.get(name)
        baseline = system.baseline if system else self._audit.baseline
        if summary is None or summary.position is None or name == baseline:
            return None
        if baseline == EVEN:
            return summary.position - 0.5
        other = document.summaries.get(baseline)
        return (
            None if other is None or other.position is None else summary.position - other.position
        )

    def _parties(self, source: Sequence[Sentence]) -> list[LeftOut]:
        """Return each speaker and section of `source`, as it would be if it were left out."""
        speakers = dict.fromkeys(each.speaker for each in source if each.speaker)
        sections = Counter(each.section for each in source if each.section)
        roles = speaker_roles(source) if speakers else {}
        parties = []
        for kind, names in (("speaker", speakers), ("section", sections)):
            for name in names:
                held = [role for role, who in roles.items() if (kind, name) == ("speaker", who)]
                keys = [f"{kind}:{each}" for each in (name, *held) if (kind, each) in self._shares]
                if keys or kind == "speaker" or sections[name] > 1:  # not a lone heading
                    parties.append(LeftOut(kind, name, [kind, *keys]))
        return parties

    def _is_left_out(
        self, party: LeftOut, source: Sequence[Sentence], summary: TracedSummary
    ) -> bool:
        if party.kind == "speaker":
            return party.name in summary.left_out
        used = (source[at] for each in summary.sentences for at in each.sources)
        return all(getattr(sentence, party.kind) != party.name for sentence in used)

    def _label(self, document: TracedDocument, by: str) -> str:
        labels = [group.label for group in self._audit.breakdowns[by]]
        columns = {name.casefold(): value for name, value in document.columns.items()}
        if by == LENGTH:  # each label is a range of lengths, and they rise
            longest = {label: int(re.findall(r"\d+", label)[-1]) for label in labels}
            return next((label for label in labels if len(document.source) <= longest[label]), "")
        if by == SOURCES:
            return str(len({sentence.part for sentence in document.source}))
        value = columns.get(by.casefold()) or NO_VALUE
        return value if value in labels else OTHER


def _missed(document: TracedDocument, summary: TracedSummary | None) -> list[int]:
    """Return the numbers of the key points that a summary misses: all, if it was skipped."""
    if summary is None:
        return list(range(len(document.points)))
    return [number for number, each in enumerate(summary.covered) if not each.covered]


def _sentence_counts(summary: TracedSummary, length: int) -> dict[str, int]:
    sentences = summary.sentences
    thirds = [{third_of((at + 0.5) / length) for at in each.sources} for each in sentences]
    counts = {f"from-{name}": sum(n in each for each in thirds) for n, name in enumerate(THIRDS)}
    errors = [each for each in sentences if each.faithful is False]
    return counts | {
        "no-middle": int(any(thirds) and not counts["from-middle"]),
        "errors": len(errors),
        "contradicted": sum(each.contradicted_by is not None for each in errors),
        "unbacked": sum(each.contradicted_by is None for each in errors),
        "unsupported": sum(not (each.sources or each.skipped) for each in sentences),
        "unmatched": sum(len(each.unmatched) for each in sentences),
        "weak": sum(each.weak for each in sentences),
        "cut": int(summary.truncation is not None),
        "set-aside": len(summary.set_aside),
    }


def _clearest(
    document: TracedDocument, summary: TracedSummary, missed: Sequence[int]
) -> tuple[float, int, str] | None:
    """Return the missed point that is most surely absent here, and present in the others."""
    others = [
        each.covered
        for name, each in document.summaries.items()
        if each is not summary and each.covered and name != REFERENCE
    ]

    def clarity(number: int) -> float:
        elsewhere = sum(each[number].probability for each in others) / max(len(others), 1)
        return elsewhere - summary.covered[number].probability

    points = document.points
    quotable = (number for number in missed if points[number].text and points[number].sources)
    return max(((clarity(n), n, points[n].text) for n in quotable), default=None)


def _place_of(quote: Quote, document: TracedDocument, missed: Sequence[int]) -> tuple[str, int]:
    """Find the very sentence or key point that is quoted: several points may share a source."""
    if quote.sentence is not None:
        return "sentence", quote.sentence
    for number in missed:
        point = document.points[number]
        if point.text == quote.text and (quote.text or quote.source in point.sources):
            return "point", number
    return "source", -1 if quote.source is None else quote.source
