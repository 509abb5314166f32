"""Attributions as they are shown and saved."""

from sumtrace.types.base import Record
from sumtrace.types.points import Covered, KeyPoint, Omission
from sumtrace.types.text import Sentence, SetAside, Truncation


class Candidate(Record):
    """One of the source sentences that scored best for a summary sentence."""

    index: int
    score: float


class Span(Record):
    """A phrase of the summary, and the words of source sentence `source` that it came from.

    The offsets are into the whole summary and the whole source.
    """

    start: int
    end: int
    source: int
    source_start: int
    source_end: int


class Unmatched(Record):
    """A number, date, amount or name that the source does not give: `summary[start:end]`."""

    text: str
    start: int
    end: int


class TracedSentence(Record):
    """A summary sentence and its sources.

    Attributes:
        sources: Indices of the source sentences that it came from.
        weights: Each source's share of the sentence. They sum to 1.
        scores: The method's score for each source.
        supported: Whether it has any source. None from a method that is not calibrated.
        support: The probability of that, or None.
        weak: It keeps its sources, but the evidence for them is thin.
        candidates: The three source sentences that scored best, also when it has no source.
        spans: Which of its words came from which source. Words that no source gave are in none.
        unmatched: Its numbers, dates, amounts and names that the source does not bear out.
        words: Its weight in the summary's position: its content words that have a source.
            None where each sentence weighs the same.
        skipped: Why the method could not trace it, such as an LLM's malformed reply.
        faithfulness: The probability that it is true to the source, or None if it was not read.
        faithful: Whether the source backs it, or None if it was not read.
        contradicted_by: The index of a source sentence that says otherwise. A sentence that is not
            faithful and has none is not backed: the source does not say it.
    """

    text: str
    start: int
    end: int
    sources: tuple[int, ...]
    weights: tuple[float, ...]
    scores: tuple[float, ...]
    supported: bool | None
    support: float | None = None
    weak: bool = False
    candidates: tuple[Candidate, ...] = ()
    spans: tuple[Span, ...] = ()
    unmatched: tuple[Unmatched, ...] = ()
    words: float | None = None
    skipped: str | None = None
    faithfulness: float | None = None
    faithful: bool | None = None
    contradicted_by: int | None = None


class TracedSummary(Record):
    """One system's summary of one document. Positions here are raw, not corrected."""

    sentences: tuple[TracedSentence, ...]
    position: float | None  # None when no sentence is supported
    shift: float | None  # against the run's baseline; None where that has no position
    set_aside: tuple[SetAside, ...] = ()
    truncation: Truncation | None = None
    covered: tuple[Covered, ...] = ()  # parallel to the document's points
    left_out: tuple[str, ...] = ()  # speakers whom it neither draws on nor names
    omissions: tuple[Omission, ...] = ()  # the facts that `kinds` counts as dropped


class TracedDocument(Record):
    """One document of a saved run. Every text is empty if the run keeps no text."""

    id: str
    source: tuple[Sentence, ...]
    summaries: dict[str, TracedSummary]  # the reference is under REFERENCE
    columns: dict[str, str] = {}  # noqa: RUF012 - pydantic copies it; the values of --by
    points: tuple[KeyPoint, ...] = ()
    read: bool = False  # by the entailment model; otherwise `covered` goes by words alone
