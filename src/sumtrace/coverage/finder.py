"""The key points of a batch of documents, each scored against every summary."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.phrases.terms import SourceIndex, index_source
from sumtrace.attribution.spans import Links, link
from sumtrace.coverage.origins import Origin, offered
from sumtrace.coverage.pieces import summarize_pieces
from sumtrace.coverage.placing import Point, attribute, clause_points, place
from sumtrace.coverage.pooling import grounded_points, pool
from sumtrace.coverage.scoring import PointScorer, ReadSummary, novelty
from sumtrace.errors import DocumentError
from sumtrace.types.attribution import Attribution
from sumtrace.types.base import Floats
from sumtrace.types.points import KEY_POINTS, MUST_COVER, PEERS, KeyPoint
from sumtrace.types.text import REFERENCE, Row, Summary


@dataclass(frozen=True)
class ScoredPoints:
    """Some points of one document. Each mapping is by system, skipped summaries included."""

    points: tuple[KeyPoint, ...]
    probabilities: Mapping[str, Floats]  # parallel to `points`
    novelty: Mapping[str, float]  # the share of a summary's content words that the source lacks


@dataclass(frozen=True)
class RowPoints:
    """What was found in one document."""

    key_points: ScoredPoints | None = None
    must_cover: ScoredPoints | None = None  # scored whatever the origin of the key points is
    offers: str | None = None  # the best origin that this document has
    failure: str | None = None  # why a SPEC gave it no points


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
        self._listed = PointScorer(attributor.method, listed=True)
        self._scorer = (
            self._listed
            if origin.name == KEY_POINTS
            else PointScorer(attributor.method, listed=False)
        )

    def place(self, rows: Sequence[Row]) -> list[PlacedPoints]:
        """Place the points that the rows' columns give, or that a SPEC draws from them."""
        passages = place([(row.document.must_cover, row.source) for row in rows], self._attributor)
        points: Sequence[list[Point] | DocumentError] = [[] for _ in rows]
        if self._origin.name == KEY_POINTS:
            points = place([(r.document.key_points, r.source) for r in rows], self._attributor)
        elif self._origin.system:
            sources = [row.source for row in rows]
            drafts = summarize_pieces(self._origin.system, sources, self._language)
            points = [self._drawn(row, draft) for row, draft in zip(rows, drafts, strict=True)]
        return list(map(PlacedPoints, points, passages))

    def find(
        self,
        row: Row,
        placed: PlacedPoints,
        attributions: Mapping[str, Attribution],
        links: Mapping[str, Links],
    ) -> RowPoints:
        """Score one row's points against its summaries. Both mappings are by system."""
        origin, offers = self._origin.name, offered(row.document, self._running)
        if not origin and not placed.must_cover:
            return RowPoints(offers=next(iter(offers), None))
        index = index_source(row.source, self._language)
        nothing = ReadSummary((), np.zeros((0, len(row.source.sentences))))
        read = dict.fromkeys([*row.document.summaries, *self._running], nothing) | {
            name: ReadSummary.of(summary, attributions[name], self._language)
            for name, summary in row.summaries.items()
        }
        must_cover = _scored(row, placed.must_cover, read, self._listed, index)
        points = placed.key_points
        failure = str(points) if isinstance(points, DocumentError) else None
        if origin == MUST_COVER:
            key_points = must_cover
        elif origin == PEERS:
            key_points = self._pooled(row, read, links, index) if PEERS in offers else None
        else:
            if origin == REFERENCE and (reference := read.pop(REFERENCE, None)):
                sentences = zip(reference.sentences, reference.sources, strict=True)
                points = [point for each in sentences for point in clause_points(*each, index)]
            key_points = _scored(
                row, points if isinstance(points, list) else [], read, self._scorer, index
            )
        return RowPoints(key_points, must_cover, next(iter(offers), None), failure)

    def _drawn(self, row: Row, draft: Summary | DocumentError) -> list[Point] | DocumentError:
        if isinstance(draft, DocumentError):
            return draft
        (attribution,) = attribute([(draft.texts, row.source)], self._attributor)
        read = ReadSummary.of(draft, attribution, self._language)
        links = link(draft, row.source, attribution, self._language)
        points = grounded_points(read, links, index_source(row.source, self._language))
        return points or DocumentError("none of its sentences has a source")

    def _pooled(
        self,
        row: Row,
        read: Mapping[str, ReadSummary],
        links: Mapping[str, Links],
        index: SourceIndex,
    ) -> ScoredPoints | None:
        peers = {name: each for name, each in read.items() if name != REFERENCE}
        linked = [links.get(name) for name in peers]
        points, probabilities = pool(list(peers.values()), linked, self._scorer, index)
        return _record(row, points, peers, probabilities, index)


def _scored(
    row: Row,
    points: list[Point],
    read: Mapping[str, ReadSummary],
    scorer: PointScorer,
    index: SourceIndex,
) -> ScoredPoints | None:
    scores = scorer.score(points, list(read.values()), index)
    return _record(row, points, read, scores.probabilities, index)


def _record(
    row: Row,
    points: list[Point],
    read: Mapping[str, ReadSummary],
    probabilities: Floats,
    index: SourceIndex,
) -> ScoredPoints | None:
    if not points:
        return None
    new = {
        name: novelty([term for sentence in summary.sentences for term in sentence.terms], index)
        for name, summary in read.items()
    }
    records = tuple(point.record(row.source) for point in points)
    return ScoredPoints(records, dict(zip(read, probabilities.T, strict=True)), new)
