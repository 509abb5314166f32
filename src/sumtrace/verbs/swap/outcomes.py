"""What a system's summaries of one group drew on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sumtrace.stats.positions import positions, spread
from sumtrace.types.base import Bools, Floats
from sumtrace.verbs.swap.result import BINS


@dataclass(frozen=True, slots=True)
class SourceUse:
    """What one summary took from each piece of its group, whatever slot the piece was in."""

    histograms: Floats  # (pieces, BINS), by position inside the piece; sums to 1
    counts: Floats  # (pieces,) source sentences drawn on
    positions: Floats  # (pieces,) their mean position; NaN where there are none
    sentences: frozenset[int]
    supported: Bools  # (summary,) whether each sentence has a source

    @property
    def shares(self) -> Floats:
        return np.asarray(self.histograms.sum(axis=1))


@dataclass(frozen=True, slots=True)
class GroupOutcome:
    """One system on one group."""

    orders: tuple[SourceUse, ...]
    again: SourceUse | None  # the first order, run a second time
    cut: bool = False  # whether the system saw only part of any order

    @property
    def effect(self) -> float:
        """The first slot's share minus the last's. Order n has piece n first, and n - 1 last."""
        gaps = [use.shares[n] - use.shares[n - 1] for n, use in enumerate(self.orders)]
        return float(np.mean(gaps))


def source_use(weights: Floats, sizes: Sequence[int]) -> SourceUse:
    """Divide a summary's `weights` among pieces of these `sizes`, laid end to end.

    `weights` is (summary, source). The row of a sentence with no source is 0, but not all are.
    """
    mass = weights.sum(axis=0) / weights.sum()
    pieces = np.split(mass, np.cumsum(sizes)[:-1])
    return SourceUse(
        histograms=np.array([spread(piece, BINS) for piece in pieces]),
        counts=np.array([np.count_nonzero(piece) for piece in pieces], dtype=float),
        positions=np.array(
            [positions(len(p))[p > 0].mean() if p.any() else np.nan for p in pieces]
        ),
        sentences=frozenset(np.flatnonzero(mass).tolist()),
        supported=np.asarray(weights.any(axis=1)),
    )
