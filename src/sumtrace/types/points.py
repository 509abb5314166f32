"""Key points: short statements that a summary should make, and whether each summary does."""

from typing import Literal

from sumtrace.types.base import Estimate, Record

# Origins of key points, beside the reference and a SPEC: two columns, the source's own facts with
# its central sentences, and its facts with the sentences that several systems draw on.
KEY_POINTS, MUST_COVER, FACTS, PEERS = "key_points", "must_cover", "facts", "peers"
CENTRAL = "central"  # the origin of one such central sentence
# The kinds of fact that need no examples from the user.
AMOUNT, DATE, IDENTIFIER = "amount", "date", "identifier"
COMMITMENT, DECISION = "commitment", "decision"
CURVE_BINS = 6

Third = Literal["first", "middle", "last"]
THIRDS: tuple[Third, ...] = ("first", "middle", "last")
ByThird = tuple[Estimate | None, Estimate | None, Estimate | None]  # None: no point lies there


def third_of(position: float) -> int:
    """Return the third of the source, from 0 to 2, that a key point's position is in."""
    return min(int(3 * position), 2)


class KeyPoint(Record):
    """A key point, and where the source makes it."""

    text: str  # empty if the run keeps no text
    position: float | None  # None when no source sentence was found for it
    sources: tuple[int, ...] = ()  # indices of source sentences
    kind: str | None = None  # such as "amount" or "commitment"
    origin: str | None = None  # FACTS, CENTRAL or PEERS, for a sentence of the source itself


class Covered(Record):
    """Whether one summary makes one key point. It is true in a condition just when it does."""

    probability: float
    covered: bool
    contradicted: bool = False  # the summary says otherwise, so the point is not covered

    def __bool__(self) -> bool:
        return self.covered


class Omission(Record):
    """A fact of the source that a summary does not keep.

    Attributes:
        source: The index of the source sentence that states it.
        kind: Such as "amount" or "commitment".
        text: That sentence. It is empty in a saved audit's documents, which hold the source.
        important: Whether a repair asks for it, as for a commitment or a sum of money.
    """

    source: int
    kind: str
    text: str = ""
    important: bool = False


class Quote(Record):
    """One real case of a finding. Its texts are empty if the run keeps no text.

    Attributes:
        id: The document's.
        text: A fact that was dropped, or a summary sentence that is not faithful.
        against: The source sentence that contradicts `text`, if one does.
        sentence: The index of the summary sentence, for an error.
        source: The index of the source sentence that states the fact, or contradicts the error.
    """

    id: str
    text: str
    against: str | None = None
    sentence: int | None = None
    source: int | None = None


class KindDetails(Record):
    """What lies behind the share of one kind of fact that a system keeps."""

    documents: int  # that have such a fact; copies count once
    points: int
    missed: int
    examples: tuple[Quote, ...] = ()  # of misses, from the documents that were read if any were
    prompt_line: str  # a line for the prompt, that asks for this kind


class ErrorDetails(Record):
    """What the entailment model flagged, counted over the summaries that it read."""

    summaries: int
    flagged: int  # summaries with a sentence that is not faithful
    sentences: int
    contradicted: int  # sentences that a source sentence contradicts
    unbacked: int  # the other sentences that are not faithful
    false_alarms: float  # the share of summaries whose flags are put down to length and wording
    sentence_rate: Estimate  # the share of sentences that are not faithful, less false alarms
    examples: tuple[Quote, ...] = ()  # the surest first


class CoverageDetails(Record):
    """What lies behind one system's coverage. A skipped summary covers none of its points."""

    origin: str  # KEY_POINTS, MUST_COVER, REFERENCE, FACTS, PEERS or a SPEC
    documents: int  # that have key points; copies count once
    points: int
    missed: int
    points_by_third: tuple[int, int, int]  # the other points have no place in the source
    curve: tuple[Estimate | None, ...]  # coverage in CURVE_BINS equal stretches of the source
    # Both compare points of the same document, and their p-values are Holm-adjusted.
    trend: Estimate | None  # coverage at the source's end, minus that at its start
    middle_gap: Estimate | None  # coverage of the middle third, minus that of the other two
    weakest_third: Third | None  # None unless position is shown to predict which points are lost
    explanation: str  # those tests, in words
    # Where position predicts a loss: whether it still does among the points of one kind.
    position_within_kinds: bool | None = None
    contradicted: int = 0  # of the missed points, those of which the summary says otherwise
    behind_best: Estimate | None = None  # the first ranked system's paired lead; None for itself
    verified: int = 0  # documents whose points an LLM labelled, to correct the coverage
    tied: bool = False  # it is one of several at the top, among which no lead is shown
    digest: str = ""  # of the points and their scorer; two coverages compare if theirs agree
