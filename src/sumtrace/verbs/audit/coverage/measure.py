"""How many key points each system covers, where it loses them, and which system covers most."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from sumtrace.coverage.origins import NAMED_ORIGINS, Origin, lacking
from sumtrace.coverage.scoring import COVERED, scorer_digest
from sumtrace.errors import DocumentError
from sumtrace.store.cache import digest
from sumtrace.types.base import Skipped
from sumtrace.types.points import PEERS, CoverageDetails
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.coverage.position import position_tests
from sumtrace.verbs.audit.coverage.ratios import Ratio
from sumtrace.verbs.audit.coverage.tally import (
    IN_BINS,
    IN_THIRDS,
    OVERALL,
    CoverageTally,
    weights,
)
from sumtrace.verbs.audit.decision.ranking import Entrant, rank
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.worker import TracedRow

Covers = Callable[[Sequence[tuple[str, str]]], Sequence[bool | DocumentError]]


class Coverage:
    def __init__(self, origin: Origin) -> None:
        self._origin = origin
        self._tallies: dict[str, CoverageTally] = defaultdict(CoverageTally)
        self._offers: Counter[str | None] = Counter()
        self._skipped: list[Skipped] = []
        self._digest = self._pointless = self._unjudged = 0

    def add(self, number: int, traced: TracedRow) -> None:
        found = traced.points
        self._offers[found.offers] += 1
        if found.failure:
            reason = f"no key points, as {self._origin.name} failed ({found.failure})"
            self._skipped.append(Skipped(id=traced.row.document.id, system=None, reason=reason))
        if not (scored := found.key_points):
            self._pointless += 1
            return
        self._digest += int.from_bytes(digest(sorted(point.text for point in scored.points)))
        table = weights(scored.points)
        for name, probabilities in scored.probabilities.items():
            self._tallies[name].add(number, table, probabilities >= COVERED, scored.novelty[name])

    def verify(self, sample: Mapping[int, TracedRow], covers: Covers) -> None:
        """Have an LLM label the points of a random `sample` of documents, given by number.

        `covers` answers for each (point, summary). A summary with any malformed answer is left
        unlabelled. A skipped one needs no asking, but as large a share of those is left out, or
        a failing judge would leave a sample of skipped summaries alone.
        """
        asked = [
            (number, name, scored.points, traced.row.summaries.get(name))
            for number, traced in sample.items()
            if (scored := traced.points.key_points)
            for name in scored.probabilities
        ]
        pairs = [(p.text, "\n".join(s.texts)) for _, _, points, s in asked if s for p in points]
        answers = iter(covers(pairs))
        answered: dict[str, list[bool]] = defaultdict(list)
        skipped = defaultdict(list)
        for number, name, points, summary in asked:
            if not summary:
                skipped[name].append((number, points))
                continue
            labels = [next(answers) for _ in points]
            answered[name].append(not any(isinstance(each, DocumentError) for each in labels))
            if answered[name][-1]:
                self._tallies[name].add_labels(number, weights(points), np.array(labels))
            else:
                self._unjudged += 1
        for name, own in skipped.items():
            for number, points in own[: round(len(own) * float(np.mean(answered[name] or [True])))]:
                self._tallies[name].add_labels(number, weights(points), np.zeros(len(points), bool))

    def overall(self, name: str) -> Ratio | None:
        """Return a system's covered points and all its points, in each document."""
        return self._tallies[name].ratios()[OVERALL] if name in self._tallies else None

    def fields(self, totals: Totals) -> Fields:
        estimator = totals.estimator
        ratios = {n: self._tallies[n].ratios() for n in totals.tallies if n in self._tallies}
        warnings = list(self._warnings())
        if self._origin.name == PEERS and len(ratios) == 1:
            warnings.append(
                f"There is no coverage: only {next(iter(ratios))} has usable summaries, so the "
                "pooled key points would be its own."
            )
            ratios = {}
        entrants = {
            name: Entrant(own[OVERALL], self._tallies[name].novelty)
            for name, own in ratios.items()
            if name != REFERENCE
        }
        ranking, tests = rank(entrants, estimator), position_tests(ratios, estimator)
        systems = {}
        for name, own in ratios.items():
            overall = own[OVERALL]
            details = CoverageDetails(
                origin=self._origin.name,
                documents=estimator.units(overall.documents),
                points=overall.counts.sum(),
                missed=overall.counts.sum() - overall.totals.sum(),
                points_by_third=tuple(own[figure].counts.sum() for figure in IN_THIRDS),
                curve=tuple(own[figure].share(estimator) for figure in IN_BINS),
                behind_best=ranking.behind.get(name),
                verified=overall.verified(estimator),
                tied=name in ranking.tied,
                digest=digest(self._digest % 2**64, scorer_digest()).hex()[:16],
                **vars(tests[name]),
            )
            systems[name] = {
                "coverage": overall.share(estimator),
                "coverage_thirds": tuple(own[figure].share(estimator) for figure in IN_THIRDS),
                "key_points": details,
            }
        return Fields(systems, {"ranking": ranking.order}, self._skipped, warnings)

    def _warnings(self) -> Iterator[str]:
        origin, rows = self._origin.name, self._offers.total()
        better = (
            NAMED_ORIGINS[: NAMED_ORIGINS.index(origin)]
            if origin in NAMED_ORIGINS
            else NAMED_ORIGINS
        )
        for name in better if self._origin.chosen else ():
            if self._offers[name]:
                yield f"Later rows have better key points. To use them, pass --key-points {name}."
        if origin in NAMED_ORIGINS and origin != PEERS and self._pointless == rows:
            yield lacking(origin) if not self._origin.chosen else "No row has a usable key point."
        elif origin and self._pointless:
            yield f"Coverage leaves out {self._pointless:,} of {rows:,} documents: no key points."
        if self._unjudged:
            yield (
                f"The LLM's answers on the key points of {self._unjudged:,} summaries were "
                "malformed or failed, so those do not correct the coverage."
            )
