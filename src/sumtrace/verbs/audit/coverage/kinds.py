"""The share of each kind of fact that each system keeps."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from sumtrace.coverage.kinds.facts import BUILT_IN, prompt_line
from sumtrace.coverage.review import ScoredPoints
from sumtrace.types.base import Floats
from sumtrace.types.points import KindDetails, Quote
from sumtrace.verbs.audit.coverage.origins import Origin
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.quotes import Quotes
from sumtrace.verbs.audit.ratios import Ratio, RatioTally
from sumtrace.verbs.audit.worker import TracedRow

_HALF = 0.5


class KindsKept:
    def __init__(self, origin: Origin, keep_text: bool) -> None:
        self._kinds = list(dict.fromkeys([*origin.kinds, *BUILT_IN]))
        self._tallies: dict[str, RatioTally] = defaultdict(RatioTally)
        # By system, kind, and whether the document was read for meaning.
        self._quotes: dict[tuple[str, str, bool], Quotes] = defaultdict(lambda: Quotes(keep_text))

    def add(self, number: int, traced: TracedRow) -> None:
        if scored := traced.points.kinded:
            table = self._table(scored)
            for name in scored.outcomes:
                self._tallies[name].add(number, scored.covered(name) @ table, table.sum(axis=0))
                self._quote(name, scored, traced, is_read=False)

    def revise(self, number: int, traced: TracedRow) -> None:
        if scored := traced.points.kinded:
            table = self._table(scored)
            for name in scored.outcomes:
                self._tallies[name].read[number] = scored.covered(name) @ table
                self._quote(name, scored, traced, is_read=True)

    @cached_property
    def ratios(self) -> dict[str, dict[str, Ratio]]:
        """By system, then by each kind that its documents have."""
        return {
            name: {kind: r for kind, r in zip(self._kinds, tally.ratios(), strict=True) if len(r)}
            for name, tally in self._tallies.items()
        }

    def fields(self, totals: Totals) -> Fields:
        systems = {}
        for name in totals.tallies.keys() & self.ratios.keys():
            own, is_read = self.ratios[name], bool(self._tallies[name].read)
            kept = {kind: e for kind, ratio in own.items() if (e := ratio.share(totals.estimator))}
            details = {
                kind: KindDetails(
                    documents=totals.estimator.units(ratio.documents),
                    points=ratio.counts.sum(),
                    missed=(
                        ratio.counts
                        - np.where(np.isnan(ratio.labelled), ratio.totals, ratio.labelled)
                    ).sum(),
                    examples=self._quotes[name, kind, is_read].best,
                    prompt_line=prompt_line(kind),
                )
                for kind, ratio in own.items()
            }
            dropped = tuple(k for k, e in kept.items() if e.high is not None and e.high < _HALF)
            systems[name] = {"kinds": kept, "kind_details": details, "dropped": dropped}
        return Fields(systems)

    def _table(self, scored: ScoredPoints) -> Floats:
        return np.array(
            [[point.kind == kind for kind in self._kinds] for point in scored.points], float
        )

    def _quote(self, name: str, scored: ScoredPoints, traced: TracedRow, is_read: bool) -> None:
        if name in traced.row.summaries:
            for kind, point in {
                each.kind or "": each for each in scored.missed(name)[::-1]
            }.items():
                where = int(point.sources.argmax())
                quote = Quote(id=traced.row.document.id, text=point.clauses.text, source=where)
                self._quotes[name, kind, is_read].offer(round(point.importance, 1), quote)
