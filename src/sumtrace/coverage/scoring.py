"""The probability that each summary makes each key point."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.phrases.clauses import Clauses, read_clauses
from sumtrace.attribution.phrases.terms import SourceIndex, index_source
from sumtrace.backends.static import static_vectors
from sumtrace.cache import digest
from sumtrace.coverage.conflicts import Conflicts
from sumtrace.coverage.features import features
from sumtrace.coverage.lexicon import Lexicon
from sumtrace.coverage.model import fitted_model
from sumtrace.coverage.placing import Point, attribute, place, sureness
from sumtrace.types.attribution import Attribution
from sumtrace.types.base import Floats, Ints
from sumtrace.types.points import Covered, KeyPoint
from sumtrace.types.settings import Method
from sumtrace.types.text import Source, Summary

COVERED = 0.5  # a point is covered at this probability
_IN_CONFLICT = 0.4  # what a conflict leaves of a probability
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


class Scorer:
    """Scores key points with the word vectors that `method` has anyway, so it downloads none."""

    def __init__(self, method: Method) -> None:
        vectors = None
        if method.name in ("fast", "accurate"):
            model = method.model if method.name == "fast" else None
            vectors = static_vectors(method.language, model)
        self.lexicon = Lexicon(vectors)
        self.model = fitted_model(self.lexicon.has_vectors)

    def score(
        self, points: Sequence[Point], summaries: Sequence[ReadSummary], index: SourceIndex
    ) -> PointScores:
        """Score each point against each summary. Neither affects the score of another."""
        shape = len(points), len(summaries)
        scores = PointScores(np.zeros(shape), np.full(shape, -1))
        if not points or not summaries:
            return scores
        sentences, conflicts = [each.sentences for each in summaries], Conflicts(index)
        said = sum(len(each.terms) + 1 for own in sentences for each in own)
        longest = max(len(point.clauses.terms) for point in points)
        step = max(1, _WORD_PAIRS_AT_ONCE // (said * longest + 1))
        for start in range(0, len(points), step):
            part, rows = points[start : start + step], slice(start, start + step)
            found = features([point.clauses for point in part], sentences, index, self.lexicon)
            worded = expit(self.model.logits(found))
            for column, summary in enumerate(summaries):
                if summary.sentences:
                    read = found.closest[:, column, : len(summary.sentences)].tolist()
                    judged = _judge(part, summary, worded[:, column], read, index, conflicts)
                    scores.probabilities[rows, column], scores.rivals[rows, column] = judged
        return scores


def scorer_digest() -> str:
    """Identify the scorer, so that figures from two different ones are never compared."""
    models = [fitted_model(has_vectors).model_dump() for has_vectors in (True, False)]
    return digest(_RULES, models).hex()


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
    scores = Scorer(attributor.method).score(placed, [read], index_source(source, language))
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
        shared, sentence = _same_source(point, summary, index)
        if shared > probabilities[row] and shared >= COVERED:
            read = [summary.sentences[each] for each in (sentence, *order)]
            if not conflicts.lacks_quantity(point.clauses, read):
                probabilities[row], order = shared, [sentence, *order]
        if probabilities[row] >= COVERED and conflicts.between(
            point.clauses, [summary.sentences[each] for each in order]
        ):
            probabilities[row] *= _IN_CONFLICT
            rivals[row] = order[0]
    return probabilities, rivals


Q = {"slack": 1.5, "top": 0.75}


def _same_source(point: Point, summary: ReadSummary, index: SourceIndex) -> tuple[float, int]:
    """Return the evidence that a sentence paraphrases `point`, and which sentence that is.

    Two statements of one source sentence say the same thing, in any words, if each is about as
    long as that sentence. Of a longer one, they may each take another part.
    """
    best, which = 0.0, 0
    for source in np.flatnonzero(point.sources >= COVERED).tolist():
        size = max(len(index.terms[source]) / Q["slack"], 1)
        for at in np.flatnonzero(summary.sources[:, source] >= COVERED).tolist():
            lengths = len(point.clauses.terms), len(summary.sentences[at].terms)
            sure = min(point.sources[source], summary.sources[at, source], Q["top"])
            evidence = sure * min(lengths[0] / size, 1) * min(lengths[1] / size, 1)
            best, which = max((best, which), (float(evidence), at))
    return best, which
