"""The seeded sample of documents that an entailment model reads."""

from bisect import insort
from collections import Counter
from dataclasses import replace

from sumtrace.coverage.review import NOT_ENGLISH, can_read, read_for_meaning, without_verdicts
from sumtrace.entailment.reader import Entailment
from sumtrace.protocols import Progress
from sumtrace.store.cache import digest
from sumtrace.verbs.audit.worker import TracedRow

READ_DOCUMENTS = 200


class MeaningSample:
    """Keeps the documents whose texts hash lowest, so two runs of one corpus read the same ones.

    A second row of one text comes after every first, so that copies cannot fill the sample.
    """

    def __init__(self, model: Entailment, size: int, seed: int, language: str) -> None:
        self._model, self._size, self._seed, self._language = model, size, seed, language
        self._kept: list[tuple[tuple[int, bytes], int, TracedRow]] = []
        self._seen = Counter[int]()
        self.warnings: list[str] = []

    def offer(self, number: int, traced: TracedRow) -> None:
        if not can_read(self._model, traced.review, self._language):
            self.warnings = [NOT_ENGLISH]
        elif traced.row.summaries:
            turn = digest("meaning", self._seed, "".join("".join(traced.row.source.texts).split()))
            self._seen[same := hash((turn, frozenset(traced.row.summaries)))] += 1
            insort(self._kept, ((self._seen[same], turn), number, traced))
            del self._kept[self._size :]

    def read(self, progress: Progress) -> dict[int, TracedRow]:
        """Return the sample by its documents' numbers, with what the model found."""
        rows = {
            number: traced for _, number, traced in sorted(self._kept, key=lambda each: each[1])
        }
        asked = [each.review for each in rows.values()]
        reviews = read_for_meaning(asked, self._model, self._language, progress)
        self.warnings += without_verdicts(reviews, self._model)
        return {
            number: replace(
                traced, points=replace(traced.points, sets=review.points), read=review.faithfulness
            )
            for (number, traced), review in zip(rows.items(), reviews, strict=True)
        }
