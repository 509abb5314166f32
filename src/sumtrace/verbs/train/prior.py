"""The position prior, fitted to a few references by likelihood."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from sumtrace.summarizers.trained import with_prior
from sumtrace.types.base import Floats
from sumtrace.verbs.train.oracle import Oracle

_SPREAD = 0.5  # of the normal prior on the strength, which shrinks it toward flat
_LIMITS = (-5.0, 5.0)


def source_weights(oracle: Oracle) -> Floats:
    """How much of a reference came from each sentence. The oracle's later picks are less sure."""
    weights = np.zeros(len(oracle.alone))
    weights[list(oracle.picks)] = 1 / np.arange(1, len(oracle.picks) + 1)
    return weights


def fit_lead(scores: Sequence[Floats], sources: Sequence[Floats]) -> float:
    """The strength under which a softmax of content and prior best predicts the `sources`.

    The prior so explains only what content does not. Each document counts once.
    """
    cases = [(s, w / w.sum()) for s, w in zip(scores, sources, strict=True) if w.any()]

    def cost(lead: float) -> float:
        likelihood = sum(weights @ log_softmax(with_prior(s, lead)) for s, weights in cases)
        return float((lead / _SPREAD) ** 2 / 2 - likelihood)

    return round(float(minimize_scalar(cost, bounds=_LIMITS, options={"xatol": 1e-3}).x), 2) + 0.0
