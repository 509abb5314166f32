"""An audit's statistics: traced rows go in one at a time, and the figures come out."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from sumtrace.errors import InputError
from sumtrace.store.cache import digest
from sumtrace.text.copies import Copies
from sumtrace.types.base import Signature, Skipped
from sumtrace.types.generation import Usage
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.measure import Measure, Totals
from sumtrace.verbs.audit.position.findings import Findings
from sumtrace.verbs.audit.position.profiles import profile
from sumtrace.verbs.audit.result import EVEN, Measured, SystemAudit
from sumtrace.verbs.audit.settings import Comparison
from sumtrace.verbs.audit.tally import SystemTally
from sumtrace.verbs.audit.worker import TracedRow

SOURCELESS = "unsupported: no sentence has a source"


def require_baseline(comparison: Comparison, systems: list[str]) -> None:
    if comparison.baseline not in (None, EVEN, *systems):
        raise InputError(
            f"The baseline {comparison.baseline!r} is not among the systems: {', '.join(systems)}."
        )


class Auditor:
    def __init__(
        self,
        comparison: Comparison,
        signature: Signature,
        calibrated: bool,
        measures: Sequence[Measure],
    ) -> None:
        self._comparison, self._signature, self._calibrated = comparison, signature, calibrated
        self._measures = measures
        self.baseline = comparison.baseline or REFERENCE
        self.tallies: dict[str, SystemTally] = defaultdict(SystemTally)
        self._copies = Copies()
        self._originals, self._informative = array("i"), array("i")
        self._corpus = 0
        self._skipped: list[Skipped] = []

    @property
    def baseline_so_far(self) -> str | None:
        """The baseline, once a document has had its summary. Until then, it is even coverage."""
        return self.baseline if self.baseline in self.tallies else None

    def add(self, traced: TracedRow) -> int:
        """Tally one document, and return its number."""
        row, number = traced.row, len(self._originals)
        self._originals.append(self._copies.original(row.source.texts))
        # Every summary of a single sentence has position 0.5, which is no evidence of anything.
        if len(set(row.source.texts)) > 1:
            self._informative.append(number)
        for name, summary in row.summaries.items():
            weights = traced.weights.get(name)
            self.tallies[name].add(number, summary, traced.attributions[name], weights)
            if weights is None:
                self._skipped.append(Skipped(id=row.document.id, system=name, reason=SOURCELESS))
        for measure in self._measures:
            measure.add(number, traced)
        # Without spaces, the digest is the same wherever a splitter ends the sentences.
        texts = (
            row.source.texts,
            row.summaries[REFERENCE].texts if REFERENCE in row.summaries else (),
        )
        self._corpus += int.from_bytes(digest(*("".join("".join(t).split()) for t in texts)))
        return number

    def result(
        self,
        documents: int,
        skipped: Sequence[Skipped],
        usage: Mapping[str, Usage],
        labelled_by: str | None,
        notes: Sequence[str],
    ) -> Measured:
        """Estimate everything. `skipped` are the documents and summaries that were never traced."""
        unusable = Counter(skip.system for skip in skipped)
        skipped = [*skipped, *self._skipped]
        totals = self._totals(skipped)
        fields = [measure.fields(totals) for measure in self._measures]
        profiles = {
            name: profile(tally, unusable[name], totals, self._calibrated).model_copy(
                update={k: v for each in fields for k, v in each.systems.get(name, {}).items()}
            )
            for name, tally in totals.tallies.items()
        }
        method = None if self._calibrated else self._signature.method
        findings = Findings(totals, profiles, self._comparison, method, labelled_by)
        systems = {n: findings.system(n, usage.get(n)) for n in profiles if n != REFERENCE}
        warnings = [
            *notes,
            *findings.losses(),
            *self._warnings(totals, systems, skipped),
            *findings.notes(),
            *(warning for each in fields for warning in each.warnings),
        ]
        return Measured(
            signature=self._signature,
            corpus=f"{self._corpus % 2**64:016x}",
            documents=documents,
            baseline=self.baseline if self.baseline in profiles else EVEN,
            margin=self._comparison.margin,
            middle_margin=self._comparison.middle_margin,
            reference=profiles.get(REFERENCE),
            systems=systems,
            skipped=(*skipped, *(skip for each in fields for skip in each.skipped)),
            warnings=tuple(warnings),
            labelled_by=labelled_by,
            **{key: value for each in fields for key, value in each.audit.items()},
        )

    def _totals(self, skipped: Sequence[Skipped]) -> Totals:
        tallies = {name: tally for name, tally in self.tallies.items() if len(tally.placed)}
        if not tallies:
            why = "The corpus has no summaries or references. Name their column, or add --system."
            if skipped:
                why = f"Every summary was skipped, as in row {skipped[0].id}: {skipped[0].reason}."
            raise InputError(f"There is nothing to audit. {why}")
        require_baseline(self._comparison, list(tallies))
        baseline = tallies.get(self.baseline, SystemTally())
        # A system that shares no document with the baseline is compared with even coverage.
        baselines = {
            name: baseline if np.isin(t.placed.documents, baseline.placed.documents).any() else None
            for name, t in tallies.items()
            if name not in (REFERENCE, self.baseline)
        }
        estimator = Estimator(self._signature.seed, np.array(self._originals))
        return Totals(tallies, self.baseline, baselines, np.array(self._informative), estimator)

    def _warnings(
        self, totals: Totals, systems: Mapping[str, SystemAudit], skipped: Sequence[Skipped]
    ) -> Iterator[str]:
        lost = {s.system: s.reason for s in skipped if s.system and s.system not in totals.tallies}
        for name, reason in lost.items():
            instead = f" Shifts are against {EVEN} instead." * (name == self.baseline)
            yield f"{name} has no figures, as all its summaries were skipped ({reason}).{instead}"
        if not systems and not lost:
            yield "No system has a summary. Name their column, or add --system."
        if single := len(self._originals) - len(self._informative):
            yield (
                f"{single:,} sources are a single sentence, so they say nothing of a shift. "
                "If they are longer texts with no punctuation, give them as document_sentences."
            )
        if copies := len(self._originals) - len(set(self._originals)):
            yield f"Copies and near copies count once. Documents that repeat another: {copies:,}."
        for name, system in systems.items() if self.baseline in totals.tallies else ():
            if system.baseline == EVEN:
                yield f"{name} shares no document with the baseline, so it is compared with {EVEN}."
