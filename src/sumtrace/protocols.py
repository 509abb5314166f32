"""The three ways to extend sumtrace. Each has one method."""

from collections.abc import Callable, Sequence
from typing import Protocol

from sumtrace.types.attribution import Pairs, Scores
from sumtrace.types.text import Reply, Source, Summary

# Called with what is being done, how many so far, and of how many.
Progress = Callable[[str, int, int | None], None]


class PairScorer(Protocol):
    """An attribution method of your own, for `method=`. Its scores are never cached."""

    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        """Score every pair, blind to the order of the source and to the other summary sentences."""


class Summarizer(Protocol):
    """A system that takes the split source, and may report its own calls, tokens and cuts."""

    def summarize(self, source: Source) -> Reply:
        """Raise DocumentError to skip this source, or ModelError to stop the run."""


class QualityMetric(Protocol):
    """A metric of your own, for `Scoring(metrics=...)`."""

    def score(
        self, cases: Sequence[tuple[Source, Summary | None, Summary]]
    ) -> list[dict[str, float]]:
        """Named scores for each (source, reference, summary); empty where one cannot be scored."""
