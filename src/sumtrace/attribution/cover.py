"""How much of a summary sentence one source sentence explains, alone and beside its rivals."""

import numpy as np

from sumtrace.attribution.calibration import Named
from sumtrace.types.base import Floats, Ints

TINY = 1e-6
_FUSED = 4  # the most sources that the greedy cover looks for


def shares_of(weights: Floats, owner: Ints) -> Floats:
    """Return (sentences, words): each word's share of its own sentence's `weights`."""
    totals = np.maximum(np.bincount(owner, weights), 1e-9)
    shares = np.zeros((len(totals), len(owner)), dtype=np.float32)
    shares[owner, np.arange(len(owner))] = weights / totals[owner]
    return shares


def against_best(name: str, score: Floats) -> Named:
    """Return a (summary, source) score, the best of its row, and how far it is behind that."""
    best = score.max(axis=1, keepdims=True)
    return {name: score, f"{name} behind": score - best, f"{name} best": best}


def cover(name: str, found: Floats, shares: Floats, owner: Ints) -> Named:
    """Measure the cover in several ways, from how well each word is `found` in each sentence."""
    covered = shares @ found
    best = covered.max(axis=1, keepdims=True)
    words = np.arange(len(found))
    first = found.argmax(axis=1)
    top = found[words, first, None]
    rest = found.T.copy()  # a maximum over many short rows is slow
    rest[first, words] = 0
    alone = np.zeros(found.shape, dtype=found.dtype)
    alone[words, first] = top[:, 0] - rest.max(axis=0)
    sharp = found * found * found
    credit = (shares * (top[:, 0] / (sharp.sum(axis=1) + TINY))) @ sharp

    # A sentence that fuses sources shows as a second one that adds what the first lacks.
    rows = np.arange(len(covered))
    gain, added, have = np.zeros_like(covered), covered, np.zeros_like(top)
    for step in range(_FUSED):
        # Rounded, so that a tie falls the same way whatever the batch's rounding errors.
        taken = np.argmax(added.round(5), axis=1)
        gain[rows, taken] += added[rows, taken]
        if step < _FUSED - 1:
            have = np.maximum(have, found[words, taken[owner], None])
            added = shares @ np.maximum(found, have) - shares @ have
        if step == 0:
            beyond_best = added + gain
    measures = {
        "cover": covered,
        "behind": covered - best,
        "ratio": covered / (best + TINY),
        "alone": root(shares @ alone),
        "credit": root(credit),
        "credit ratio": credit / (credit.max(axis=1, keepdims=True) + TINY),
        "beyond best": root(beyond_best),
        "gain": root(gain),
        "total": shares @ top,
        "best": best,
    }
    return {f"{name} {key}": value for key, value in measures.items()}


def root(values: Floats) -> Floats:
    """Spread out small values, without magnifying rounding errors near zero."""
    roots: Floats = np.sqrt(values + 1e-3)
    return roots
