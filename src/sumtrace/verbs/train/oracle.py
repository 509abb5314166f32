"""The sentences that a greedy search for ROUGE picks, given the reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from sumtrace.types.base import Floats, Ints


@dataclass(frozen=True, slots=True)
class Oracle:
    picks: tuple[int, ...]  # in the order in which they were made; none if no word is shared
    alone: Floats  # (sentences,) ROUGE-1 plus ROUGE-2 F1 of each sentence by itself


def greedy_oracle(sentences: Sequence[Sequence[str]], reference: Sequence[str]) -> Oracle:
    """Add the sentence that most raises ROUGE-1 plus ROUGE-2 F1, until none does.

    Both arguments are ROUGE's tokens. An extract is scored as one text in source order, so the
    bigrams across its joins count.
    """
    alone = np.zeros(len(sentences), dtype=np.float32)
    usable = [index for index, sentence in enumerate(sentences) if sentence]
    if not reference or not usable:
        return Oracle((), alone)
    # Every word and bigram that the reference lacks shares one last column, which earns nothing.
    columns = {word: column for column, word in enumerate(dict.fromkeys(reference))}
    other = len(columns)
    wanted = np.array([columns[word] for word in reference])
    pairs, pair_quota = np.unique(wanted[:-1] * (other + 1) + wanted[1:], return_counts=True)
    pair_column = np.full((other + 1, other + 1), len(pairs), dtype=np.int32)
    pair_column.flat[pairs] = np.arange(len(pairs))
    word_quota, pair_quota = np.bincount(wanted, minlength=other + 1), np.append(pair_quota, 0)

    lengths = np.array([len(sentences[index]) for index in usable])
    words = np.array([columns.get(word, other) for word in chain.from_iterable(sentences)])
    rows = np.arange(len(usable))
    owner = np.repeat(rows, lengths)
    inside = owner[:-1] == owner[1:]
    word_counts = _table(owner, words, len(rows), other + 1)
    inner_pairs = pair_column[words[:-1], words[1:]][inside]
    pair_counts = _table(owner[1:][inside], inner_pairs, len(rows), len(pairs) + 1)
    first, last = words[np.cumsum(lengths) - lengths], words[np.cumsum(lengths) - 1]

    # For each candidate: the extract's counts so far, and the words that would stand beside it.
    have_words, have_pairs, length = np.zeros_like(word_quota), np.zeros_like(pair_quota), 0
    before, after = np.full(len(rows), other), np.full(len(rows), other)
    picks: list[int] = []
    best = 0.0
    while True:
        with_words, with_pairs = have_words + word_counts, have_pairs + pair_counts
        with_pairs[rows, pair_column[before, after]] -= 1
        with_pairs[rows, pair_column[before, first]] += 1
        with_pairs[rows, pair_column[last, after]] += 1
        with_pairs[:, -1] = 0
        score = _f1(with_words, word_quota, length + lengths)
        score += _f1(with_pairs, pair_quota, length + lengths - 1)
        if not picks:
            alone[usable] = score
        score[picks] = 0
        pick = int(score.argmax())
        if score[pick] <= best:
            return Oracle(tuple(usable[row] for row in picks), alone)
        best, length = score[pick], length + lengths[pick]
        have_words, have_pairs = with_words[pick], with_pairs[pick]
        after[max((row for row in picks if row < pick), default=0) : pick] = first[pick]
        before[pick : min((row for row in picks if row > pick), default=len(rows))] = last[pick]
        picks.append(pick)


def _table(rows: Ints, columns: Ints, height: int, width: int) -> Ints:
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)


def _f1(counts: Ints, quota: Ints, sizes: Ints) -> Floats:
    """Return F1, in rouge-score's order of operations so that near ties break as there."""
    hits = np.minimum(counts, quota).sum(axis=1)
    precision, recall = hits / np.maximum(sizes, 1), hits / max(quota.sum(), 1)
    f1: Floats = 2 * precision * recall / np.maximum(precision + recall, 1e-300)
    return f1
