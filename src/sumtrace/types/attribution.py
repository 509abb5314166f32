"""Which source sentences each summary sentence came from."""

from dataclasses import dataclass

from sumtrace.types.base import Floats


@dataclass(frozen=True, slots=True)
class Pairs:
    """Every pairing of some summary sentences with one source's sentences.

    Attributes:
        summary: The summary sentences.
        source: The source sentences.
        speakers: Who says each source sentence, where that is known.
    """

    summary: tuple[str, ...]
    source: tuple[str, ...]
    speakers: tuple[str | None, ...] | None = None


@dataclass(frozen=True, slots=True)
class Scores:
    """A method's output for one `Pairs`.

    Attributes:
        pairs: (summary, source). Higher is likelier; a calibrated method gives probabilities.
        support: (summary,) the probability that a sentence has any source, if the method tells.
        skipped: For each sentence, why it could not be scored, or None. Empty if all were.
    """

    pairs: Floats
    support: Floats | None = None
    skipped: tuple[str | None, ...] = ()

    def rows(self, kept: slice) -> "Scores":
        """Return the scores of some of the summary sentences."""
        support = None if self.support is None else self.support[kept]
        return Scores(self.pairs[kept], support, self.skipped[kept])


@dataclass(frozen=True, slots=True)
class Attribution:
    """Scores after selection."""

    scores: Scores
    weights: Floats  # (summary, source); a row sums to 1, or to 0 if it is unsupported
    supported: tuple[bool | None, ...]  # None from a method that does not tell
    weak: tuple[bool, ...] = ()  # supported, but on little evidence; it keeps its sources
    warnings: tuple[str, ...] = ()  # about the method's settings, and about this text

    def __post_init__(self) -> None:
        if not self.weak:
            object.__setattr__(self, "weak", (False,) * len(self.supported))

    def rows(self, kept: slice) -> "Attribution":
        """Return the attribution of some of the summary sentences."""
        own = self.weights[kept], self.supported[kept], self.weak[kept]
        return Attribution(self.scores.rows(kept), *own, self.warnings)


@dataclass(frozen=True, slots=True)
class Labelled:
    """A summary sentence whose sources are known."""

    id: str
    article: str  # rows of one article are resampled together
    source: tuple[str, ...]
    sentence: str
    sources: tuple[int, ...]
