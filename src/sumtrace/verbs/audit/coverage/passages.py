"""Passages that a summary has to reach, and how often it misses them."""

from collections import defaultdict

from sumtrace.types.points import KEY_POINTS, MUST_COVER
from sumtrace.verbs.audit.coverage.measure import point_table
from sumtrace.verbs.audit.coverage.origins import Origin
from sumtrace.verbs.audit.coverage.tally import IN_THIRDS, OVERALL, CoverageTally
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.result import MustCover
from sumtrace.verbs.audit.worker import TracedRow


class Passages:
    def __init__(self, origin: Origin) -> None:
        self._set = KEY_POINTS if origin.name == MUST_COVER else MUST_COVER
        self._misses: dict[str, CoverageTally] = defaultdict(CoverageTally)

    def add(self, number: int, traced: TracedRow) -> None:
        if scored := traced.points.sets.get(self._set):
            table = point_table(scored, traced)
            for name in scored.outcomes:
                self._misses[name].add_points(number, table, ~scored.covered(name))

    def revise(self, number: int, traced: TracedRow) -> None:
        if scored := traced.points.sets.get(self._set):
            table = point_table(scored, traced)
            for name in scored.outcomes:
                self._misses[name].read[number] = table.totals(~scored.covered(name))

    def fields(self, totals: Totals) -> Fields:
        names = [name for name in totals.tallies if name in self._misses]
        return Fields({n: {"must_cover": self._missed(n, totals.estimator)} for n in names})

    def _missed(self, name: str, estimator: Estimator) -> MustCover:
        ratios, sizes = self._misses[name].ratios(), self._misses[name].sizes
        return MustCover(
            passages=sizes[OVERALL],
            missed=ratios[OVERALL].share(estimator),
            passages_by_third=tuple(sizes[figure] for figure in IN_THIRDS),
            missed_by_third=tuple(ratios[figure].share(estimator) for figure in IN_THIRDS),
        )
