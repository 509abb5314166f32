"""What `trace` returns."""

from sumtrace.coverage.findings import findings
from sumtrace.types.base import Record, Result, Signature
from sumtrace.types.points import Covered, KeyPoint, Omission
from sumtrace.types.text import Sentence, SetAside
from sumtrace.types.traced import TracedSentence


class Stretch(Record):
    """The source sentences from `first` to `last`, which have `share` of the source's words."""

    first: int
    last: int
    share: float


class Unused(Record):
    """What a summary does not draw on. A speaker whom it names is not among `speakers`."""

    stretches: tuple[Stretch, ...] = ()  # the longest first
    sections: tuple[str, ...] = ()
    speakers: tuple[str, ...] = ()


class Trace(Result):
    """One summary traced to one source.

    Each sentence of `summary` has `sources` with their `weights` and `scores`, `support`, `weak`,
    `candidates`, `spans`, `unmatched`, `faithfulness`, `faithful` and `contradicted_by`.
    Offsets count characters of the whole text. To quote a
    span's source in any form of input, subtract `source[span.source].start` from its
    `source_start` and `source_end`, and slice that sentence's `text`.

    Attributes:
        source: The source's sentences.
        summary: The summary's sentences, each with its sources, phrases and unmatched details.
        position: Where the summary draws from on average: 0 is the start and 1 the end.
        set_aside: What was not traced, such as a preamble or a heading.
        unused: The longest stretches, the sections and the speakers that it does not draw on.
        points: The key points that were given, each placed in the source.
        covered: For each of `points`, whether the summary makes it, or contradicts it.
        omissions: The source's amounts, dates, identifiers, commitments and decisions that the
            summary does not keep, the most important first.
    """

    shown_by = "sumtrace.verbs.trace.page:trace_page"

    signature: Signature
    source: tuple[Sentence, ...]
    summary: tuple[TracedSentence, ...]
    position: float | None
    set_aside: tuple[SetAside, ...] = ()
    warnings: tuple[str, ...] = ()
    unused: Unused = Unused()
    points: tuple[KeyPoint, ...] = ()
    covered: tuple[Covered, ...] = ()
    omissions: tuple[Omission, ...] = ()

    @property
    def missed(self) -> tuple[KeyPoint, ...]:
        """The key points that the summary does not make."""
        pairs = zip(self.points, self.covered, strict=True)
        return tuple(point for point, found in pairs if not found.covered)

    @property
    def findings(self) -> str:
        """Its errors and important omissions as plain text, for a second call. Empty if none."""
        return findings(self.source, self.summary, self.omissions)
