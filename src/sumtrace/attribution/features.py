"""What the calibrated methods know about a pair. Nothing here depends on the source's order."""

from dataclasses import dataclass

import numpy as np

from sumtrace.attribution.matches import Matches, Run
from sumtrace.types.base import Floats, Ints

_UNRELATED = 0.3  # the cosine that tokens reach by chance
_FUSED = 4  # the most sources that the greedy cover looks for
_TINY = 1e-6

Named = dict[str, Floats]


@dataclass(frozen=True, slots=True)
class Features:
    pairs: Named  # each (summary, source)
    rows: Named  # each (summary,), for whether a sentence has any source


def rarity(ids: Ints, first_word: int) -> Floats:
    """A token's importance. Vocabularies list words by frequency, so by Zipf's law it is log rank.

    BERT's puts single characters before `first_word`; of those, only digits count for much.
    """
    is_digit = (ids >= 1014) & (ids <= 1023)
    ranked = np.log(np.maximum(ids - first_word + 2, 1)) / 10
    return np.where(ids < first_word, np.where(is_digit, 0.6, 0.05), ranked)


def features(matches: Matches) -> Features:
    summary, n = matches.summary, len(matches.lengths)
    # A word that is all over this source says little about which sentence was used.
    telling = np.log((n + 1) / (matches.same.sum(axis=1) + 0.5)) / np.log(2 * n + 2)
    shares = summary.shares(summary.weights * (0.25 + telling))
    bigram_shares = summary.shares(np.sqrt(summary.weights * np.roll(summary.weights, -1)))
    soft = np.clip((matches.nearest - _UNRELATED) / (1 - _UNRELATED), 0, 1)

    pairs: Named = {}
    for name, found, weights in [
        ("meaning", soft, shares),
        ("word", matches.same, shares),
        ("bigram", matches.same_bigram, bigram_shares),
    ]:
        pairs |= {f"{name} {key}": value for key, value in _cover(found, weights, summary).items()}
    for name, score in [("reverse", matches.reverse), ("cosine", matches.cosine)]:
        best = score.max(axis=1, keepdims=True)
        pairs |= {name: score, f"{name} behind": score - best, f"{name} best": best}
    rank = np.argsort(np.argsort(-pairs["meaning cover"], axis=1, kind="stable"), axis=1)
    pairs |= {
        "rank": np.log1p(rank),
        "source tokens": np.log(np.minimum(matches.lengths, 100))[None],
        "summary tokens": np.log(np.minimum(np.bincount(summary.owner), 100))[:, None],
        "sentences": np.full((1, 1), np.log(min(n, 1000))),
        "short source": np.full((1, 1), 1 / max(n, 3)),
    }
    rows = {name: value for name, value in pairs.items() if name.endswith(("best", "total"))}
    rows |= {name: pairs[name] for name in ("summary tokens", "sentences")}
    shape = matches.cosine.shape
    return Features(
        {name: np.broadcast_to(value, shape) for name, value in pairs.items()},
        {name: np.broadcast_to(value[:, 0], shape[:1]) for name, value in rows.items()},
    )


def _cover(found: Floats, shares: Floats, summary: Run) -> Named:
    """Ways to ask how much of a summary sentence one source sentence explains."""
    cover = shares @ found
    best = cover.max(axis=1, keepdims=True)
    top = found.max(axis=1, keepdims=True)
    runner_up = np.partition(found, -2, axis=1)[:, -2:-1] if found.shape[1] > 1 else 0
    sharp = found * found * found
    credit = shares @ (top * sharp / (sharp.sum(axis=1, keepdims=True) + _TINY))

    # A sentence that fuses sources shows as a second one that adds what the first lacks.
    rows, tokens = np.arange(len(cover)), np.arange(len(found))
    gain, added, have = np.zeros_like(cover), cover, np.zeros_like(top)
    for step in range(_FUSED):
        # Rounded, so that a tie falls the same way whatever the batch's rounding errors.
        taken = np.argmax(added.round(5), axis=1)
        gain[rows, taken] += added[rows, taken]
        have = np.maximum(have, found[tokens, taken[summary.owner], None])
        added = shares @ np.maximum(found - have, 0)
        if step == 0:
            beyond_best = added + gain
    return {
        "cover": cover,
        "behind": cover - best,
        "ratio": cover / (best + _TINY),
        "alone": _root(shares @ np.maximum(found - runner_up, 0)),
        "credit": _root(credit),
        "credit ratio": credit / (credit.max(axis=1, keepdims=True) + _TINY),
        "beyond best": _root(beyond_best),
        "gain": _root(gain),
        "total": shares @ top,
        "best": best,
    }


def _root(values: Floats) -> Floats:
    """Spreads out small values, without magnifying rounding errors near zero."""
    roots: Floats = np.sqrt(values + 1e-3)
    return roots
