"""Undoing the drift toward the middle that attribution errors cause.

A position-blind mistake lands on any sentence alike. So if the picks for a summary sentence are
right with probability h, where a blind guess is right with probability b, they keep only
(h - b) / (1 - b) of the truth's departure from even coverage. Dividing by that restores it, as a
correction for guessing restores an exam score. The result is linear in the weights, so it carries
over to the mean, the thirds, the density and any other share.
"""

import numpy as np

from sumtrace.types.base import Floats

# Dividing by less would let a few hopeless sentences swamp the rest with noise.
_LEAST_RELIABILITY = 0.3


def reliability(weights: Floats, probabilities: Floats) -> Floats:
    """For each summary sentence, the share of its true departure that its picks keep."""
    # A sentence that is given a position has at least one source.
    any_source = 1 - np.prod(1 - probabilities, axis=1, keepdims=True)
    given_one = np.minimum(probabilities / np.maximum(any_source, 1e-9), 1)
    right, guess = (weights * given_one).sum(axis=1), given_one.mean(axis=1)
    kept = np.divide(right - guess, 1 - guess, out=np.ones_like(guess), where=guess < 1)
    bounded: Floats = np.clip(kept, _LEAST_RELIABILITY, 1)
    return bounded


def corrected(weights: Floats, probabilities: Floats) -> Floats:
    """Weights (summary, source) with the same row sums. Some are negative; means are unbiased."""
    even: Floats = weights.mean(axis=1, keepdims=True)
    return even + (weights - even) / reliability(weights, probabilities)[:, None]


def with_doubt(replicates: Floats, correction: Floats | float, spread: float, seed: int) -> Floats:
    """Bootstrap `replicates`, widened by the doubt about the size of their `correction`.

    One calibration serves every system, so in a difference only the difference of the
    corrections is in doubt.
    """
    errors = np.random.default_rng([seed, 1]).standard_normal(len(replicates))
    widened: Floats = replicates + spread * np.multiply.outer(errors, correction)
    return widened
