"""Each source sentence's share of a summary, by attribution or by labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, pairwise

import numpy as np

from sumtrace.text.words import between_stock_phrases, content_words, words
from sumtrace.types.attribution import Attribution, Pairs
from sumtrace.types.base import Floats


@dataclass(frozen=True, slots=True)
class SourceWeights:
    shares: Floats  # (source,), summing to 1
    paraphrase: float  # the share of the summary's word pairs that the source lacks
    doubt: float | None = None  # 1 minus its likeliest sources' probability, if the method tells

    @property
    def risks(self) -> tuple[float, float]:
        """The doubt and the paraphrase, which bound the method's error. Both are 0 for a copy."""
        return (
            (0, 0) if self.doubt is None or not self.paraphrase else (self.doubt, self.paraphrase)
        )


def source_weights(pairs: Pairs, attribution: Attribution, handed: Floats) -> SourceWeights | None:
    """Weigh one summary's sources, or return None if no sentence has one.

    `handed` (summary, source) counts the words that each summary sentence takes from each source
    sentence. A method that is not calibrated gives each sentence a weight of 1, as the paper does.
    """
    kept = attribution.weights.sum(axis=1) > 0
    if not kept.any():
        return None
    calibrated = attribution.scores.support is not None
    weights = (handed if calibrated else attribution.weights)[kept]
    size, shares = (weights.sum(axis=axis) / weights.sum() for axis in (1, 0))
    held = _word_pairs(pairs.source)
    paraphrase = float(size @ [_paraphrase(text, held) for text in compress(pairs.summary, kept)])
    doubt = float(size @ (1 - attribution.scores.pairs[kept].max(axis=1))) if calibrated else None
    return SourceWeights(shares, paraphrase, doubt)


def labelled_words(sentences: Sequence[str], language: str) -> Floats:
    """Return the weight that each sentence has when labels give its sources."""
    return np.array([max(len(content_words(text, language)), 1) for text in sentences], dtype=float)


def labelled_weights(
    sentences: Sequence[str], sources: Sequence[Collection[int]], size: int, language: str
) -> Floats | None:
    """Share each sentence's words evenly among its labelled `sources`, of `size` in all."""
    shares = np.zeros(size)
    for weight, indices in zip(labelled_words(sentences, language), sources, strict=True):
        if indices:
            shares[list(indices)] += weight / len(indices)
    return shares / shares.sum() if shares.any() else None


@lru_cache(maxsize=1)  # a source's summaries come one after another
def _word_pairs(source: tuple[str, ...]) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(words(" ".join(source))))


def _paraphrase(sentence: str, held: frozenset[tuple[str, str]]) -> float:
    pairs = [pair for part in between_stock_phrases(sentence) for pair in pairwise(words(part))]
    return sum(pair not in held for pair in pairs) / max(len(pairs), 1)
