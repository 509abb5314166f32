"""All that an audit keeps of which key points one system covers."""

from collections.abc import Sequence

import numpy as np

from sumtrace.types.base import Bools, Floats
from sumtrace.types.points import CURVE_BINS, KeyPoint, third_of
from sumtrace.verbs.audit.columns import DocumentColumns
from sumtrace.verbs.audit.coverage.ratios import Ratio

# A figure is a column of `weights`: all points, each third, each bin of the curve, and then the
# slopes of coverage on position and on being in each third.
OVERALL = 0
IN_THIRDS = range(1, 4)
IN_BINS = range(4, 4 + CURVE_BINS)
TREND, *GAPS = range(IN_BINS.stop, IN_BINS.stop + 4)


def weights(points: Sequence[KeyPoint]) -> Floats:
    """Return (points, figures), so that a figure is sum(covered * weight) / sum(weight ** 2).

    A slope's weights are centred in each document. It then compares points of one document with
    each other, and a document that is hard to summarize cannot pass for an effect of position.
    """
    table = np.zeros((len(points), GAPS[-1] + 1))
    table[:, OVERALL] = 1
    placed = [at for at, point in enumerate(points) if point.position is not None]
    for at in placed:
        position = points[at].position or 0
        third = third_of(position)
        table[at, [IN_THIRDS[third], IN_BINS[int(CURVE_BINS * position)], GAPS[third]]] = 1
        table[at, TREND] = position
    if placed:
        table[placed, TREND:] -= table[placed, TREND:].mean(axis=0)
    return table


class CoverageTally:
    def __init__(self) -> None:
        self._columns = DocumentColumns()
        self._labels: dict[int, Floats] = {}

    def add(self, number: int, table: Floats, covered: Bools, novelty: float) -> None:
        """Tally one summary. `table` holds the `weights` of its document's points."""
        counts = (table * table).sum(axis=0)
        self._columns.add(number, totals=covered @ table, counts=counts, novelty=novelty)

    def add_labels(self, number: int, table: Floats, covered: Bools) -> None:
        self._labels[number] = covered @ table

    @property
    def novelty(self) -> float:
        """The mean share of a summary's content words that its source lacks."""
        return float(self._columns["novelty"].mean())

    def ratios(self) -> list[Ratio]:
        """Return each figure, in the order of the columns of `weights`."""
        documents, totals = self._columns.documents, self._columns["totals"]
        labelled = np.full_like(totals, np.nan)
        for number, labels in self._labels.items():
            labelled[np.searchsorted(documents, number)] = labels
        figures = zip(totals.T, self._columns["counts"].T, labelled.T, strict=True)
        return [Ratio.of(documents, *each) for each in figures]
