"""How each gated figure varies over documents, so that `check` can pair two results."""

from array import array

import numpy as np

from sumtrace.stats.groups import group_of, group_sums
from sumtrace.verbs.audit.coverage.kinds import KindsKept
from sumtrace.verbs.audit.coverage.measure import Coverage
from sumtrace.verbs.audit.errors.details import Details
from sumtrace.verbs.audit.errors.measure import Errors
from sumtrace.verbs.audit.figures import VALUE
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.position.contrasts import differences
from sumtrace.verbs.audit.worker import TracedRow

SHIFT, MIDDLE_SHIFT = "shift", "middle shift"
UNSUPPORTED, COVERAGE = "unsupported rate", "coverage"
ERRORS, FALSE_SENTENCES, MARKED = "error rate", "share of unfaithful sentences", "marked rate"


def kept(kind: str) -> str:
    """Name the measure of how much of one kind is kept."""
    return f"{kind} kept"


class Pairing:
    def __init__(
        self, coverage: Coverage, kinds: KindsKept, errors: Errors, details: Details
    ) -> None:
        self._coverage, self._kinds, self._errors, self._details = coverage, kinds, errors, details
        self._groups = array("B")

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
        marks = self._details.counts[name]
        sums[MARKED] = group_sums(groups[marks.documents], marks["marked"], marks["sentences"])
        summaries, sentences = self._errors.flags[name]
        ratios = {COVERAGE: self._coverage.overall(name)}
        ratios |= {ERRORS: summaries.ratio, FALSE_SENTENCES: sentences.ratio}
        ratios |= {kept(kind): each for kind, each in self._kinds.ratios.get(name, {}).items()}
        for measure, ratio in ratios.items():
            if ratio:
                read = ratio.closely_read()
                sums[measure] = group_sums(groups[read.documents], read.totals, read.counts)
        return sums
