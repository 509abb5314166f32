"""One pool of key points from what summarizers say, with each thing in it once."""

from collections.abc import Iterable, Sequence

import numpy as np

from sumtrace.attribution.phrases.terms import SourceIndex
from sumtrace.attribution.spans import Links
from sumtrace.coverage.conflicts import Conflicts
from sumtrace.coverage.placing import Point, clause_points
from sumtrace.coverage.scoring import COVERED, PointScorer, ReadSummary
from sumtrace.store.cache import digest
from sumtrace.types.base import Floats

_REPEATED = 0.75  # a point that has this share of its words in another adds nothing


def grounded_points(summary: ReadSummary, links: Links, index: SourceIndex) -> list[Point]:
    """Make points of a summary's clauses, but not of repeats or of what may be invented."""
    points = (
        point
        for sentence, sources, unmatched in zip(
            summary.sentences, summary.sources, links.unmatched, strict=True
        )
        if sources.any()
        for point in clause_points(sentence, sources, index)
        if not any(detail.text in point.clauses.text for detail in unmatched)
        and not index.postings.keys().isdisjoint(point.clauses.terms)
    )
    return _without_repeats(points, index)


def pool(
    summaries: Sequence[ReadSummary],
    links: Sequence[Links | None],
    scorer: PointScorer,
    index: SourceIndex,
) -> tuple[list[Point], Floats]:
    """Pool the summaries' points, and return them with the probabilities (points, summaries).

    Each summary in turn adds the points that none before it covers. So near twins add theirs
    once, and cannot outvote a third system. The turns fall by the texts, never by a system's name.
    """
    own = [
        grounded_points(summary, linked, index) if linked else []
        for summary, linked in zip(summaries, links, strict=True)
    ]
    points = [point for each in own for point in each]
    authors = np.repeat(np.arange(len(own)), [len(each) for each in own])
    scores = scorer.score(points, summaries, index)
    covers = scores.probabilities >= COVERED
    sound = np.array(
        [
            not any(
                _better_attested(Point(s.sentences[at], s.sources[at]), point, index)
                for s, at in zip(summaries, rivals, strict=True)
                if at >= 0
            )
            for point, rivals in zip(points, scores.rivals.tolist(), strict=True)
        ],
        dtype=bool,
    )
    turns = sorted(range(len(own)), key=lambda n: digest([s.text for s in summaries[n].sentences]))
    kept: list[int] = []
    for turn, author in enumerate(turns):
        new = (authors == author) & sound & ~covers[:, turns[:turn]].any(axis=1)
        kept += np.flatnonzero(new).tolist()
    kept.sort(key=lambda each: int(points[each].sources.argmax()))
    return [points[each] for each in kept], scores.probabilities[kept]


def _better_attested(rival: Point, point: Point, index: SourceIndex) -> bool:
    """Tell whether the source sides with `rival`, where the two give other names or numbers."""
    held = np.maximum(rival.sources, point.sources)
    return _attested(rival, point, held, index) > _attested(point, rival, held, index)


def _attested(one: Point, other: Point, held: Floats, index: SourceIndex) -> float:
    """Weigh the source sentences that hold, or are spoken by, what `one` alone says."""
    terms = set(one.clauses.terms).difference(other.clauses.terms)
    weighed = (held[each] * len(terms & index.terms[each]) for each in held.nonzero()[0].tolist())
    return float(sum(weighed) / max(len(terms), 1))


def _without_repeats(points: Iterable[Point], index: SourceIndex) -> list[Point]:
    """Keep the fullest of the points that say the same, in their order."""
    listed, conflicts = list(points), Conflicts(index)
    kept: dict[int, set[str]] = {}
    for at in sorted(range(len(listed)), key=lambda n: -len(set(listed[n].clauses.terms))):
        terms = set(listed[at].clauses.terms)
        if not any(
            len(terms & theirs) >= _REPEATED * len(terms)
            and not conflicts.between(listed[at].clauses, [listed[other].clauses])
            for other, theirs in kept.items()
        ):
            kept[at] = terms
    return [listed[at] for at in sorted(kept)]
