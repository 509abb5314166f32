"""One source's summaries under review: their points scored by words, and then read for meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from sumtrace.attribution.spans import Links
from sumtrace.coverage.placing import Point
from sumtrace.coverage.scoring import COVERED, Outcome, ReadSummary, read_point
from sumtrace.entailment.faithfulness import Faithfulness, faithfulness_jobs
from sumtrace.entailment.premises import Premises
from sumtrace.entailment.reader import Entailment
from sumtrace.protocols import Progress
from sumtrace.text.languages import is_english, other_language
from sumtrace.types.attribution import Attribution
from sumtrace.types.base import Bools
from sumtrace.types.text import Source, Summary

NOT_ENGLISH = (
    "The default entailment model knows only English, so text in other languages was not read for "
    "meaning. Name a multilingual model or an LLM with --entailment."
)


@dataclass(frozen=True)
class ScoredPoints:
    """Some points of one document, with each system's outcomes, skipped summaries included."""

    points: Sequence[Point]
    outcomes: Mapping[str, Sequence[Outcome]]

    def covered(self, name: str) -> Bools:
        return np.array([each.probability >= COVERED for each in self.outcomes[name]], dtype=bool)

    def missed(self, name: str) -> list[Point]:
        """List the points of a known kind and place that are missed, the most important first."""
        lost = [
            point for point, kept in zip(self.points, self.covered(name), strict=True) if not kept
        ]
        placed = [point for point in lost if point.kind and point.sources.any()]
        return sorted(placed, key=lambda point: -point.importance)


@dataclass(frozen=True)
class Review:
    """Each mapping but `points` is by system.

    Attributes:
        points: Sets of points, by any name.
        faithfulness: Of each sentence. It is empty until the summaries have been read.
        unanswered: How many times the model gave no verdict on a point.
    """

    source: Source
    summaries: Mapping[str, Summary]
    attributions: Mapping[str, Attribution]
    links: Mapping[str, Links]
    points: Mapping[str, ScoredPoints] = field(default_factory=dict)
    faithfulness: Mapping[str, Sequence[Faithfulness | None]] = field(default_factory=dict)
    unanswered: int = 0

    def read_summaries(self, premises: Premises) -> dict[str, ReadSummary]:
        return {
            name: ReadSummary.of(summary, self.attributions[name], self.links[name], premises)
            for name, summary in self.summaries.items()
        }


def can_read(entailment: Entailment, review: Review, language: str) -> bool:
    source = review.source.texts
    foreign = (other_language(each.texts, source) for each in review.summaries.values())
    return not entailment.english_only or (
        language == "en" and is_english(source) and not any(foreign)
    )


def without_verdicts(reviews: Sequence[Review], entailment: Entailment) -> list[str]:
    """Warn of what an LLM was asked and did not answer."""
    sentences = sum(s is None for r in reviews for own in r.faithfulness.values() for s in own)
    counts = {
        "sentences, so their summaries count as unread": sentences,
        "key points, so those are judged by their words": sum(r.unanswered for r in reviews),
    }
    return [
        f"{entailment.spec} gave no verdict on {n:,} {what}." for what, n in counts.items() if n
    ]


def read_for_meaning(
    reviews: Sequence[Review],
    entailment: Entailment,
    language: str,
    progress: Progress | None = None,
) -> list[Review]:
    """Read each sentence against its source, and then each point against its closest sentences."""
    decides, sources = entailment.decides, [Premises(each.source, language) for each in reviews]
    sentence_jobs = [
        job
        for review, premises in zip(reviews, sources, strict=True)
        for name, summary in review.summaries.items()
        for job in faithfulness_jobs(
            summary, review.attributions[name], review.links[name], premises, decides
        )
    ]
    found = iter(entailment.answer(sentence_jobs, "Reading sentences", progress))
    reviews = [
        replace(
            review,
            faithfulness={
                name: list(islice(found, len(summary.sentences)))
                for name, summary in review.summaries.items()
            },
        )
        for review in reviews
    ]
    point_jobs = [
        read_point(point, outcome, summary, review.faithfulness[name], premises, decides)
        for review, premises in zip(reviews, sources, strict=True)
        for summaries in [review.read_summaries(premises)]
        for scored in review.points.values()
        for name, outcomes in scored.outcomes.items()
        if (summary := summaries.get(name))
        for point, outcome in zip(scored.points, outcomes, strict=True)
    ]
    settled = iter(entailment.answer(point_jobs, "Reading key points", progress))

    def settle(review: Review) -> Review:
        points, unanswered = {}, 0
        for key, scored in review.points.items():
            outcomes = dict(scored.outcomes)
            for name in filter(review.summaries.__contains__, scored.outcomes):
                read = list(islice(settled, len(scored.points)))
                unanswered += read.count(None)
                outcomes[name] = [new or old for new, old in zip(read, outcomes[name], strict=True)]
            points[key] = ScoredPoints(scored.points, outcomes)
        return replace(review, points=points, unanswered=unanswered)

    return list(map(settle, reviews))
