"""An audit's statistics: attributed rows go in one at a time, and an Audit comes out."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from sumtrace.cache import digest
from sumtrace.errors import InputError
from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.types.attribution import Attribution
from sumtrace.types.base import Signature, Skipped
from sumtrace.types.generation import Usage
from sumtrace.types.text import REFERENCE, Row
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.measures.breakdowns import Breakdowns
from sumtrace.verbs.audit.measures.passages import Passages
from sumtrace.verbs.audit.measures.shares import Shares
from sumtrace.verbs.audit.profiles import Contrast, contrast, profile
from sumtrace.verbs.audit.result import EVEN, Audit, Profile, SystemAudit
from sumtrace.verbs.audit.settings import Comparison
from sumtrace.verbs.audit.tally import Drawn, SystemTally
from sumtrace.verbs.audit.verdicts import Judgement, explain, judge


def require_baseline(comparison: Comparison, systems: list[str]) -> None:
    if comparison.baseline not in (None, EVEN, *systems):
        raise InputError(
            f"The baseline {comparison.baseline!r} is not among the systems: {', '.join(systems)}."
        )


class Auditor:
    """`spread` is a calibrated method's doubt about its correction, and None for any other."""

    def __init__(self, comparison: Comparison, signature: Signature, spread: float | None) -> None:
        self._comparison, self._signature = comparison, signature
        self._calibrated = spread is not None
        self._estimator = Estimator(signature.seed, spread if comparison.correct else None)
        self.baseline = comparison.baseline or REFERENCE
        self._tallies: dict[str, SystemTally] = defaultdict(SystemTally)
        self._breakdowns = Breakdowns(comparison.by)
        self._shares, self._passages = Shares(), Passages()
        self._rows = self._single = self._corpus = 0
        self._skipped: list[Skipped] = []

    def add(self, row: Row, attributions: Mapping[str, Attribution]) -> None:
        number, drawn = self._rows, {}
        self._rows += 1
        # Every summary of a single sentence has position 0.5, which is no evidence of anything.
        choice = len(set(row.source.texts)) > 1
        self._single += not choice
        for name, summary in row.summaries.items():
            self._tallies[name].count(number, summary, attributions[name])
            if each := Drawn.of(summary, attributions[name]):
                drawn[name] = each
            else:
                reason = "unsupported: no sentence has a source"
                self._skipped.append(Skipped(id=row.document.id, system=name, reason=reason))
        for name, each in drawn.items():
            baseline = drawn.get(self.baseline) if name != self.baseline else None
            self._tallies[name].place(number, row.source, each, baseline, choice)
        self._breakdowns.add(row)
        self._shares.add(number, row.source, drawn)
        self._passages.add(number, row, attributions)
        reference = row.summaries.get(REFERENCE)
        self._corpus += int.from_bytes(digest(row.source.texts, reference and reference.texts))

    def result(self, documents: int, skipped: list[Skipped], usage: Mapping[str, Usage]) -> Audit:
        skipped = [*skipped, *self._skipped, *self._passages.skipped]
        tallies = {name: tally for name, tally in self._tallies.items() if len(tally.placed)}
        self._refuse_if_empty(tallies, skipped)
        # A system that shares no document with the baseline is compared with even coverage.
        baselines = {
            name: tallies[self.baseline] if len(tally.matched) else None
            for name, tally in tallies.items()
            if name not in (REFERENCE, self.baseline)
        }
        contrasts = {n: contrast(tallies[n], b, self._estimator) for n, b in baselines.items()}
        judgements = judge(contrasts, self._comparison)
        systems = {
            name: self._system(name, contrasts.get(name), judgements.get(name), usage.get(name))
            for name in tallies
            if name != REFERENCE
        }
        return Audit(
            signature=self._signature,
            corpus=f"{self._corpus % 2**64:016x}",
            documents=documents,
            baseline=self.baseline if self.baseline in tallies else EVEN,
            margin=self._comparison.margin,
            middle_margin=self._comparison.middle_margin,
            reference=self._profile(REFERENCE) if REFERENCE in tallies else None,
            systems=systems,
            breakdowns=self._breakdowns.result(tallies, baselines, self._estimator),
            skipped=tuple(skipped),
            warnings=tuple(self._warnings(systems, contrasts, skipped)),
        )

    def _refuse_if_empty(self, tallies: Mapping[str, SystemTally], skipped: list[Skipped]) -> None:
        if not tallies:
            why = "The corpus has no summaries or references. Name their column, or add --system."
            if skipped:
                why = f"Every summary was skipped, as in row {skipped[0].id}: {skipped[0].reason}."
            raise InputError(f"There is nothing to audit. {why}")
        require_baseline(self._comparison, list(tallies))

    def _profile(self, name: str) -> Profile:
        tally = self._tallies[name]
        estimator = self._estimator.given(len(tally.placed))
        extras = {
            "shares": self._shares.result(name, self.baseline, len(tally.placed), estimator),
            "must_cover": self._passages.result(name, estimator.seed),
        }
        return profile(tally, estimator, self._calibrated).model_copy(update=extras)

    def _system(
        self, name: str, against: Contrast | None, judgement: Judgement | None, usage: Usage | None
    ) -> SystemAudit:
        tally = self._tallies[name]
        baseline = self.baseline if len(tally.matched) or name == self.baseline else EVEN
        if against and judgement:
            words = explain(judgement, against, baseline)
        else:
            nothing = self._estimator.raw.difference(0 * tally.placed["position"])
            against = Contrast(len(tally.placed), False, nothing, nothing, nothing, None, None)
            judgement = Judgement("equivalent", nothing, nothing, None)
            words = "This is the baseline that the others are compared with."
        against = replace(against, shift=judgement.shift, middle_shift=judgement.middle_shift)
        return SystemAudit(
            **vars(against) | dict(self._profile(name)),
            baseline=baseline,
            verdict=judgement.verdict,
            explanation=" ".join([*(usage.notes if usage else ()), words]),
            documents_needed=judgement.documents_needed,
            usage=usage,
        )

    def _warnings(
        self,
        systems: Mapping[str, SystemAudit],
        contrasts: Mapping[str, Contrast],
        skipped: list[Skipped],
    ) -> list[str]:
        figured = {name for name, tally in self._tallies.items() if len(tally.placed)}
        lost = {s.system: s.reason for s in skipped if s.system and s.system not in figured}
        notes = [
            f"{name} has no figures, as all its summaries were skipped ({reason})."
            + f" Shifts are against {EVEN} instead." * (name == self.baseline)
            for name, reason in lost.items()
        ]
        if not systems and not lost:
            notes.append("No system has a summary. Name their column, or add --system.")
        if self._single:
            notes.append(
                f"{self._single:,} sources are a single sentence, so they say nothing of a shift. "
                "If they are longer texts with no punctuation, give them as document_sentences."
            )
        if self.baseline in figured:
            notes += [
                f"{name} shares no document with the baseline, so it is compared with {EVEN}."
                for name, system in systems.items()
                if system.baseline == EVEN
            ]
        raw = [name for name, each in contrasts.items() if not each.corrected]
        if raw and self._estimator.spread is not None:
            notes.append(
                f"Under {FEWEST_UNITS} documents are too few to correct for attribution errors, so "
                f"these shifts are raw: {', '.join(raw)}."
            )
        return notes
