"""Each source sentence's share of a summary, by attribution or by labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import compress, pairwise
from pathlib import Path

import numpy as np

from sumtrace.text.words import between_stock_phrases, content_words, words
from sumtrace.types.attribution import Attribution, Pairs
from sumtrace.types.base import Floats, Record

STEEPNESS = 5
FITTED_ERROR = Path(__file__).with_name("weights") / "error.json"


class MethodError(Record):
    """The calibrated methods' standard error in a mean position. scripts/position_error.py fits it.

    A summary's paraphrase is the share of its word pairs that the source lacks. The error is small
    until text is reworded freely, and then rises steeply.
    """

    scale: float  # times paraphrase to the power STEEPNESS
    third_ratio: float  # the standard error of a third's share, to that of a position


@dataclass(frozen=True, slots=True)
class SourceWeights:
    shares: Floats  # (source,), summing to 1
    paraphrase: float  # the mean over the summary's words
    position_error: float = 0  # the method's standard error in the mean position of such summaries
    third_error: float = 0  # the same, in a third's share

    def share_error(self, size: float) -> float:
        """Return the method's standard error in the share of a stretch of this `size`."""
        return self.third_error * 3 * min(size, 1 - size)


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
    error = _fitted().scale * paraphrase**STEEPNESS if calibrated else 0
    return SourceWeights(shares, paraphrase, error, _fitted().third_ratio * error)


def labelled_weights(
    sentences: Sequence[str], sources: Sequence[Collection[int]], size: int, language: str
) -> Floats | None:
    """Share each sentence's words evenly among its labelled `sources`, of `size` in all."""
    shares = np.zeros(size)
    for text, indices in zip(sentences, sources, strict=True):
        if indices:
            shares[list(indices)] += max(len(content_words(text, language)), 1) / len(indices)
    return shares / shares.sum() if shares.any() else None


@cache
def _fitted() -> MethodError:
    return MethodError.model_validate_json(FITTED_ERROR.read_bytes())


@lru_cache(maxsize=1)  # a source's summaries come one after another
def _word_pairs(source: tuple[str, ...]) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(words(" ".join(source))))


def _paraphrase(sentence: str, held: frozenset[tuple[str, str]]) -> float:
    pairs = [pair for part in between_stock_phrases(sentence) for pair in pairwise(words(part))]
    return sum(pair not in held for pair in pairs) / max(len(pairs), 1)
