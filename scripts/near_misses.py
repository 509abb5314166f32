"""A correction for the drift toward the middle, which position_error.py puts to the test.

A wrong pick lands where the near misses are: the sentences that looked much like a source and were
not picked. So the picks are a mixture of the truth and of that background, and the probabilities
say in what proportion. Taking the background out restores the truth, as a correction for guessing
restores an exam score. The result is a weight for each sentence, so it carries over to the mean,
the thirds, the density and any other share.
"""

import numpy as np

from sumtrace.types.base import Floats

# Powers of the probabilities. Surer picks need less correcting, which keeps the noise down, and
# only the nearest misses show where a wrong pick would have been.
_PICKS, _MISSES = 2, 4
# Dividing by less would let a few hopeless sentences swamp the rest with noise.
_LEAST_RELIABILITY = 0.3


def corrected(weights: Floats, probabilities: Floats) -> Floats:
    """Weights (summary, source) with the same row sums. Some are negative: they hold on average."""
    picks = _shares(weights * probabilities**_PICKS)
    misses = _shares((weights == 0) * probabilities**_MISSES)
    # A sentence that is given a position has at least one source.
    any_source = 1 - np.prod(1 - probabilities, axis=1, keepdims=True)
    given_one = np.minimum(probabilities / np.maximum(any_source, 1e-9), 1)
    right, guess = ((each * given_one).sum(axis=1, keepdims=True) for each in (picks, misses))
    kept = np.divide(right - guess, 1 - guess, out=np.ones_like(guess), where=guess < 1)
    restored = misses + (picks - misses) / np.clip(kept, _LEAST_RELIABILITY, 1)
    scaled: Floats = restored * weights.sum(axis=1, keepdims=True)
    return scaled


def _shares(weights: Floats) -> Floats:
    """Each row scaled to sum to 1; an empty row becomes even."""
    totals = weights.sum(axis=1, keepdims=True)
    even = np.full(weights.shape, 1 / weights.shape[1])
    shares: Floats = np.divide(weights, totals, out=even, where=totals > 0)
    return shares
