"""A baseline: the BERTScore F1 of each pair, unweighted and not rescaled."""

from collections.abc import Sequence

import numpy as np

from sumtrace.attribution.matches import match
from sumtrace.backends.encoder import Encoder
from sumtrace.types.attribution import Pairs, Scores


class BertScore:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        scores = []
        for found in match(batch, self._encoder, lambda ids: np.ones(len(ids))):
            precision = found.summary.shares(found.summary.weights) @ found.nearest
            total = np.maximum(precision + found.reverse, 1e-9)
            scores.append(Scores(2 * precision * found.reverse / total))
        return scores
