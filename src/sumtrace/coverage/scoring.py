"""The probability that each summary makes each key point."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import expit

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.phrases.clauses import Clauses, read_clauses
from sumtrace.attribution.phrases.terms import SourceIndex, index_source
from sumtrace.backends.encoder import Encoder
from sumtrace.backends.static import ENGLISH, static_vectors
from sumtrace.coverage.conflicts import Conflicts
from sumtrace.coverage.context import weakest_match
from sumtrace.coverage.features import PointFeatures, features
from sumtrace.coverage.model import KINDS, Kind, fitted_model
from sumtrace.coverage.placing import Point, attribute, place, sureness
from sumtrace.coverage.word_vectors import WordVectors
from sumtrace.store.cache import digest
from sumtrace.text.splitting.units import language_code
from sumtrace.types.attribution import Attribution
from sumtrace.types.base import Floats, Ints
from sumtrace.types.points import Covered, KeyPoint
from sumtrace.types.settings import Method
from sumtrace.types.text import Source, Summary

COVERED = 0.5  # a point is covered at this probability
_IN_CONFLICT = 0.4  # what a conflict leaves of a probability
_CONDENSED = 1.5  # a paraphrase may be this many times shorter than its source sentence
_REWORDED = 0.25  # and has at least this share of new words
_SUREST_PARAPHRASE = 0.75
_WORD_PAIRS_AT_ONCE = 4_000_000
_DECIMALS = 4
_RULES = 1  # raise this when a change to the code changes any probability


@dataclass(frozen=True, slots=True)
class ReadSummary:
    """A summary's sentences, read and placed. A skipped summary has none."""

    sentences: Sequence[Clauses]
    sources: Floats  # (sentences, source)

    @classmethod
    def of(cls, summary: Summary, attribution: Attribution, language: str) -> "ReadSummary":
        return cls([read_clauses(text, language) for text in summary.texts], sureness(attribution))


@dataclass(frozen=True, slots=True)
class PointScores:
    """Each is (points, summaries)."""

    probabilities: Floats
    rivals: Ints  # the sentence that would make the point but for a conflict, or -1


class PointScorer:
    """Scores key points with the model that `method` has anyway, so it downloads none.

    Points that a user has `listed` are few and in their own words, so the whole encoder reads them.
    Those drawn from texts make do with static word vectors, at a twentieth of the cost.
    """

    def __init__(self, method: Method, listed: bool) -> None:
        self._runtime, self._model = method.runtime, method.model if method.name == "fast" else None
        self.kind: Kind = "words"
        if method.name in ("fast", "accurate"):
            self.kind = (
                "context" if listed and language_code(method.language) == "en" else "vectors"
            )
        self._language = language_code(method.language)

    def score(
        self, points: Sequence[Point], summaries: Sequence[ReadSummary], index: SourceIndex
    ) -> PointScores:
        """Score each point against each summary. No summary affects the score of another."""
        shape = len(points), len(summaries)
        scores = PointScores(np.zeros(shape), np.full(shape, -1))
        if not points or not summaries:
            return scores
        conflicts, start = Conflicts(index), 0
        clauses, sentences = [each.clauses for each in points], [s.sentences for s in summaries]
        for found in self.features(clauses, sentences, index):
            rows, start = slice(start, start + len(found.starts)), start + len(found.starts)
            worded, closest = expit(fitted_model(self.kind).logits(found)), found.closest
            for column, summary in enumerate(summaries):
                if summary.sentences:
                    read = closest[:, column, : len(summary.sentences)].tolist()
                    judged = _judge(
                        points[rows], summary, worded[:, column], read, index, conflicts
                    )
                    scores.probabilities[rows, column], scores.rivals[rows, column] = judged
        return scores

    def features(
        self, points: Sequence[Clauses], summaries: Sequence[Sequence[Clauses]], index: SourceIndex
    ) -> Iterator[PointFeatures]:
        """Yield the model's input for so many points at a time as fit in memory."""
        said = sum(len(each.terms) + 1 for own in summaries for each in own)
        step = max(1, _WORD_PAIRS_AT_ONCE // (said * max(len(p.terms) for p in points) + 1))
        uses = Counter(term for point in points for term in set(point.terms) or [""])
        for start in range(0, len(points), step):
            part = points[start : start + step]
            found = features(part, summaries, index, self._vectors)
            if self.kind == "context" and (static := self._vectors.static):
                # In a list, a word that the other points share does not tell this one from them.
                shared = [uses[term] for point in part for term in point.terms or [""]]
                found.words["only in this point"] = 1 / np.array(shared)
                weakest = weakest_match(part, summaries, found.closest, self._encoder, static)
                found.points["weakest in context"] = weakest
            yield found

    @cached_property
    def _vectors(self) -> WordVectors:
        return WordVectors(
            None if self.kind == "words" else static_vectors(self._language, self._model)
        )

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._model or ENGLISH, None, self._runtime)


def scorer_digest() -> str:
    """Identify the scorer, so that figures from two different ones are never compared."""
    models = [fitted_model(kind).model_dump() for kind in KINDS]
    return digest(_RULES, models).hex()


@lru_cache(maxsize=2)
def _listed_scorer(method: Method) -> PointScorer:
    """Keep the encoder loaded from one call to the next."""
    return PointScorer(method, listed=True)


def covered_records(probabilities: Floats) -> tuple[Covered, ...]:
    """Return one summary's probabilities as they are saved."""
    return tuple(
        Covered(probability=round(each, _DECIMALS), covered=each >= COVERED)
        for each in probabilities.tolist()
    )


def cover_one(
    points: Sequence[str], source: Source, summary: Summary, attributor: Attributor
) -> tuple[tuple[KeyPoint, ...], tuple[Covered, ...]]:
    """Place `points` in `source`, and tell which of them `summary` makes."""
    if not points:
        return (), ()
    language = attributor.method.language
    (placed,) = place([(points, source)], attributor)
    (attribution,) = attribute([(summary.texts, source)], attributor)
    read = ReadSummary.of(summary, attribution, language)
    scores = _listed_scorer(attributor.method).score(placed, [read], index_source(source, language))
    return tuple(p.record(source) for p in placed), covered_records(scores.probabilities[:, 0])


def _judge(
    points: Sequence[Point],
    summary: ReadSummary,
    worded: Floats,
    closest: list[list[int]],
    index: SourceIndex,
    conflicts: Conflicts,
) -> tuple[list[float], list[int]]:
    """Raise the words' probability for a paraphrase, and lower it for a conflict."""
    probabilities, rivals = worded.tolist(), [-1] * len(points)
    for row, (point, order) in enumerate(zip(points, closest, strict=True)):
        shared, sentence = 0.0, 0
        if probabilities[row] < COVERED:
            shared, sentence = _same_source(point, summary, index)
        if shared >= COVERED:
            read = [summary.sentences[each] for each in (sentence, *order)]
            if not conflicts.lacks_quantity(point.clauses, read):
                probabilities[row], order = shared, [sentence, *order]
        if probabilities[row] >= COVERED and conflicts.between(
            point.clauses, [summary.sentences[each] for each in order]
        ):
            probabilities[row] *= _IN_CONFLICT
            rivals[row] = order[0]
    return probabilities, rivals


def _same_source(point: Point, summary: ReadSummary, index: SourceIndex) -> tuple[float, int]:
    """Return the evidence that a sentence paraphrases `point`, and which sentence that is.

    Two statements of one source sentence say the same thing, in any words, if each is about as
    long as that sentence. Of a longer one, they may each take another part. If both keep to the
    source's words, then a match of words tells more.
    """
    best, which = 0.0, 0
    for source in (point.sources >= COVERED).nonzero()[0].tolist():
        size = max(len(index.terms[source]) / _CONDENSED, 1)
        for at in (summary.sources[:, source] >= COVERED).nonzero()[0].tolist():
            both = point.clauses.terms, summary.sentences[at].terms
            if max(novelty(terms, index) for terms in both) >= _REWORDED:
                sure = min(point.sources[source], summary.sources[at, source], _SUREST_PARAPHRASE)
                evidence = sure * math.prod(min(len(terms) / size, 1) for terms in both)
                best, which = max((best, which), (float(evidence), at))
    return best, which


def novelty(terms: Sequence[str], index: SourceIndex) -> float:
    """Return the share of `terms` that the source lacks."""
    return sum(term not in index.postings for term in terms) / max(len(terms), 1)
