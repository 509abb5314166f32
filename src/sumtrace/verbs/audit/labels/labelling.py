"""Where an audit's labels come from: a file, or an LLM that reads a sample."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from statistics import harmonic_mean

import numpy as np

from sumtrace.attribution.judge import Judge, on_server_of
from sumtrace.attribution.weighing import labelled_words
from sumtrace.backends.language_model import names_model
from sumtrace.errors import DocumentError, InputError
from sumtrace.protocols import Progress
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Method
from sumtrace.verbs.audit.estimator import FEWEST_LABELLED
from sumtrace.verbs.audit.labels.fitting import Labels
from sumtrace.verbs.audit.labels.plan import plan, sides_to_label
from sumtrace.verbs.audit.labels.sample import DocumentSample, Draw, SentenceSample
from sumtrace.verbs.audit.labels.sheet import free_sheet, write_sheet
from sumtrace.verbs.audit.result import LabelPlan, Measured
from sumtrace.verbs.audit.tally import SentenceLabel, SystemTally, places_of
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
    """Gives the tallies the labels that there are, and samples the sentences that have none."""

    def __init__(
        self,
        tallies: Mapping[str, SystemTally],
        labels: Labels | None,
        verified: int,
        language: str,
        seed: int,
    ) -> None:
        """`verified` is how many documents a judge is to label."""
        self._tallies, self._labels, self._language, self._seed = tallies, labels, language, seed
        self._sentences, self._documents = SentenceSample(seed), DocumentSample(verified, seed)
        # By system, the labels whose rows give no chance, each with its turn in this run's sample.
        self._bare: dict[str, list[tuple[float, SentenceLabel]]] = defaultdict(list)
        self._next: list[Draw] = []

    def add(self, number: int, traced: TracedRow) -> None:
        answers = self._labels.take(traced.row) if self._labels else {}
        self._documents.offer(number, traced)
        for draw in self._sentences.offer(traced, answers):
            sources, chance = answers[draw.system, draw.sentence]
            label = self._label(number, traced, draw.system, draw.sentence, sources)
            if chance is None:
                self._bare[draw.system].append((draw.turn, replace(label, chance=draw.chance)))
            else:
                self._tallies[draw.system].labels.append(replace(label, chance=chance))

    def finish(self) -> None:
        """Weigh the labels that came with no chance.

        They may be this run's own sample, copied without that column. Any others were drawn with
        equal chances, and each counts as much as the average label that has one.
        """
        if self._labels:
            self._labels.finish()
        for system, bare in self._bare.items():
            labels, (turns, added) = self._tallies[system].labels, zip(*bare, strict=True)
            if self._sentences.drew(system, turns):
                labels += added
            else:
                usual = harmonic_mean([each.chance for each in labels] or [1])
                labels += [replace(each, chance=usual) for each in added]

    @property
    def for_the_judge(self) -> dict[int, TracedRow]:
        return self._documents.documents

    def verify(self, judge: Judge, progress: Progress) -> list[str]:
        """Have `judge` label its sample, and return a warning about what it could not."""
        sample, failures = list(self.for_the_judge.items()), Counter[str]()
        for start in range(0, len(sample), _DOCUMENTS_AT_ONCE):
            progress("Verifying sources", start, len(sample))
            some = sample[start : start + _DOCUMENTS_AT_ONCE]
            answers = judge.sources([pairs_of(traced.row) for _, traced in some])
            for (number, traced), each in zip(some, answers, strict=True):
                failures.update(self._judged(number, traced, iter(each)))
        if not failures:
            return []
        ((reason, _),) = failures.most_common(1)
        summaries = sum(len(traced.row.summaries) for _, traced in sample)
        return [
            f"--verify left {failures.total():,} of {summaries:,} summaries without labels "
            f"({reason}). If those are the harder ones, the correction is less sure than it looks."
        ]

    def plan(self, audit: Measured) -> LabelPlan | None:
        """Draw the sentences to label next, now that the verdicts are known."""
        sides = sides_to_label(audit, self._tallies, self._sentences.left)
        self._next = self._sentences.first(sides)
        return plan(self._next, audit, self._tallies)

    def write_sheet(self, folder: Path, keep_text: bool) -> None:
        """Write the sheet of the `plan`, if any sentence is left to label."""
        path = free_sheet(folder)
        if not keep_text or not self._next:
            path.unlink(missing_ok=True)  # a replaced run's blank sheet, with that run's text
            return
        try:
            write_sheet(path, self._next, self._seed)
        except InputError as error:  # the run itself must still be saved
            log.warning("The sheet to label is not saved: %s", error)
        else:
            log.info("%s has %d sentences to label, for --labels.", path, len(self._next))

    def _judged(
        self, number: int, traced: TracedRow, answers: Iterator[tuple[int, ...] | DocumentError]
    ) -> Iterator[str]:
        """Take the judge's answers for one document, and yield why a summary has none."""
        for system, summary in traced.row.summaries.items():
            own = [next(answers) for _ in summary.sentences]
            if errors := [str(each) for each in own if isinstance(each, DocumentError)]:
                yield errors[0]
                continue
            self._tallies[system].labels += [
                self._label(number, traced, system, at, sources)
                for at, sources in enumerate(own)
                if isinstance(sources, tuple)
            ]

    def _label(
        self, number: int, traced: TracedRow, system: str, at: int, sources: tuple[int, ...]
    ) -> SentenceLabel:
        words = labelled_words(traced.row.summaries[system].texts, self._language)
        handed = traced.links[system].words
        return SentenceLabel(
            document=number,
            words=words[at] / words.sum(),
            truth=places_of(np.isin(np.arange(handed.shape[1]), sources).astype(float)),
            traced_words=handed[at].sum() / (handed.sum() or 1),
            traced=places_of(handed[at]),
        )
