"""An audit's third step: traced batches go in, and the figures come out."""

import logging

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.judge import Judge
from sumtrace.summarizers.rows import RunTally
from sumtrace.verbs.audit.auditor import Auditor
from sumtrace.verbs.audit.coverage.measure import Coverage
from sumtrace.verbs.audit.coverage.passages import Passages
from sumtrace.verbs.audit.coverage.shares import Shares
from sumtrace.verbs.audit.errors.details import Details
from sumtrace.verbs.audit.inputs import AuditInputs, AuditRequest
from sumtrace.verbs.audit.labels.labelling import Labelling
from sumtrace.verbs.audit.measure import Measure
from sumtrace.verbs.audit.pairing import Pairing
from sumtrace.verbs.audit.position.breakdowns import Breakdowns
from sumtrace.verbs.audit.position.parts import Parts
from sumtrace.verbs.audit.records import anonymous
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
        self._coverage = Coverage(inputs.origin)
        calibrated = attributor.spec.limits is not None
        self.auditor = Auditor(
            asked.comparison, attributor.signature(seed), calibrated, self._measures()
        )
        verified = asked.verify_documents if asked.verifier else 0
        self.labelling = Labelling(
            self.auditor.tallies, inputs.labels, verified, inputs.method.language, seed
        )
        self.run_tally = RunTally(inputs.systems)
        self._scores = None
        if asked.scoring:
            from sumtrace.verbs.quality.tally import QualityTally  # it is slow to import

            language = attributor.method.language
            self._scores = QualityTally(
                asked.scoring, asked.generation, language=language, runtime=runtime, cache=cache
            )
        self._logged: dict[str, None] = {}  # the warnings that tracing has already given

    def _measures(self) -> list[Measure]:
        """List the measures that every audit takes. A new one is one more line here."""
        parts = Parts(self._asked.comparison.baseline)
        return [
            parts,
            Breakdowns(self._asked.comparison.by, parts),
            Details(),
            Removals(self._asked.keep_text),
            Shares(),
            Passages(),
            self._coverage,
            Pairing(self._coverage),
        ]

    def add(self, traced: Traced) -> list[TracedRow]:
        """Tally a batch, and return its rows as they may be saved."""
        self._logged |= dict.fromkeys(traced.warnings)
        rows = traced.rows if self._asked.keep_text else list(map(anonymous, traced.rows))
        for row in rows:
            self.labelling.add(self.auditor.add(row), row)
        if self._scores:
            self._scores.add([each.row for each in rows])
        self.run_tally.add(traced.batch)
        self._asked.progress("Tracing documents", self.run_tally.documents, self._inputs.total)
        return rows

    def finish(self) -> Measured:
        """Correct the tallies by the labels or the judge, and estimate every figure."""
        labels, verifier, earlier = self._inputs.labels, self._asked.verifier, self._asked.earlier
        notes = []
        self.labelling.finish()
        if self._judge:
            notes += self.labelling.verify(self._judge, self._asked.progress)
            self._coverage.verify(self.labelling.for_the_judge, self._judge.covers)
        tally = self.run_tally
        usage, skipped, read = tally.usage(), tally.skipped, tally.documents
        if earlier:
            usage, skipped = earlier.usage() | usage, earlier.with_reasons(skipped)
            read += sum(skip.system is None for skip in earlier.skipped())
        labelled_by = verifier.name if verifier else LABELS if labels else None
        measured = self.auditor.result(read, skipped, usage, labelled_by, [*self._logged, *notes])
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
