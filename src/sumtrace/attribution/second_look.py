"""A sentence encoder's opinion on whether a sentence is supported, where words find too little.

A note on a short conversation may share no word with the turns that it sums up, and a short
sentence from nowhere may share one by chance. Prose and long meetings offer words enough, so there
the encoder would not earn its time.
"""

from collections.abc import Sequence

import numpy as np

from sumtrace.attribution.calibration import Named
from sumtrace.attribution.ring import Ring
from sumtrace.backends.encoder import Encoder
from sumtrace.backends.static import unit
from sumtrace.types.base import Floats, Ints

_IN_DOUBT = -6.0, 0.85  # log-odds of support; outside them, the encoder seldom changes the answer
_SHORT = 1500  # words
_PASSAGES = 2  # that are read for each sentence
_PASSAGE_WORDS = 150
_PASSAGE_CHARACTERS = 1500


def in_doubt(support: Floats, ring: Ring) -> Ints:
    """List the sentences whose log-odds of support are worth a second look."""
    suits = ring.is_dialogue and ring.sentences.lengths.sum() <= _SHORT
    return np.flatnonzero(suits & (support > _IN_DOUBT[0]) & (support < _IN_DOUBT[1]))


def passage_features(
    summary: Sequence[str], chances: Floats, ring: Ring, encoder: Encoder
) -> Named:
    """Compare each sentence with the passages that hold its likeliest sources."""
    lengths = ring.sentences.lengths[ring.kinds] + 1
    count = np.ceil(lengths.sum() / _PASSAGE_WORDS)
    passage = (np.cumsum(lengths) - lengths) * count // lengths.sum()
    starts = np.unique(passage, return_index=True)[1]
    members = np.split(ring.kinds, starts[1:])
    best = np.maximum.reduceat(chances, starts, axis=1).round(4)
    cosines = []
    for text, order in zip(summary, np.argsort(-best, axis=1, kind="stable"), strict=True):
        read = [" ".join(ring.texts[kind] for kind in members[i]) for i in order[:_PASSAGES]]
        vectors = embed([text, *(each[:_PASSAGE_CHARACTERS] for each in read)], encoder)
        cosines.append(vectors[1:] @ vectors[0])
    return {"passage best": np.max(cosines, axis=1), "passage mean": np.mean(cosines, axis=1)}


def embed(texts: Sequence[str], encoder: Encoder) -> Floats:
    """Return each text's mean token vector, of unit length."""
    return unit(np.array([each.vectors.mean(axis=0) for each in encoder.encode(texts)]))
