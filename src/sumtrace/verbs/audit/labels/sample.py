"""The seeded sample of documents to label."""

from bisect import insort

from sumtrace.store.cache import digest
from sumtrace.verbs.audit.worker import TracedRow

SHEET_DOCUMENTS = 30


class Sample:
    """Keeps the `size` documents whose ids hash lowest.

    So the sample does not depend on the corpus's order, and a larger one extends a smaller.
    """

    def __init__(self, size: int, seed: int) -> None:
        self._size, self._seed = size, seed
        self._kept: list[tuple[bytes, int, TracedRow]] = []

    def offer(self, number: int, traced: TracedRow) -> None:
        if traced.row.summaries and len(set(traced.row.source.texts)) > 1:
            insort(
                self._kept, (digest("sample", self._seed, traced.row.document.id), number, traced)
            )
            del self._kept[self._size :]

    def first(self, count: int) -> dict[int, TracedRow]:
        """Return the first documents to label, by their numbers."""
        return {number: traced for _, number, traced in self._kept[:count]}
