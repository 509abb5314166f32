"""Where an audit's labels come from: a file, or an LLM that reads a sample."""

import logging
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from sumtrace.attribution.judge import Judge, on_server_of
from sumtrace.attribution.weighing import labelled_weights
from sumtrace.backends.language_model import names_model
from sumtrace.errors import DocumentError, InputError
from sumtrace.protocols import Progress
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Method
from sumtrace.types.text import Row
from sumtrace.verbs.audit.auditor import Auditor
from sumtrace.verbs.audit.estimator import FEWEST_LABELLED
from sumtrace.verbs.audit.labels.fitting import Labels, Sources
from sumtrace.verbs.audit.labels.sample import SHEET_DOCUMENTS, Sample
from sumtrace.verbs.audit.labels.sheet import free_sheet, write_sheet
from sumtrace.verbs.audit.worker import TracedRow, pairs_of

_DOCUMENTS_AT_ONCE = 4  # for the judge, between two reports of progress
log = logging.getLogger(__name__)


def choose_verifier(
    verify: Method | str | None, documents: int, generation: Generation, labelled: bool
) -> Method | None:
    """Return the LLM that is to label a sample, if one is asked for and can help."""
    if verify is None:
        return None
    verifier = on_server_of(generation, Method(verify) if isinstance(verify, str) else verify)
    if not names_model(verifier.name):
        raise InputError(f"--verify takes openai/MODEL or hf/MODEL, not {verifier.name!r}.")
    if labelled:
        raise InputError("--labels and --verify each correct the same figures. Choose one.")
    if documents < FEWEST_LABELLED:
        raise InputError(f"--verify-documents must be {FEWEST_LABELLED} or more, not {documents}.")
    return verifier


class Labelling:
    """Gives the auditor the labels that there are, and samples the documents that have none."""

    def __init__(
        self, auditor: Auditor, labels: Labels | None, verified: int, language: str, seed: int
    ) -> None:
        """`verified` is how many documents a judge is to label."""
        self._auditor, self._labels, self._language, self._seed = auditor, labels, language, seed
        self._sample, self._verified = Sample(max(SHEET_DOCUMENTS, verified), seed), verified

    def add(self, number: int, traced: TracedRow) -> None:
        labelled = dict(self._labels.take(traced.row)) if self._labels else {}
        self._give(number, traced.row, labelled)
        if not labelled:
            self._sample.offer(number, traced)

    @property
    def for_the_judge(self) -> dict[int, TracedRow]:
        return self._sample.first(self._verified)

    @property
    def for_a_person(self) -> list[TracedRow]:
        return list(self._sample.first(SHEET_DOCUMENTS).values())

    def verify(self, judge: Judge, progress: Progress) -> list[str]:
        """Have `judge` label its sample, and return a warning about what it could not."""
        sample = [(number, traced.row) for number, traced in self.for_the_judge.items()]
        failures, summaries = Counter[str](), sum(len(row.summaries) for _, row in sample)
        for start in range(0, len(sample), _DOCUMENTS_AT_ONCE):
            progress("Verifying sources", start, len(sample))
            some = sample[start : start + _DOCUMENTS_AT_ONCE]
            answers = judge.sources([pairs_of(row) for _, row in some])
            for (number, row), each in zip(some, map(iter, answers), strict=True):
                for name, summary in row.summaries.items():
                    own = [next(each) for _ in summary.sentences]
                    if errors := [str(x) for x in own if isinstance(x, DocumentError)]:
                        failures[errors[0]] += 1
                    else:
                        self._give(number, row, {name: [x for x in own if isinstance(x, tuple)]})
        if not failures:
            return []
        ((reason, _),) = failures.most_common(1)
        return [
            f"--verify left {failures.total():,} of {summaries:,} summaries without labels "
            f"({reason}). If those are the harder ones, the correction is less sure than it looks."
        ]

    def write_sheet(self, folder: Path, keep_text: bool) -> None:
        """Write the sample's sheet, if any document is left to label."""
        path = free_sheet(folder)
        if not keep_text or not self.for_a_person:
            path.unlink(missing_ok=True)  # a replaced run's blank sheet, with that run's text
            return
        try:
            write_sheet(path, self.for_a_person, self._seed)
        except InputError as error:  # the run itself must still be saved
            log.warning("The sheet to label is not saved: %s", error)
        else:
            log.info("A sample to label, for --labels, is in %s.", path)

    def _give(self, number: int, row: Row, found: Mapping[str, Sources]) -> None:
        for name, sources in found.items():
            texts, size = row.summaries[name].texts, len(row.source.sentences)
            shares = labelled_weights(texts, sources, size, self._language)
            self._auditor.add_labels(number, name, shares)
