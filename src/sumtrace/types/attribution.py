"""Which source sentences each summary sentence came from."""

from dataclasses import dataclass

from sumtrace.types.base import Floats, Record, Result, Signature
from sumtrace.types.text import Sentence, SetAside, Truncation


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


class TracedSentence(Record):
    """A summary sentence and its sources. `weights` and `scores` run parallel to `sources`."""

    text: str
    start: int
    end: int
    sources: tuple[int, ...]
    weights: tuple[float, ...]
    scores: tuple[float, ...]
    supported: bool | None


class TracedSummary(Record):
    """One system's summary of one document. Positions here are raw, not corrected."""

    sentences: tuple[TracedSentence, ...]
    position: float | None  # None when no sentence is supported
    shift: float | None  # against the run's baseline
    set_aside: tuple[SetAside, ...] = ()
    truncation: Truncation | None = None


class TracedDocument(Record):
    """One document of a saved run. Every text is empty if the run keeps no text."""

    id: str
    source: tuple[Sentence, ...]
    summaries: dict[str, TracedSummary]  # the reference is under REFERENCE


class Trace(Result):
    """One summary traced to one source."""

    signature: Signature
    source: tuple[Sentence, ...]
    summary: tuple[TracedSentence, ...]
    position: float | None
    set_aside: tuple[SetAside, ...] = ()
    warnings: tuple[str, ...] = ()
