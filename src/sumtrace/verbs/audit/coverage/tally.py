"""All that an audit keeps of which key points one system covers."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sumtrace.types.base import Bools, Floats
from sumtrace.types.points import CURVE_BINS, KeyPoint, third_of
from sumtrace.verbs.audit.ratios import RatioTally

# A figure is a column of a `PointTable`: all points, each third, each bin of the curve, the slopes
# of coverage on position and on being in each third, and those slopes among points of one kind.
OVERALL = 0
IN_THIRDS = range(1, 4)
IN_BINS = range(4, 4 + CURVE_BINS)
TREND, *GAPS = range(IN_BINS.stop, IN_BINS.stop + 4)
WITHIN_KINDS = 4  # added to a slope's column


class PointTable:
    """One document's points, such that a figure is sum(`totals`) / sum(`counts`) over documents.

    A slope's column is centred in each document. It then compares points of one document with
    each other, and a document that is hard to summarize cannot pass for an effect of position.
    """

    def __init__(self, points: Sequence[KeyPoint], weights: Sequence[float]) -> None:
        table, self._weights = np.zeros((len(points), GAPS[-1] + 1)), np.array(weights)
        table[:, OVERALL] = 1
        for row, point in zip(table, points, strict=True):
            if (position := point.position) is not None:
                third = third_of(position)
                row[[IN_THIRDS[third], IN_BINS[int(CURVE_BINS * position)], GAPS[third]]] = 1
                row[TREND] = position
        placed = np.array([point.position is not None for point in points])
        kinds, slopes = np.array([point.kind or "" for point in points]), table[:, TREND:]
        # Central sentences of no kind have nothing in common, so they cannot rule a kind out.
        alike = placed & np.array([bool(each.kind or not each.origin) for each in points])
        within = sum(self._centred(slopes, alike & (kinds == kind)) for kind in sorted(set(kinds)))
        self._table = np.column_stack([table[:, :TREND], self._centred(slopes, placed), within])
        self.counts: Floats = self._weights @ self._table**2
        self.sizes = table[:, : IN_THIRDS.stop].sum(axis=0).astype(int).tolist()

    def totals(self, covered: Bools) -> Floats:
        totals: Floats = (covered * self._weights) @ self._table
        return totals

    def _centred(self, slopes: Floats, among: Bools) -> Floats:
        weights = self._weights * among
        centred: Floats = (slopes - weights @ slopes / (weights.sum() or 1)) * among[:, None]
        return centred


class CoverageTally(RatioTally):
    """The figures, and the plain counts of points that lie behind them."""

    def __init__(self) -> None:
        super().__init__()
        self.sizes = Counter[int]()  # of OVERALL and IN_THIRDS
        self.lost: dict[int, tuple[int, int]] = {}  # missed and contradicted, in each document

    def add_points(self, number: int, table: PointTable, hits: Bools) -> None:
        self.add(number, table.totals(hits), table.counts)
        self.sizes.update(dict(enumerate(table.sizes)))
