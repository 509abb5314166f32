"""How many key points each system covers, and where it loses them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from sumtrace.coverage.review import ScoredPoints
from sumtrace.coverage.scoring import scorer_digest
from sumtrace.store.cache import digest
from sumtrace.types.base import Skipped
from sumtrace.types.points import FACTS, PEERS, CoverageDetails
from sumtrace.verbs.audit.coverage.origins import NAMED_ORIGINS, Origin, lacking
from sumtrace.verbs.audit.coverage.position import position_tests
from sumtrace.verbs.audit.coverage.tally import (
    IN_BINS,
    IN_THIRDS,
    OVERALL,
    CoverageTally,
    PointTable,
)
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.ratios import Ratio
from sumtrace.verbs.audit.worker import TracedRow


def point_table(scored: ScoredPoints, traced: TracedRow) -> PointTable:
    records = [point.record(traced.row.source) for point in scored.points]
    # A date inside a commitment is lost with it, so facts of one sentence count as one kind here.
    first = {each.sources: each.kind for each in reversed(records) if each.origin}
    records = [e.model_copy(update={"kind": first.get(e.sources, e.kind)}) for e in records]
    return PointTable(records, [point.weight for point in scored.points])


class Coverage:
    def __init__(self, origin: Origin) -> None:
        self._origin = origin
        self._tallies: dict[str, CoverageTally] = defaultdict(CoverageTally)
        self._offers: Counter[str | None] = Counter()
        self._skipped: list[Skipped] = []
        self._digest = self._pointless = 0
        self.details: dict[str, CoverageDetails] = {}  # once `fields` has been called

    def add(self, number: int, traced: TracedRow) -> None:
        found = traced.points
        self._offers[found.offers] += 1
        if found.failure:
            reason = f"no key points, as {self._origin.name} failed ({found.failure})"
            self._skipped.append(Skipped(id=traced.row.document.id, system=None, reason=reason))
        if not (scored := found.key_points):
            self._pointless += 1
            return
        self._digest += int.from_bytes(digest(sorted(p.clauses.text for p in scored.points)))
        table = point_table(scored, traced)
        for name in scored.outcomes:
            self._tallies[name].add_points(number, table, scored.covered(name))
            self._count(number, name, scored)

    def revise(self, number: int, traced: TracedRow) -> None:
        if scored := traced.points.key_points:
            table = point_table(scored, traced)
            for name in scored.outcomes:
                self._tallies[name].read[number] = table.totals(scored.covered(name))
                self._count(number, name, scored)

    def verify(self, number: int, name: str, traced: TracedRow) -> None:
        """Take one summary's points as an LLM labelled them."""
        if scored := traced.points.key_points:
            self._tallies[name].verified[number] = point_table(scored, traced).totals(
                scored.covered(name)
            )
            self._count(number, name, scored)

    def _count(self, number: int, name: str, scored: ScoredPoints) -> None:
        contradicted = sum(each.contradicted for each in scored.outcomes[name])
        self._tallies[name].lost[number] = int((~scored.covered(name)).sum()), contradicted

    @cached_property
    def _ratios(self) -> dict[str, list[Ratio]]:
        return {name: tally.ratios() for name, tally in self._tallies.items()}

    def overall(self, name: str) -> Ratio | None:
        """Return a system's covered points and all its points, in each document."""
        return self._ratios[name][OVERALL] if name in self._ratios else None

    def fields(self, totals: Totals) -> Fields:
        estimator = totals.estimator
        ratios = {name: own for name, own in self._ratios.items() if name in totals.tallies}
        tests, systems = position_tests(ratios, estimator), {}
        for name, own in ratios.items():
            overall, tally = own[OVERALL], self._tallies[name]
            missed, contradicted = map(sum, zip(*tally.lost.values(), strict=True))
            self.details[name] = CoverageDetails(
                origin=self._origin.name,
                documents=estimator.units(overall.documents),
                points=tally.sizes[OVERALL],
                missed=missed,
                contradicted=contradicted,
                points_by_third=tuple(tally.sizes[figure] for figure in IN_THIRDS),
                curve=tuple(own[figure].share(estimator) for figure in IN_BINS),
                verified=overall.verified(estimator) if tally.verified else 0,
                digest=digest(self._digest % 2**64, scorer_digest()).hex()[:16],
                **vars(tests[name]),
            )
            systems[name] = {
                "coverage": overall.share(estimator),
                "coverage_thirds": tuple(own[figure].share(estimator) for figure in IN_THIRDS),
                "key_points": self.details[name],
            }
        return Fields(systems, skipped=self._skipped, warnings=list(self._warnings()))

    def _warnings(self) -> Iterator[str]:
        origin, rows = self._origin.name, self._offers.total()
        better = NAMED_ORIGINS[: NAMED_ORIGINS.index(origin)] if origin in NAMED_ORIGINS else ()
        for name in better if self._origin.chosen else ():
            if self._offers[name]:
                yield f"Later rows have better key points. To use them, pass --key-points {name}."
        if origin in (FACTS, PEERS):
            if self._pointless == rows:
                yield "No source has a fact or a sentence that could be a key point."
        elif origin in NAMED_ORIGINS and self._pointless == rows:
            yield lacking(origin) if not self._origin.chosen else "No row has a usable key point."
        elif origin and self._pointless:
            yield f"Coverage leaves out {self._pointless:,} of {rows:,} documents: no key points."
