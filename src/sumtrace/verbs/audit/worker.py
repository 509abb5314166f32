"""The costly middle of an audit: a batch of documents, summarized and attributed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sumtrace.attribution.attributor import Attributor
from sumtrace.summarizers.rows import Batch, make_rows
from sumtrace.summarizers.running import System
from sumtrace.types.attribution import Attribution, Pairs, Scores
from sumtrace.types.settings import Method
from sumtrace.types.text import Document, Row


@dataclass(frozen=True)
class Traced:
    batch: Batch
    attributions: list[dict[str, Attribution]]  # for each row, by system
    warnings: tuple[str, ...]


class Tracer:
    def __init__(self, systems: Mapping[str, System], method: Method, cache: bool) -> None:
        self.systems, self.asked = systems, method
        self.attributor = Attributor(method, cache)

    def __call__(
        self, documents: Sequence[Document], on_reply: Callable[[str, int], None] | None = None
    ) -> Traced:
        batch = make_rows(documents, self.systems, self.attributor.method.language, on_reply)
        # All systems' sentences go in together, so that a source is encoded once.
        asked = [
            Pairs(tuple(t for s in row.summaries.values() for t in s.texts), row.source.texts)
            for row in batch.rows
        ]
        attributions = list(map(_by_system, batch.rows, self.attributor.attribute(asked)))
        return Traced(batch, attributions, tuple(self.attributor.warnings))


def _by_system(row: Row, whole: Attribution) -> dict[str, Attribution]:
    ends = np.cumsum([len(summary.sentences) for summary in row.summaries.values()], dtype=int)
    support = whole.scores.support
    return {
        name: Attribution(
            Scores(whole.scores.pairs[own], None if support is None else support[own]),
            whole.weights[own],
            whole.supported[own],
        )
        for name, own in zip(row.summaries, map(slice, [0, *ends], ends), strict=True)
    }
