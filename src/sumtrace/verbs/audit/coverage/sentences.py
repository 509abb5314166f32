"""The sentences of a source that are key points beside its facts of known kinds.

Each point is the source's own sentence, so nobody's false statement can become one.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from sumtrace.attribution.phrases.clauses import read_clauses
from sumtrace.coverage.placing import Point
from sumtrace.coverage.scoring import ReadSummary, drawn_on
from sumtrace.entailment.premises import Premises
from sumtrace.types.points import CENTRAL, PEERS
from sumtrace.types.text import REFERENCE

_ALL_AGREE = 3  # the weight of a sentence that every system draws on, where a fact has 1


def central_points(routine: Sequence[bool], premises: Premises) -> list[Point]:
    """Take the sentences with the most content words, of which those that recur count more.

    They are as many as the square root of all. Ties go by text, and never by position.
    """
    index = premises.index
    worth = {term: math.log1p(len(held)) for term, held in index.postings.items()}
    scores = {
        at: math.fsum(worth[term] for term in index.terms[at] - premises.speakers)
        for at in index.by_text.tolist()
        if index.copies[at][0] == at and not routine[at]
    }
    best = sorted(filter(scores.__getitem__, scores), key=lambda at: -scores[at])
    chosen = best[: round(math.sqrt(len(routine)))]
    return [_point(at, premises, CENTRAL, 1) for at in sorted(chosen)]


def shared_points(
    read: Mapping[str, ReadSummary], routine: Sequence[bool], premises: Premises
) -> list[Point]:
    """Take each sentence that several systems draw on, weighed by how many.

    Systems that wrote the same count once.
    """
    distinct = {
        tuple(sentence.text for sentence in summary.sentences): summary
        for name, summary in read.items()
        if name != REFERENCE and summary.sentences
    }
    if len(distinct) < 3:  # what both of two systems say cannot tell them apart
        return []
    votes = np.zeros(len(routine))
    for summary in distinct.values():
        votes[list(drawn_on(summary, premises.index))] += 1
    weights = _ALL_AGREE * (votes - 1) / max(len(distinct) - 1, _ALL_AGREE)
    shared = np.flatnonzero((votes > 1) & ~np.array(routine)).tolist()
    return [_point(at, premises, PEERS, weights[at]) for at in shared]


def _point(at: int, premises: Premises, origin: str, weight: float) -> Point:
    sentences = premises.source.sentences
    sources = np.zeros(len(sentences))
    sources[list(premises.index.copies[at])] = 1
    clauses = read_clauses(sentences[at].text, premises.index.language)
    return Point(clauses, sources, origin=origin, weight=weight)
