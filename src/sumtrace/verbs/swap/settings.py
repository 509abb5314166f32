"""The design of the reordering experiment."""

from dataclasses import dataclass
from typing import Literal

from sumtrace.errors import InputError

Pieces = Literal["documents", "sources", "sections"]

MOST_SLOTS = 50  # the text to summarize grows with the square of the slots


@dataclass(frozen=True)
class Design:
    """What is reordered, and what counts as no effect.

    Attributes:
        slots: How many texts are rotated through one input.
        pieces: What those texts are: separate rows, a row's own sources, or a document's sections.
        repeats: How many groups are run twice in the same order, to show how much a summary changes
            by chance alone.
        margin: An order effect too small to matter, as a share of the summary.
    """

    slots: int = 2
    pieces: Pieces = "documents"
    repeats: int = 20
    margin: float = 0.05

    def __post_init__(self) -> None:
        if not 2 <= self.slots <= MOST_SLOTS:
            raise InputError(f"slots must be from 2 to {MOST_SLOTS}, not {self.slots}.")
        if self.pieces not in ("documents", "sources", "sections"):
            raise InputError(f"pieces must be documents, sources or sections, not {self.pieces}.")
        if self.repeats < 0:
            raise InputError(f"repeats must be 0 or more, not {self.repeats}.")
        if not 0 < self.margin < 1:
            raise InputError(f"margin must lie between 0 and 1, not {self.margin}.")
