"""Passages that a summary has to reach, and how often it misses them."""

from collections import defaultdict

from sumtrace.coverage.scoring import COVERED
from sumtrace.verbs.audit.coverage.tally import IN_THIRDS, OVERALL, CoverageTally, weights
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.result import MustCover
from sumtrace.verbs.audit.worker import TracedRow


class Passages:
    def __init__(self) -> None:
        self._misses: dict[str, CoverageTally] = defaultdict(CoverageTally)

    def add(self, number: int, traced: TracedRow) -> None:
        if scored := traced.points.must_cover:
            table = weights(scored.points)
            for name, found in scored.probabilities.items():
                self._misses[name].add(number, table, found < COVERED, scored.novelty[name])

    def fields(self, totals: Totals) -> Fields:
        names = [name for name in totals.tallies if name in self._misses]
        return Fields({n: {"must_cover": self._missed(n, totals.estimator)} for n in names})

    def _missed(self, name: str, estimator: Estimator) -> MustCover:
        ratios = self._misses[name].ratios()
        return MustCover(
            passages=ratios[OVERALL].counts.sum(),
            missed=ratios[OVERALL].share(estimator),
            passages_by_third=tuple(ratios[figure].counts.sum() for figure in IN_THIRDS),
            missed_by_third=tuple(ratios[figure].share(estimator) for figure in IN_THIRDS),
        )
