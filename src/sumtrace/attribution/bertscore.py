"""A baseline: the BERTScore F1 of each pair, unweighted and not rescaled."""

from collections.abc import Sequence

import numpy as np

from sumtrace.backends.encoder import Encoder
from sumtrace.backends.static import unit
from sumtrace.types.attribution import Pairs, Scores
from sumtrace.types.base import Floats, Ints

_SENTENCES_AT_ONCE = 128  # token vectors are by far the largest arrays


class BertScorePairs:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        return [Scores(self._f1(pairs)) for pairs in batch]

    def _f1(self, pairs: Pairs) -> Floats:
        summary, own_starts = self._tokens(pairs.summary)
        blocks = []
        for first in range(0, len(pairs.source), _SENTENCES_AT_ONCE):
            source, starts = self._tokens(pairs.source[first : first + _SENTENCES_AT_ONCE])
            cosines = summary @ source.T
            precision = _means(np.maximum.reduceat(cosines, starts, axis=1), own_starts)
            recall = _means(np.maximum.reduceat(cosines, own_starts).T, starts).T
            blocks.append(2 * precision * recall / np.maximum(precision + recall, 1e-9))
        return np.hstack(blocks)

    def _tokens(self, texts: Sequence[str]) -> tuple[Floats, Ints]:
        """Return the unit vectors of all the texts' tokens, and where each text starts."""
        vectors = [each.vectors for each in self._encoder.encode(texts)]
        return unit(np.concatenate(vectors)), np.cumsum([0, *map(len, vectors[:-1])])


def _means(values: Floats, starts: Ints) -> Floats:
    """Average each text's rows. Its first and last are the model's markers, and do not count."""
    parts = np.split(values, starts[1:])
    return np.array([part[1:-1].sum(axis=0) / max(len(part) - 2, 1) for part in parts])
