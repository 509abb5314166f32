"""How well each word of some summary sentences is matched in each source sentence."""

from dataclasses import dataclass

import numpy as np

from sumtrace.attribution.lexicon import Grams, Sentences
from sumtrace.types.base import Floats

_CHANCE, _SAME_MEANING = 0.15, 0.85  # cosines: of unrelated words, and of two forms of one word
_OTHER_NUMBER = 0.3  # all numbers have like vectors, but one does not stand for another
_CELLS_AT_ONCE = 1_000_000
_SENTENCES_AT_ONCE = 256


@dataclass(frozen=True, slots=True)
class WordMatches:
    meaning: Floats  # (summary words, source) from 0 to 1: how near the nearest word there is
    stem: Floats  # (summary words, source) 1 where its stem is there
    bigram: Floats  # (summary bigrams, source) 1 where it is there
    letters: Floats  # (summary's stretches of letters, source) likewise
    reverse: Floats  # (summary, source) the share of the source sentence that is matched


def match(summary: Sentences, source: Sentences) -> WordMatches:
    """Compare each two distinct words once, and spread the result over their occurrences."""
    alike = likeness(source, summary)
    step = max(1, _CELLS_AT_ONCE * len(source) // (len(summary.stems) * len(source.kinds)))
    bounds = np.append(source.starts, len(source.kinds))
    meaning = np.empty((len(summary.stems), len(source)), dtype=np.float32)
    for first in range(0, len(source), step):
        block = slice(first, min(first + step, len(source)))
        every = alike[source.kinds[bounds[block.start] : bounds[block.stop]]]
        starts = bounds[block] - bounds[first]
        meaning[:, block] = np.maximum.reduceat(every, starts).T
    meaning = meaning[summary.kinds]
    backward = np.maximum.reduceat(alike[:, summary.kinds], summary.starts, axis=1)[source.kinds]
    weights = source.rarity**2
    totals = np.add.reduceat(weights, source.starts) + 0.5
    return WordMatches(
        meaning,
        (meaning == 1).astype(np.float32),
        _held(summary.bigrams, source.bigrams),
        _held(summary.letters, source.letters),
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


def _held(wanted: Grams, held: Grams) -> Floats:
    """Return (wanted, sentences): 1 where the sentence holds that stretch."""
    kinds, kind = np.unique(wanted.hashes, return_inverse=True)
    places = np.minimum(np.searchsorted(kinds, held.hashes), len(kinds) - 1)
    hit = kinds[places] == held.hashes
    table = np.zeros((len(kinds), held.owner[-1] + 1), dtype=np.float32)
    table[places[hit], held.owner[hit]] = 1
    return table[kind]
