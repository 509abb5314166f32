"""Attributions as they are shown and saved."""

from sumtrace.types.base import Record
from sumtrace.types.text import Sentence, SetAside, Truncation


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
