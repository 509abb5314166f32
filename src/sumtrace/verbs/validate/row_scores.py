"""An attribution against its labels, by the protocol that reproduces Rahimi et al.'s Table 1."""

import numpy as np

from sumtrace.types.attribution import Attribution
from sumtrace.types.base import Bools


def row_scores(attribution: Attribution, truth: Bools) -> dict[str, float]:
    """Score an attribution of one summary sentence, which has at least one labelled source."""
    picked = attribution.weights[0] > 0
    hits = int((picked & truth).sum())
    # Tied sentences share the mean of their gains, so the order of the source plays no part.
    _, tie = np.unique(-np.where(picked, attribution.scores.pairs[0], 0), return_inverse=True)
    sizes = np.bincount(tie)
    gains = np.repeat(np.bincount(tie, truth) / sizes, sizes)
    discounts = 1 / np.log2(np.arange(len(truth)) + 2)
    return {
        "precision": hits / max(picked.sum(), 1),
        "recall": hits / truth.sum(),
        "f1": 2 * hits / (picked.sum() + truth.sum()),
        "ndcg": gains @ discounts / discounts[: truth.sum()].sum(),
    }
