"""Where sentences sit in their source."""

from functools import lru_cache

import numpy as np

from sumtrace.types.base import Floats, Ints


def positions(n: int) -> Floats:
    """The middle of each of `n` equal stretches."""
    return (np.arange(n) + 0.5) / n


def spread(weights: Floats, bins: int) -> Floats:
    """Sentences' `weights` (..., n) over `bins` equal bins, each as far as it overlaps them.

    Putting a whole sentence in one bin would fake a lead bias on short documents.
    """
    whole, part = _edges(weights.shape[-1], bins)
    before = np.cumsum(weights, axis=-1) - weights
    return np.diff(before[..., whole] + part * weights[..., whole], axis=-1)


@lru_cache(maxsize=1024)
def _edges(n: int, bins: int) -> tuple[Ints, Floats]:
    """For each bin edge: the sentence that it falls in, and how far through."""
    edges = np.arange(bins + 1) * n / bins
    whole = np.minimum(edges.astype(int), n - 1)
    return whole, edges - whole


def as_shares(bins: Floats) -> Floats:
    """Corrected bins can fall below zero. These do not, and they sum to 1."""
    kept = np.maximum(bins, 0)
    shares: Floats = kept / kept.sum(axis=-1, keepdims=True)
    return shares


def median(bins: Floats) -> float:
    """Of the distribution with these shares; in the middle of any empty stretch that holds it."""
    below, edges = np.r_[0, np.cumsum(as_shares(bins))], np.linspace(0, 1, len(bins) + 1)
    return float(np.interp([0.5 - 1e-6, 0.5 + 1e-6], below, edges).mean())
