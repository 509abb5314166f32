"""`fast`, and then a cross-encoder's second opinion on the pairs that `fast` leaves in doubt."""

from collections.abc import Sequence

import numpy as np

from sumtrace.attribution.calibration import AccurateWeights, Named
from sumtrace.attribution.fast import NOT_A_COPY
from sumtrace.backends.cross_encoder import CrossEncoder
from sumtrace.protocols import PairScorer
from sumtrace.stats.odds import expit, logit
from sumtrace.types.attribution import Pairs, Scores
from sumtrace.types.base import Bools, Floats

_LONGEST_SHORTLIST = 5
_CONTENDER = 0.3  # of the likeliest pair's probability


class Accurate:
    def __init__(self, weights: AccurateWeights, first: PairScorer, model: CrossEncoder) -> None:
        self._weights = weights
        self._first = first
        self._model = model

    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        firsts = self._first.score(batch)
        lists = [shortlist(first.pairs) for first in firsts]
        asked = [
            (pairs.summary[j], pairs.source[i])
            for pairs, listed in zip(batch, lists, strict=True)
            for j, i in np.argwhere(listed)
        ]
        ends = np.cumsum([listed.sum() for listed in lists])
        distinct = list(dict.fromkeys(asked))
        read = dict(zip(distinct, self._model.logits(distinct), strict=True))
        answers = np.split(np.array([read[pair] for pair in asked]), ends[:-1])
        scores = []
        for first, listed, answer in zip(firsts, lists, answers, strict=True):
            combined = first.pairs.copy()
            known = second_features(first.pairs, listed, answer)
            combined[listed] = np.minimum(expit(self._weights.pairs.logits(known)), NOT_A_COPY)
            scores.append(Scores(combined, first.support))
        return scores


def shortlist(first: Floats) -> Bools:
    """Mark (summary, source) the likeliest few pairs of each sentence that has several."""
    best = first.max(axis=1, keepdims=True)
    # Copies of one sentence score alike, and stand or fall together.
    last = np.array([np.unique(row)[-_LONGEST_SHORTLIST:][:1] for row in first])
    contenders = first >= np.maximum(last, _CONTENDER * best)
    listed: Bools = contenders & (contenders & (first < best)).any(axis=1, keepdims=True)
    return listed


def second_features(first: Floats, listed: Bools, answers: Floats) -> Named:
    """Describe the shortlisted pairs, from both opinions."""
    rows = np.nonzero(listed)[0]
    known: Named = {}
    for name, values in [("first", logit(first[listed])), ("second", np.clip(answers, -12, 12))]:
        best = np.full(len(first), -np.inf)
        np.maximum.at(best, rows, values)
        known |= {name: values, f"{name} best": best[rows], f"{name} chance": expit(values)}
    return known
