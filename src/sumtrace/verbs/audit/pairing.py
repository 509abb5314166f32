"""How each gated figure varies over documents, so that `check` can pair two results."""

from array import array

import numpy as np

from sumtrace.stats.groups import group_of, group_sums
from sumtrace.verbs.audit.coverage.measure import Coverage
from sumtrace.verbs.audit.figures import VALUE
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.position.contrasts import differences
from sumtrace.verbs.audit.worker import TracedRow

SHIFT, MIDDLE_SHIFT = "shift", "middle shift"
UNSUPPORTED, COVERAGE = "unsupported rate", "coverage"


class Pairing:
    def __init__(self, coverage: Coverage) -> None:
        self._coverage, self._groups = coverage, array("B")

    def add(self, number: int, traced: TracedRow) -> None:
        self._groups.append(group_of(traced.row.source.texts))

    def fields(self, totals: Totals) -> Fields:
        return Fields({name: {"by_group": self._sums(name, totals)} for name in totals.tallies})

    def _sums(self, name: str, totals: Totals) -> dict[str, tuple[float, ...]]:
        groups, tally = np.array(self._groups), totals.tallies[name]
        counted = tally.summaries
        sums = {
            UNSUPPORTED: group_sums(
                groups[counted.documents], counted["unsupported"], counted["sentences"]
            )
        }
        if name in totals.baselines:
            shifts = differences(tally, totals.baselines[name], totals.informative)
            values = shifts.values[:, VALUE]
            sums[SHIFT] = group_sums(groups[shifts.documents], values[:, 0])
            sums[MIDDLE_SHIFT] = group_sums(groups[shifts.documents], values[:, 2])
        if covered := self._coverage.overall(name):
            sums[COVERAGE] = group_sums(groups[covered.documents], covered.totals, covered.counts)
        return sums
