"""The default method: static vectors match the words, and a small network weighs the matches."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial

import numpy as np

from sumtrace.attribution.calibration import FastWeights
from sumtrace.attribution.features import features
from sumtrace.attribution.lexicon import Lexicon
from sumtrace.attribution.ring import Ring, read_ring
from sumtrace.attribution.second_look import in_doubt, passage_features
from sumtrace.attribution.unspaced import most_support
from sumtrace.backends.encoder import Encoder
from sumtrace.stats.odds import expit
from sumtrace.types.attribution import Pairs, Scores
from sumtrace.types.base import Bools, Floats

NOT_A_COPY = 0.9999  # the highest probability of a pair that is not a copy
_REMEMBERED_SOURCES = 8
_SAYS_ENOUGH = 3  # content words; a shorter sentence means what its neighbours make it mean
# Letters and digits, and the marks that change what a number means.
_MEANINGFUL = re.compile(r"[\w%$€£¥<>=+]+|(?<=\d)[.,:/](?=\d)|[-−](?=\d)")


class Fast:
    """`encoder` loads the model's layers, which most summaries never need."""

    def __init__(
        self, weights: FastWeights, lexicon: Lexicon, encoder: Callable[[], Encoder]
    ) -> None:
        self._weights = weights
        self._lexicon = lexicon
        self.encoder = cache(encoder)
        self.ring = lru_cache(_REMEMBERED_SOURCES)(partial(read_ring, lexicon=lexicon))

    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        return [self._score(pairs) for pairs in batch]

    def by_words(self, pairs: Pairs) -> tuple[Floats, Floats]:
        """Return the pairs' probabilities and the log-odds of support, without the encoder."""
        ring = self.ring(pairs.source, pairs.speakers)
        known = features(self._lexicon.read(pairs.summary), ring)
        network = self._weights.dialogue if ring.is_dialogue else self._weights.prose
        chances = probabilities(_shared(network.logits(known.pairs), ring))
        support = self._weights.support.logits(known.rows)[:, 0]
        support = np.minimum(support, most_support(pairs, chances))
        # A sentence that copies a source sentence came from there.
        copies = _copies(pairs, ring, known.pairs["bigram cover"])
        copied = copies.any(axis=1)
        chances[copied], support[copied] = copies[copied], np.inf
        return chances, support

    def _score(self, pairs: Pairs) -> Scores:
        chances, support = self.by_words(pairs)
        ring = self.ring(pairs.source, pairs.speakers)
        doubts = in_doubt(support, ring)
        if self._weights.second_look and len(doubts):
            texts = [pairs.summary[j] for j in doubts]
            known = passage_features(texts, chances[doubts], ring, self.encoder())
            # A like subject is weak evidence at best, so the odds stop at even.
            support[doubts] = np.minimum(self._weights.second_look.logits(known), 0)
        return Scores(chances, expit(support))


def probabilities(logits: Floats) -> Floats:
    """Return each pair's probability, given that its summary sentence has a source at all."""
    chances = expit(np.maximum(logits, -50))
    expected = np.minimum(chances.sum(axis=-1, keepdims=True), 1)
    capped: Floats = np.minimum(chances / expected, NOT_A_COPY)
    return capped


def _shared(logits: Floats, ring: Ring) -> Floats:
    """Give each copy of a repeated sentence the best score of any, whatever stands beside it."""
    if len(ring.kinds) == len(ring.texts):
        return logits
    best = np.full((len(logits), len(ring.texts)), -np.inf)
    np.maximum.at(best.T, ring.kinds, logits.T)
    stands_alone = np.bincount(ring.sentences.owner) > _SAYS_ENOUGH
    return np.where(stands_alone[ring.kinds], best[:, ring.kinds], logits)


def _copies(pairs: Pairs, ring: Ring, cover: Floats) -> Bools:
    """Return (summary, source): the same words and numbers, whatever the case and punctuation."""
    same = np.zeros(cover.shape, dtype=np.bool_)
    for row, (text, shares) in enumerate(zip(pairs.summary, cover, strict=True)):
        wanted = _normalize(text)
        # Only a sentence that shares many word pairs can be a copy, unless there are few to share.
        for place in np.flatnonzero(shares >= (0.3 if text.count(" ") > 3 else 0)):
            forms = pairs.source[place], ring.spoken[ring.kinds[place]]
            same[row, place] = wanted in map(_normalize, forms)
    return same


@lru_cache(maxsize=4096)
def _normalize(text: str) -> str:
    return "".join(_MEANINGFUL.findall(text.casefold())) or text
