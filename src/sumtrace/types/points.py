"""Key points: short statements that a summary should make, and whether each summary does."""

from typing import Literal

from sumtrace.types.base import Estimate, Record

# Origins of key points, beside the reference and a SPEC: two columns, and what the systems say.
KEY_POINTS, MUST_COVER, PEERS = "key_points", "must_cover", "peers"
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


class Covered(Record):
    """Whether one summary makes one key point."""

    probability: float
    covered: bool


class CoverageDetails(Record):
    """What lies behind one system's coverage. A skipped summary covers none of its points."""

    origin: str  # KEY_POINTS, MUST_COVER, REFERENCE, PEERS or a SPEC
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
    behind_best: Estimate | None = None  # the first ranked system's paired lead; None for itself
    verified: int = 0  # documents whose points an LLM labelled, to correct the coverage
    tied: bool = False  # it is one of several at the top, among which no lead is shown
    digest: str = ""  # of the points and their scorer; two coverages compare if theirs agree
