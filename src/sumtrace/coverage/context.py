"""How well a key point's tokens are matched once an encoder has read both texts in context."""

from collections.abc import Sequence

import numpy as np

from sumtrace.attribution.phrases.clauses import Clauses
from sumtrace.backends.encoder import Encoder
from sumtrace.backends.static import StaticVectors, unit
from sumtrace.text.quantities import normalize_quantities
from sumtrace.types.base import Floats, Ints

_SHARPNESS = 8  # of the soft minimum


def weakest_match(
    points: Sequence[Clauses],
    summaries: Sequence[Sequence[Clauses]],
    closest: Ints,
    encoder: Encoder,
    static: StaticVectors,
) -> Floats:
    """Return (points, summaries): a soft minimum, over a point's tokens, of the nearest cosine.

    One word that is missing decides more than many that are there. Only the `closest` sentences
    of each summary are encoded.
    """
    read = [
        [[own[at].text for at in ats[: len(own)]] for own, ats in zip(summaries, row, strict=True)]
        for row in closest.tolist()
    ]
    texts = [point.text for point in points] + [t for row in read for own in row for t in own]
    texts = list(dict.fromkeys(texts))
    normal = [normalize_quantities(text) for text in texts]
    encoded = dict(zip(texts, encoder.encode(normal), strict=True))
    vectors = {text: unit(each.vectors[1:-1]) for text, each in encoded.items()}
    weakest = np.zeros(closest.shape[:2])
    for row, point in enumerate(points):
        weights = static.rarity(encoded[point.text].ids[1:-1])
        for column, own in enumerate(read[row]):
            if own and len(weights):
                cosines = vectors[point.text] @ np.concatenate([vectors[text] for text in own]).T
                misses = np.exp(-_SHARPNESS * cosines.max(axis=1, initial=0))
                weakest[row, column] = -np.log(misses @ weights / weights.sum()) / _SHARPNESS
    return weakest
