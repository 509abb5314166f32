"""Between probabilities and log-odds. SciPy's pair would cost `trace` a slow import."""

import numpy as np

from sumtrace.types.base import Floats


def expit(logits: Floats) -> Floats:
    probabilities: Floats = np.exp(-np.logaddexp(0, -logits))
    return probabilities


def logit(probabilities: Floats) -> Floats:
    logits: Floats = np.log(probabilities) - np.log1p(-probabilities)
    return logits
