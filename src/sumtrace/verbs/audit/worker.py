"""The costly middle of an audit: a batch of documents, summarized and attributed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from sumtrace.attribution.attributor import Attributor, warnings_of
from sumtrace.attribution.spans import Links, link
from sumtrace.attribution.weighing import SourceWeights, source_weights
from sumtrace.coverage.review import Review
from sumtrace.entailment.faithfulness import Faithfulness
from sumtrace.summarizers.rows import Batch, make_rows
from sumtrace.summarizers.running import Runner
from sumtrace.types.attribution import Attribution, Pairs
from sumtrace.types.settings import Method
from sumtrace.types.text import Document, Row
from sumtrace.verbs.audit.coverage.finder import PlacedPoints, PointFinder, RowPoints
from sumtrace.verbs.audit.coverage.origins import Origin


@dataclass(frozen=True)
class TracedRow:
    """One document with all that was found in it. Each mapping is by system."""

    row: Row
    attributions: Mapping[str, Attribution]
    links: Mapping[str, Links]
    weights: Mapping[str, SourceWeights]  # of the summaries that have a source
    points: RowPoints
    # Of each sentence, once the document has been read for meaning.
    read: Mapping[str, Sequence[Faithfulness | None]] = field(default_factory=dict)

    @property
    def review(self) -> Review:
        row = self.row
        return Review(row.source, row.summaries, self.attributions, self.links, self.points.sets)


@dataclass(frozen=True)
class Traced:
    batch: Batch
    rows: list[TracedRow]
    warnings: tuple[str, ...]


class Worker:
    def __init__(
        self,
        systems: Mapping[str, Runner],
        method: Method,
        cache: bool,
        origin: Origin | None = None,
    ) -> None:
        self.systems, self.asked, self.origin = systems, method, origin
        self._cache = cache
        self.attributor = Attributor(method, cache)
        self._finder = PointFinder(origin or Origin(), self.attributor, list(systems))

    @property
    def runs_systems(self) -> bool:
        return bool(self.systems or (self.origin and self.origin.system))

    def factory(self, threads: int) -> Callable[[], "Worker"]:
        """Return what builds this worker again in another process."""
        # This one's precision stands, since it is the one in the signature.
        precision = self.attributor.runtime.precision
        runtime = replace(self.asked.runtime, threads=threads, precision=precision)
        method = replace(self.asked, runtime=runtime)
        return partial(Worker, self.systems, method, self._cache, self.origin)

    def __call__(
        self, documents: Sequence[Document], on_reply: Callable[[str, int], None] | None = None
    ) -> Traced:
        language = self.attributor.method.language
        translations = self.attributor.spec.translates
        batch = make_rows(documents, self.systems, language, on_reply, translations=translations)
        # All systems' sentences go in together, so that a source is encoded once.
        attributions = self.attributor.attribute([pairs_of(row) for row in batch.rows])
        placed = self._finder.place(batch.rows)
        # The products are small, so BLAS's threads would only spin on the cores of other workers.
        with threadpool_limits(1, "blas"):
            rows = list(map(self._traced_row, batch.rows, attributions, placed))
        return Traced(batch, rows, warnings_of(attributions))

    def _traced_row(self, row: Row, whole: Attribution, placed: PlacedPoints) -> TracedRow:
        found, language = _by_system(row, whole), self.attributor.method.language
        links = {n: link(each, row.source, found[n], language) for n, each in row.summaries.items()}
        weights = {}
        for name, summary in row.summaries.items():
            pairs = Pairs(summary.texts, row.source.texts)
            if each := source_weights(pairs, found[name], links[name].words):
                weights[name] = each
        points = self._finder.find(row, placed, Review(row.source, row.summaries, found, links))
        return TracedRow(row, found, links, weights, points)


def pairs_of(row: Row) -> Pairs:
    """Pair the sentences of all of a row's summaries, in order, with its source."""
    summaries = tuple(text for summary in row.summaries.values() for text in summary.texts)
    return Pairs(summaries, row.source.texts, tuple(s.speaker for s in row.source.sentences))


def _by_system(row: Row, whole: Attribution) -> dict[str, Attribution]:
    ends = np.cumsum([len(summary.sentences) for summary in row.summaries.values()], dtype=int)
    return dict(zip(row.summaries, map(whole.rows, map(slice, [0, *ends], ends)), strict=True))
