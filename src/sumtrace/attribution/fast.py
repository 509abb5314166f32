"""The default method: each sentence is encoded once, and a small model weighs the matches."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from sumtrace.attribution.calibration import FastWeights
from sumtrace.attribution.features import features, rarity
from sumtrace.attribution.matches import Matches, match
from sumtrace.backends.encoder import Encoder
from sumtrace.stats.odds import expit
from sumtrace.types.attribution import Pairs, Scores
from sumtrace.types.base import Bools

# Letters and digits, and the marks that change what a number means.
_MEANINGFUL = re.compile(r"[\w%$€£¥<>=+]+|(?<=\d)[.,:/](?=\d)|[-−](?=\d)")


class Fast:
    def __init__(self, weights: FastWeights, encoder: Encoder) -> None:
        self._weights = weights
        self._encoder = encoder

    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        """A sentence that copies a source sentence came from there, and needs no model."""
        copies = [_copies(pairs) for pairs in batch]
        doubts = [np.flatnonzero(~copied.any(axis=1)) for copied in copies]
        matches = self.matches(
            [
                Pairs(tuple(pairs.summary[j] for j in doubt), pairs.source)
                for pairs, doubt in zip(batch, doubts, strict=True)
                if len(doubt)
            ]
        )
        scores = []
        for copied, doubt in zip(copies, doubts, strict=True):
            pairs, support = copied.astype(np.float64), np.ones(len(copied))
            if len(doubt):
                known = features(next(matches))
                # Kept short of 1, which is how a copy is told from a near copy.
                pairs[doubt] = np.minimum(expit(self._weights.pairs.logits(known.pairs)), 0.9999)
                support[doubt] = expit(self._weights.support.logits(known.rows))
            scores.append(Scores(pairs, support))
        return scores

    def matches(self, batch: Sequence[Pairs]) -> Iterator[Matches]:
        return match(batch, self._encoder, partial(rarity, first_word=self._weights.first_word))


def _copies(pairs: Pairs) -> Bools:
    """(summary, source): the same words and numbers, whatever the case and punctuation."""
    kinds: dict[str, int] = {}
    summary, source = (
        [kinds.setdefault(_normalize(text), len(kinds)) for text in texts]
        for texts in (pairs.summary, pairs.source)
    )
    same: Bools = np.equal.outer(summary, source)
    return same


def _normalize(text: str) -> str:
    return "".join(_MEANINGFUL.findall(text.casefold())) or text
