"""A baseline: the share of a summary sentence's word pairs that a source sentence holds."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sumtrace.text.words import words
from sumtrace.types.attribution import Pairs, Scores


class Bigram:
    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        scores = []
        for pairs in batch:
            source = [_bigrams(text) for text in pairs.source]
            shares = [
                [len(wanted & held) / max(len(wanted), 1) for held in source]
                for wanted in map(_bigrams, pairs.summary)
            ]
            scores.append(Scores(np.array(shares)))
        return scores


def _bigrams(text: str) -> set[tuple[str, str]]:
    return set(pairwise(words(text)))
