"""What the reordering experiment finds.

A group is K pieces of text (two make the paper's pair). Each of its K orders is one input, and
each piece takes each slot once. The group is the unit of every interval and test.
"""

from typing import Literal

from sumtrace.types.base import Estimate, Record, SavedResult, Signature, Skipped
from sumtrace.types.generation import Usage
from sumtrace.verbs.swap.settings import Design

SwapVerdict = Literal[
    "primacy", "recency", "skips_middle", "favours_middle", "equivalent", "inconclusive"
]  # the two about the middle need three slots or more

BINS = 10


class PairedTest(Record):
    """A paired t-test of one document's figure when it comes first and when it comes second."""

    pairs: int
    first: float
    second: float
    difference: float  # second minus first, as the paper prints it: positive is recency
    p: float | None  # not adjusted; None for one pair


class PaperDocument(Record):
    """The paper's Doc1 or Doc2. A test is None when no pair has the figure in both orders."""

    sentences: PairedTest | None  # Table 3: how many of its sentences the summary draws on
    position: PairedTest | None  # Table 4: their mean position inside the document
    # Figure 4: where inside the document the summary draws from. BINS shares that sum to 1, or
    # all 0 if it never draws on the document.
    histogram_first: tuple[float, ...]
    histogram_second: tuple[float, ...]


class Slot(Record):
    """One place in the input. With no effect of order, its share is 1 / slots."""

    share: Estimate
    histogram: tuple[float, ...]  # BINS parts of `share`, by position inside the slot's piece


class NoiseFloor(Record):
    """How much summaries change with the order, beside how much they change by chance alone.

    A change is the share of a summary that moves from some pieces to others. All are measured on
    the repeated groups. An overlap is the Jaccard index of the source sentences drawn on.
    """

    groups: int
    same_order: Estimate
    other_order: Estimate
    excess: Estimate  # other_order minus same_order, with a paired test
    overlap_same_order: Estimate
    overlap_other_order: Estimate


class SystemSwap(Record):
    """One system's findings."""

    groups: int
    order_effect: Estimate  # the first slot's share minus the last's: positive is primacy
    uncut_order_effect: Estimate | None  # on the groups seen whole; None if that is all or none
    middle_effect: Estimate | None  # the inner slots' share minus an even one; None for 2 slots
    verdict: SwapVerdict
    explanation: str  # the verdict in words, which begin with the caveats
    groups_needed: int | None  # in all, to settle an inconclusive verdict
    slots: tuple[Slot, ...]
    effects: tuple[float, ...]  # each group's order effect
    noise_floor: NoiseFloor | None  # None without repeats
    paper: tuple[PaperDocument, PaperDocument] | None  # None unless there are 2 slots
    usage: Usage | None  # None for replies read from a file
    caveats: tuple[str, ...] = ()  # what was cut or left out, and so undermines the verdict
    balanced_command: str | None = None  # repeats this swap with the system's `balanced/` form

    @property
    def finding(self) -> str:
        """The explanation without the caveats that it begins with."""
        return self.explanation.removeprefix(" ".join(self.caveats)).strip()


class Swap(SavedResult):
    """Whether the order of the input causes a bias. Each of `systems` has a `verdict`, and:

    - `order_effect`: the first slot's share of the summary minus the last's. Positive is primacy.
    - `middle_effect`: with K slots, three or more, the inner slots' share minus (K - 2) / K.
    - `uncut_order_effect`: the order effect on the groups that the system saw whole.
    - `noise_floor`: how much a summary changes when the same input is sent again, beside how much
      it changes when the order does.
    - `groups_needed`: about how many groups would settle an inconclusive verdict.
    - `paper`: the paired t-tests of Rahimi et al.'s Tables 3 and 4, and Figure 4's histograms.
      Their `difference` is second minus first, so its sign is opposite to `order_effect`'s.
    - `caveats`: cut inputs, skipped groups and sentences with no source.

    Attributes:
        failed: Systems that gave no usable group. The command then exits with 3.
        skipped: Empty rows, copies and near copies of an earlier row, leftover rows and failures.
    """

    shown_by = "sumtrace.verbs.swap.page:swap_page"

    format: int = 1
    signature: Signature
    corpus: str  # a digest of the texts that were reordered, however they were grouped
    design: Design
    documents: int  # rows that went into a group
    groups: int
    systems: dict[str, SystemSwap]
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    failed: tuple[str, ...] = ()  # systems that were run and gave no usable group


class Export(Record):
    """A file of reordered inputs, for a system that cannot be called from here."""

    path: str
    inputs: int
    groups: int
    skipped: tuple[Skipped, ...] = ()
