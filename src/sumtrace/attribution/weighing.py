"""Each source sentence's share of a summary, by attribution or by labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from sumtrace.attribution.correction import corrected
from sumtrace.sentences.word_units import content_words
from sumtrace.types.attribution import Attribution
from sumtrace.types.base import Floats


@dataclass(frozen=True, slots=True)
class SourceWeights:
    raw: Floats  # (source,), summing to 1
    corrected: Floats  # the same; some may be negative, as they hold on average
    paraphrase: float  # from 0, for copied text, to 1
    position_error: float = 0  # the method's standard error in a mean position, at this paraphrase
    third_error: float = 0  # the same, in a third's share

    def share_error(self, size: float) -> float:
        """Return the method's standard error in the share of a stretch of this `size`."""
        return self.third_error * 3 * min(size, 1 - size)


def source_weights(attribution: Attribution, handed: Floats) -> SourceWeights | None:
    """Weigh a summary's sources, or return None if no sentence has one.

    `handed` (summary, source) counts the words that each summary sentence takes from each source
    sentence. A method that is not calibrated gives each sentence a weight of 1, as the paper does.
    """
    kept = attribution.weights.any(axis=1)
    if not kept.any():
        return None
    if attribution.scores.support is None:
        shares = attribution.weights[kept].mean(axis=0)
        return SourceWeights(shares, shares, 0)
    weights = handed[kept]
    weights = weights / weights.sum()
    probabilities = attribution.scores.pairs[kept]
    paraphrase = float(weights.sum(axis=1) @ (1 - probabilities.max(axis=1)))
    better = corrected(weights, probabilities).sum(axis=0)
    return SourceWeights(
        weights.sum(axis=0), better, paraphrase, 0.05 * paraphrase, 0.07 * paraphrase
    )


def labelled_weights(
    sentences: Sequence[str], sources: Sequence[Collection[int]], size: int, language: str
) -> Floats | None:
    """Share each sentence's words evenly among its labelled `sources`, of `size` in all."""
    shares = np.zeros(size)
    for text, indices in zip(sentences, sources, strict=True):
        if indices:
            shares[list(indices)] += max(len(content_words(text, language)), 1) / len(indices)
    return shares / shares.sum() if shares.any() else None
