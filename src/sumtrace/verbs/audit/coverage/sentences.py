"""The sentences of a source that are key points beside its facts of known kinds."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from sumtrace.attribution.phrases.clauses import read_clauses
from sumtrace.coverage.placing import Point
from sumtrace.coverage.scoring import ReadSummary, drawn_on
from sumtrace.entailment.premises import Premises
from sumtrace.types.base import Floats
from sumtrace.types.points import CENTRAL, PEERS
from sumtrace.types.text import REFERENCE

_ALL_AGREE = 3  # the weight of a sentence that every system draws on, where a fact has 1


def sentence_points(
    peers: Mapping[str, ReadSummary], routine: Sequence[bool], premises: Premises
) -> list[Point]:
    """Make a point of each sentence that is central to the source, or that several `peers` use.

    The point is the source's own sentence, so nobody's false statement can become one.
    """
    shared = _shared(peers, premises) * ~np.array(routine, dtype=bool)
    weights = shared + _central(routine, premises)
    return [
        Point(
            read_clauses(premises.source.sentences[at].text, premises.index.language),
            np.eye(1, len(routine), at)[0],
            origin=PEERS if shared[at] else CENTRAL,
            weight=weights[at],
        )
        for at in np.flatnonzero(weights).tolist()
    ]


def _central(routine: Sequence[bool], premises: Premises) -> Floats:
    """Mark the sentences with the most content words, of which those that recur count more.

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
    marked = np.zeros(len(routine))
    marked[best[: round(math.sqrt(len(routine)))]] = 1
    return marked


def _shared(read: Mapping[str, ReadSummary], premises: Premises) -> Floats:
    """Weigh each sentence by how many systems draw on it. Those that wrote the same count once."""
    distinct = {
        tuple(sentence.text for sentence in summary.sentences): summary
        for name, summary in read.items()
        if name != REFERENCE and summary.sentences
    }
    votes = np.zeros(len(premises.source.sentences))
    for summary in distinct.values():
        votes[list(drawn_on(summary, premises.index))] += 1
    weights: Floats = _ALL_AGREE * (votes - 1).clip(0) / max(len(distinct) - 1, _ALL_AGREE)
    return weights
