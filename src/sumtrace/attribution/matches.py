"""How well each word of some summary sentences is matched in each source sentence."""

from dataclasses import dataclass

import numpy as np

from sumtrace.attribution.lexicon import Sentences
from sumtrace.types.base import Floats

_CHANCE, _SAME_MEANING = 0.15, 0.85  # cosines: of unrelated words, and of two forms of one word
_OTHER_NUMBER = 0.3  # all numbers have like vectors, but one does not stand for another
_CELLS_AT_ONCE = 1_000_000
_SENTENCES_AT_ONCE = 256


@dataclass(frozen=True, slots=True)
class Matches:
    meaning: Floats  # (summary words, source) from 0 to 1: how near the nearest word there is
    phrase: Floats  # (summary words, source) the same, where a word beside it is matched too
    stem: Floats  # (summary words, source) 1 where its stem is there
    bigram: Floats  # (summary bigrams, source) 1 where it is there
    reverse: Floats  # (summary, source) the share of the source sentence that is matched


def match(summary: Sentences, source: Sentences) -> Matches:
    """Compare each two distinct words once, and spread the result over their occurrences."""
    alike = likeness(source, summary)[:, summary.kinds]
    step = max(1, _CELLS_AT_ONCE * len(source) // (len(summary.kinds) * len(source.kinds)))
    bounds = np.append(source.starts, len(source.kinds))
    meaning, phrase = np.empty((2, len(summary.kinds), len(source)), dtype=np.float32)
    for first in range(0, len(source), step):
        block = slice(first, min(first + step, len(source)))
        every = alike[source.kinds[bounds[block.start] : bounds[block.stop]]]
        starts = bounds[block] - bounds[first]
        meaning[:, block] = np.maximum.reduceat(every, starts).T
        phrase[:, block] = np.maximum.reduceat(every * _beside(every), starts).T
    backward = np.maximum.reduceat(alike, summary.starts, axis=1)[source.kinds]
    weights = source.rarity**2
    totals = np.add.reduceat(weights, source.starts) + 0.5
    return Matches(
        meaning,
        np.sqrt(phrase),
        (meaning == 1).astype(np.float32),
        _bigrams_held(summary, source),
        np.add.reduceat(backward * weights[:, None], source.starts).T / totals,
    )


def likeness(rows: Sentences, columns: Sentences) -> Floats:
    """Rate each two distinct words from 0 to 1. Only words of one stem reach 1."""
    alike: Floats = rows.vectors @ columns.vectors.T
    alike -= _CHANCE
    alike /= _SAME_MEANING - _CHANCE
    np.clip(alike, 0, 0.95, out=alike)
    alike[np.ix_(rows.numeric, columns.numeric)] *= _OTHER_NUMBER
    alike[(rows.stems[:, None] == columns.stems) & (columns.stems != 0)] = 1
    return alike


def pooled(sentences: Sentences, weights: Floats) -> Floats:
    """Return (sentences, width): the weighted sum of each sentence's word vectors."""
    sums = np.empty((len(sentences), sentences.vectors.shape[1]), dtype=np.float32)
    for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
        block = sums[first : first + _SENTENCES_AT_ONCE]
        own = slice(*np.searchsorted(sentences.owner, [first, first + len(block)]))
        table = np.zeros((len(block), own.stop - own.start), dtype=np.float32)
        table[sentences.owner[own] - first, np.arange(table.shape[1])] = weights[own]
        block[:] = table @ sentences.vectors[sentences.kinds[own]]
    return sums


def _beside(every: Floats) -> Floats:
    """For each two words, the best likeness of a word beside one to a word beside the other."""
    down = np.zeros_like(every)
    down[1:] = every[:-1]
    np.maximum(down[:-1], every[1:], out=down[:-1])
    across = np.zeros_like(every)
    across[:, 1:] = down[:, :-1]
    np.maximum(across[:, :-1], down[:, 1:], out=across[:, :-1])
    return across


def _bigrams_held(summary: Sentences, source: Sentences) -> Floats:
    kinds, kind = np.unique(summary.bigrams, return_inverse=True)
    places = np.minimum(np.searchsorted(kinds, source.bigrams), len(kinds) - 1)
    hit = kinds[places] == source.bigrams
    table = np.zeros((len(kinds), len(source)), dtype=np.float32)
    table[places[hit], source.bigram_owner[hit]] = 1
    return table[kind]
