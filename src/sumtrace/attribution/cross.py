"""Rahimi et al.'s method: a cross-encoder reads every pair."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from sumtrace.backends.cross_encoder import CrossEncoder
from sumtrace.stats.odds import expit
from sumtrace.types.attribution import Pairs, Scores


class EveryPair:
    def __init__(self, model: CrossEncoder) -> None:
        self._model = model

    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        every = [pair for pairs in batch for pair in product(pairs.summary, pairs.source)]
        ends = np.cumsum([len(pairs.summary) * len(pairs.source) for pairs in batch])
        scores = np.split(expit(self._model.logits(every)), ends[:-1])
        return [
            Scores(flat.reshape(len(pairs.summary), -1))
            for pairs, flat in zip(batch, scores, strict=True)
        ]
