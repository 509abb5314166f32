"""Which source sentences each summary sentence came from."""

from dataclasses import dataclass

from sumtrace.types.base import Floats


@dataclass(frozen=True, slots=True)
class Pairs:
    """Every pairing of some summary sentences with one source's sentences."""

    summary: tuple[str, ...]
    source: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Scores:
    """A method's output for one `Pairs`."""

    pairs: Floats  # (summary, source); probabilities if the method is calibrated
    support: Floats | None = None  # (summary,) probability that a sentence has any source


@dataclass(frozen=True, slots=True)
class Attribution:
    """Scores after selection."""

    scores: Scores
    weights: Floats  # (summary, source); a row sums to 1, or to 0 if it is unsupported
    supported: tuple[bool | None, ...]  # None from a method that is not calibrated


@dataclass(frozen=True, slots=True)
class Labelled:
    """A summary sentence whose sources are known."""

    id: str
    article: str  # rows of one article are resampled together
    source: tuple[str, ...]
    sentence: str
    sources: tuple[int, ...]
