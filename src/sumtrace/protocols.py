"""The three ways to extend sumtrace. Each has one method."""

from collections.abc import Callable, Sequence
from typing import Protocol

from sumtrace.types.attribution import Pairs, Scores
from sumtrace.types.text import Reply, Source, Summary

Progress = Callable[
    [str, int, int | None], None
]  # what is being done, how many so far, of how many


class PairScorer(Protocol):
    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        """Score every pair, blind to the order of the source and to the other summary sentences."""


class Summarizer(Protocol):
    def summarize(self, source: Source) -> Reply:
        """Raise DocumentError to skip this source, or ModelError to stop the run."""


class QualityMetric(Protocol):
    def score(
        self, cases: Sequence[tuple[Source, Summary | None, Summary]]
    ) -> list[dict[str, float]]:
        """Named scores for each (source, reference, summary); empty where one cannot be scored."""
