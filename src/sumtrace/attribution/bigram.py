"""A baseline: the share of a summary sentence's word pairs that a source sentence holds."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sumtrace.types.attribution import Pairs, Scores

# Chinese and Japanese put no spaces between words, so there a character stands for one.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")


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
    return set(pairwise(_WORD.findall(text.casefold())))
