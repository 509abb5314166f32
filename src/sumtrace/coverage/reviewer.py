"""One summary at a time, from its text to its errors and omissions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.records import traced_sentences
from sumtrace.attribution.spans import link
from sumtrace.coverage.kinds.facts import IMPORTANT, FactFinder
from sumtrace.coverage.placing import attribute, place
from sumtrace.coverage.review import Review, ScoredPoints, can_read, read_for_meaning
from sumtrace.coverage.scoring import PointScorer
from sumtrace.entailment.faithfulness import with_faithfulness
from sumtrace.entailment.premises import Premises
from sumtrace.entailment.reader import Entailment
from sumtrace.protocols import Progress
from sumtrace.types.points import FACTS, KEY_POINTS, Omission
from sumtrace.types.text import Source, Summary
from sumtrace.types.traced import TracedSentence

ONLY = "summary"  # its name in a `Review`


@dataclass(frozen=True, slots=True)
class Submission:
    source: Source
    summary: Summary
    key_points: Sequence[str] = ()


class Reviewer:
    """Threads may share it."""

    def __init__(
        self,
        attributor: Attributor,
        entailment: Entailment | None,
        kinds: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.attributor, self.entailment = attributor, entailment
        self._language = attributor.method.language
        self._facts, self._scorer = (
            FactFinder(attributor.method, kinds),
            PointScorer(attributor.method),
        )

    def review(self, batch: Sequence[Submission], progress: Progress | None = None) -> list[Review]:
        """Return reviews whose points are under FACTS and KEY_POINTS, and summary under ONLY."""
        traced = attribute([(each.summary.texts, each.source) for each in batch], self.attributor)
        listed = place([(each.key_points, each.source) for each in batch], self.attributor)
        reviews = []
        for each, attribution, points in zip(batch, traced, listed, strict=True):
            links = link(each.summary, each.source, attribution, self._language)
            review = Review(each.source, {ONLY: each.summary}, {ONLY: attribution}, {ONLY: links})
            premises = Premises(each.source, self._language)
            read = list(review.read_summaries(premises).values())
            sets = {
                FACTS: self._facts.find(each.source)[0],
                KEY_POINTS: self._facts.with_kinds(points),
            }
            scored = {
                name: ScoredPoints(own, {ONLY: self._scorer.score(own, read, premises)[0]})
                for name, own in sets.items()
            }
            reviews.append(replace(review, points=scored))
        if not (model := self.entailment):
            return reviews
        wanted = [at for at, each in enumerate(reviews) if can_read(model, each, self._language)]
        done = read_for_meaning([reviews[at] for at in wanted], model, self._language, progress)
        for at, review in zip(wanted, done, strict=True):
            reviews[at] = review
        return reviews


def omissions(
    scored: ScoredPoints, name: str, source: Source | None = None
) -> tuple[Omission, ...]:
    """List what a summary drops, each sentence once for each kind. `source` gives their texts."""
    lost = {(int(p.sources.argmax()), p.kind or ""): p for p in scored.missed(name)[::-1]}
    return tuple(
        Omission(
            source=at,
            kind=kind,
            text=source.sentences[at].text if source else "",
            important=point.importance >= IMPORTANT,
        )
        for (at, kind), point in sorted(
            lost.items(), key=lambda each: (-each[1].importance, each[0])
        )
    )


def reviewed_sentences(review: Review) -> tuple[TracedSentence, ...]:
    records = traced_sentences(
        review.summaries[ONLY], review.attributions[ONLY], review.links[ONLY]
    )
    return with_faithfulness(records, review.faithfulness.get(ONLY, ()))
