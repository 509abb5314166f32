"""An audit's third step: traced batches go in, and the figures come out."""

import logging

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.judge import Judge
from sumtrace.summarizers.rows import RunTally
from sumtrace.types.traced import TracedDocument
from sumtrace.verbs.audit.auditor import Auditor
from sumtrace.verbs.audit.coverage.kinds import KindsKept
from sumtrace.verbs.audit.coverage.measure import Coverage
from sumtrace.verbs.audit.coverage.passages import Passages
from sumtrace.verbs.audit.coverage.shares import Shares
from sumtrace.verbs.audit.coverage.verifying import verify_points
from sumtrace.verbs.audit.decision.entrants import Entrants
from sumtrace.verbs.audit.decision.matches import Matches
from sumtrace.verbs.audit.errors.details import Details
from sumtrace.verbs.audit.errors.measure import Errors
from sumtrace.verbs.audit.errors.reading import MeaningSample
from sumtrace.verbs.audit.inputs import AuditInputs, AuditRequest
from sumtrace.verbs.audit.labels.labelling import Labelling
from sumtrace.verbs.audit.measure import Measure
from sumtrace.verbs.audit.pairing import Pairing
from sumtrace.verbs.audit.position.breakdowns import Breakdowns
from sumtrace.verbs.audit.position.parts import Parts
from sumtrace.verbs.audit.records import anonymous, saved_document
from sumtrace.verbs.audit.removals import Removals
from sumtrace.verbs.audit.result import LABELS, Measured
from sumtrace.verbs.audit.worker import Traced, TracedRow
from sumtrace.verbs.quality.result import Quality

log = logging.getLogger(__name__)


class Measuring:
    def __init__(self, asked: AuditRequest, inputs: AuditInputs, attributor: Attributor) -> None:
        self._asked, self._inputs = asked, inputs
        seed, runtime, cache = asked.seed, asked.method.runtime, asked.cache
        self._judge = asked.verifier and Judge(
            asked.verifier.name, asked.verifier.generation, runtime=runtime, seed=seed, cache=cache
        )
        self._coverage, self._errors = Coverage(inputs.origin), Errors(asked.keep_text)
        self._kinds, self._passages = (
            KindsKept(inputs.origin, asked.keep_text),
            Passages(inputs.origin),
        )
        self._entrants = Entrants()
        model, language = inputs.entailment, attributor.method.language
        self._sample = model and MeaningSample(model, asked.entailment_documents, seed, language)
        signature = attributor.signature(seed).model_copy(
            update={"entailment": model and model.name}
        )
        calibrated = attributor.spec.limits is not None
        self.auditor = Auditor(asked.comparison, signature, calibrated, self._measures())
        verified = asked.verify_documents if asked.verifier else 0
        self.labelling = Labelling(
            self.auditor.tallies, inputs.labels, verified, inputs.method.language, seed
        )
        self.run_tally = RunTally(inputs.systems)
        self._scores = None
        if asked.scoring:
            from sumtrace.verbs.quality.tally import QualityTally  # it is slow to import

            self._scores = QualityTally(
                asked.scoring, asked.generation, language=language, runtime=runtime, cache=cache
            )
        self._logged: dict[str, None] = {}  # the warnings that tracing has already given
        self._notes: list[str] = []

    def _measures(self) -> list[Measure]:
        """List the measures that every audit takes. A new one is one more line here."""
        parts, details = Parts(self._asked.comparison.baseline), Details()
        return [
            parts,
            Breakdowns(self._asked.comparison.by, parts),
            details,
            Removals(self._asked.keep_text),
            Shares(),
            self._passages,
            self._coverage,
            self._kinds,
            self._errors,
            self._entrants,
            Matches(self._coverage, self._errors, self._entrants),
            Pairing(self._coverage, self._kinds, self._errors, details),
        ]

    def add(self, traced: Traced) -> list[TracedRow]:
        """Tally a batch, and return its rows as they may be saved."""
        self._logged |= dict.fromkeys(traced.warnings)
        rows = traced.rows if self._asked.keep_text else list(map(anonymous, traced.rows))
        for row, original in zip(rows, traced.rows, strict=True):
            self.labelling.add(number := self.auditor.add(row), row)
            if self._sample:
                self._sample.offer(number, original)
        if self._scores:
            self._scores.add([each.row for each in rows])
        self.run_tally.add(traced.batch)
        self._asked.progress("Tracing documents", self.run_tally.documents, self._inputs.total)
        return rows

    def record(self, row: TracedRow) -> TracedDocument:
        asked = self._asked
        return saved_document(row, self.auditor.baseline_so_far, asked.comparison, asked.keep_text)

    def read_closely(self) -> dict[int, TracedRow]:
        """Have the entailment model and any judge read their samples, and return those rows."""
        rows = self._sample.read(self._asked.progress) if self._sample else {}
        rows = rows if self._asked.keep_text else {n: anonymous(row) for n, row in rows.items()}
        for number, row in rows.items():
            for measure in (self._coverage, self._kinds, self._passages, self._errors):
                measure.revise(number, row)
        self._notes += self._sample.warnings if self._sample else []
        self.labelling.finish()
        if self._judge:
            self._notes += self.labelling.verify(self._judge, self._asked.progress)
            sample = {n: rows.get(n, row) for n, row in self.labelling.for_the_judge.items()}
            verified, warnings = verify_points(sample, self._judge, self._coverage)
            rows, self._notes = rows | verified, self._notes + warnings
        return rows

    def finish(self) -> Measured:
        """Estimate every figure."""
        labels, verifier, earlier = self._inputs.labels, self._asked.verifier, self._asked.earlier
        tally = self.run_tally
        usage, skipped, read = tally.usage(), tally.skipped, tally.documents
        if earlier:
            usage, skipped = earlier.usage() | usage, earlier.with_reasons(skipped)
            read += sum(skip.system is None for skip in earlier.skipped())
        labelled_by = verifier.name if verifier else LABELS if labels else None
        skipped, notes = [*skipped, *self._entrants.absences()], [*self._logged, *self._notes]
        measured = self.auditor.result(read, skipped, usage, labelled_by, notes)
        for warning in measured.warnings:
            if warning not in self._logged:
                log.warning("%s", warning)
        return measured

    def quality(self) -> Quality | None:
        return self._scores.result(self._asked.seed) if self._scores else None

    def failed(self) -> tuple[str, ...]:
        """Name the systems that were run here, and never replied."""
        return tuple(name for name, used in self.run_tally.usage().items() if not used.replies)

    @property
    def label_files(self) -> tuple[str, ...]:
        return self._inputs.labels.files if self._inputs.labels else ()
