"""The key points of a batch of documents, each scored against every summary by its words."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.phrases.clauses import read_clauses
from sumtrace.attribution.spans import link
from sumtrace.coverage.kinds.facts import FactFinder
from sumtrace.coverage.placing import Point, attribute, place, sureness
from sumtrace.coverage.review import Review, ScoredPoints
from sumtrace.coverage.scoring import PointScorer, ReadSummary, novelty
from sumtrace.entailment.premises import Premises
from sumtrace.errors import DocumentError
from sumtrace.types.points import FACTS, KEY_POINTS, MUST_COVER, PEERS
from sumtrace.types.text import REFERENCE, Row, Summary
from sumtrace.verbs.audit.coverage.origins import Origin, offered
from sumtrace.verbs.audit.coverage.pieces import summarize_pieces
from sumtrace.verbs.audit.coverage.sentences import central_points, shared_points

_REPEATED = 0.75  # a point that has this share of its words in another adds nothing


@dataclass(frozen=True)
class RowPoints:
    """What was found in one document.

    Attributes:
        sets: KEY_POINTS are the audit's own, from any origin. MUST_COVER is that column, where it
            is not the origin. FACTS are the source's, where the key points are a reference's.
        novelty: For each system, the share of its content words that the source lacks.
        offers: The best origin that this document has.
        failure: Why a SPEC gave it no points.
    """

    sets: Mapping[str, ScoredPoints] = field(default_factory=dict)
    novelty: Mapping[str, float] = field(default_factory=dict)
    offers: str | None = None
    failure: str | None = None

    @property
    def key_points(self) -> ScoredPoints | None:
        return self.sets.get(KEY_POINTS)

    @property
    def kinded(self) -> ScoredPoints | None:
        """The points by whose kinds the summaries are measured."""
        return self.sets.get(FACTS) or self.key_points


@dataclass(frozen=True)
class PlacedPoints:
    """The points that need no summary of the audit, and so are placed batch by batch."""

    key_points: list[Point] | DocumentError
    must_cover: list[Point]


class PointFinder:
    """Call `place` on a batch, then `find` on each of its rows."""

    def __init__(self, origin: Origin, attributor: Attributor, running: Collection[str]) -> None:
        self._origin, self._attributor, self._running = origin, attributor, running
        self._language = attributor.method.language
        self._scorer = PointScorer(attributor.method)
        self._facts = FactFinder(attributor.method, origin.kinds, origin.usual)

    def place(self, rows: Sequence[Row]) -> list[PlacedPoints]:
        """Place the points that the rows' columns give, or that a SPEC draws from them."""
        passages = place([(row.document.must_cover, row.source) for row in rows], self._attributor)
        points: Sequence[list[Point] | DocumentError] = [[] for _ in rows]
        if self._origin.name == KEY_POINTS:
            points = place([(r.document.key_points, r.source) for r in rows], self._attributor)
        elif self._origin.name == MUST_COVER:
            points, passages = passages, [[] for _ in rows]
        elif self._origin.system:
            sources = [row.source for row in rows]
            drafts = summarize_pieces(self._origin.system, sources, self._language)
            points = [self._drawn(row, draft) for row, draft in zip(rows, drafts, strict=True)]
        return list(map(PlacedPoints, points, passages))

    def find(self, row: Row, placed: PlacedPoints, review: Review) -> RowPoints:
        """Score one row's points against its summaries."""
        origin, offers = self._origin.name, offered(row.document, self._running)[0]
        if not origin and not placed.must_cover:
            return RowPoints(offers=offers)
        premises = Premises(row.source, self._language)
        nothing = ReadSummary((), np.zeros((0, len(row.source.sentences))))
        read = dict.fromkeys([*row.document.summaries, *self._running], nothing)
        read |= review.read_summaries(premises)
        sets: dict[str, list[Point]] = {MUST_COVER: placed.must_cover}
        if origin == FACTS:
            facts, routine = self._facts.find(row.source)
            sets[KEY_POINTS] = facts + central_points(routine, premises)
        elif origin == PEERS:
            facts, routine = self._facts.find(row.source)
            sets[KEY_POINTS] = facts + shared_points(read, routine, premises)
        elif origin == REFERENCE:
            sets[FACTS] = self._facts.find(row.source)[0]
            if reference := row.summaries.get(REFERENCE):
                points = self._sentences(reference, read[REFERENCE].sources)
                sets[KEY_POINTS] = self._facts.with_kinds(points)
        elif isinstance(placed.key_points, list):
            sets[KEY_POINTS] = self._facts.with_kinds(placed.key_points)
        scored = {}
        for key, points in sets.items():
            is_own = key == KEY_POINTS and origin == REFERENCE
            names = [name for name in read if name != REFERENCE or not is_own]
            if points and names:
                outcomes = self._scorer.score(points, [read[name] for name in names], premises)
                scored[key] = ScoredPoints(points, dict(zip(names, outcomes, strict=True)))
        failure = placed.key_points if isinstance(placed.key_points, DocumentError) else None
        new = {name: novelty(each, premises.index) for name, each in read.items()}
        return RowPoints(scored, new, offers, str(failure) if failure else None)

    def _sentences(self, summary: Summary, sources: np.ndarray) -> list[Point]:
        """Make a point of each whole sentence. A clause cut from one would state nothing alone."""
        read = (read_clauses(text, self._language) for text in summary.texts)
        return [Point(each, own) for each, own in zip(read, sources, strict=True) if each.terms]

    def _drawn(self, row: Row, draft: Summary | DocumentError) -> list[Point] | DocumentError:
        """Make points of a SPEC's sentences, but not of repeats or of what may be invented."""
        if isinstance(draft, DocumentError):
            return draft
        (attribution,) = attribute([(draft.texts, row.source)], self._attributor)
        marks = link(draft, row.source, attribution, self._language).unmatched
        sound = sureness(attribution) * np.array([not each for each in marks])[:, None]
        points = [each for each in self._sentences(draft, sound) if each.sources.any()]
        kept: list[Point] = []
        for point in sorted(points, key=lambda each: -len(each.clauses.terms)):
            if not any(_repeats(point, other) for other in kept):
                kept.append(point)
        kept.sort(key=lambda each: int(each.sources.argmax()))
        return kept or DocumentError("none of its sentences has a source")


def _repeats(point: Point, other: Point) -> bool:
    terms = set(point.clauses.terms)
    new = terms.difference(other.clauses.terms)
    same_source = point.sources.argmax() == other.sources.argmax()
    return len(new) <= (1 - _REPEATED) * len(terms) * same_source and all(map(str.isalpha, new))
