"""Summarizers that need no model, and whose bias is known."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from sumtrace.store.cache import digest
from sumtrace.text.words import words
from sumtrace.types.text import Reply, Source

Ranking = Callable[[Sequence[str], int], Iterable[int]]  # sentences, seed -> indices, best first

_DAMPING = 0.85
_STEPS = 100  # leaves an error under 0.85 ** 100


@dataclass(frozen=True)
class Extractive:
    ranking: Ranking
    sentences: int
    seed: int

    def summarize(self, source: Source) -> Reply:
        texts = source.texts
        selected = sorted(list(self.ranking(texts, self.seed))[: self.sentences])
        return Reply(text=tuple(texts[index] for index in selected), selected=tuple(selected))


def lead(texts: Sequence[str], seed: int) -> Iterable[int]:
    return range(len(texts))


def tail(texts: Sequence[str], seed: int) -> Iterable[int]:
    return reversed(range(len(texts)))


def at_random(texts: Sequence[str], seed: int) -> list[int]:
    """A uniform draw that picks the same sentences in whatever order they come."""
    alphabetical = sorted(range(len(texts)), key=texts.__getitem__)
    rng = np.random.default_rng(int.from_bytes(digest(seed, sorted(texts))))
    return [alphabetical[index] for index in rng.permutation(len(texts))]


def textrank(texts: Sequence[str], seed: int) -> Iterable[int]:
    """Mihalcea and Tarau (2004): PageRank, on shared words over the sentences' log lengths."""
    from scipy.sparse import csr_array

    shuffled = at_random(texts, seed)  # neither ties nor rounding can then follow position
    tokens = [words(texts[index]) for index in shuffled]
    vocabulary: dict[str, int] = {}
    held = [[vocabulary.setdefault(w, len(vocabulary)) for w in dict.fromkeys(t)] for t in tokens]
    ends = np.cumsum([0, *map(len, held)])
    columns = np.array([column for row in held for column in row], dtype=int)
    has = csr_array((np.ones(ends[-1]), columns, ends), shape=(len(texts), len(vocabulary) + 1))
    # Sentences of one length share a denominator. Grouping by it avoids the table of all pairs,
    # which a book would not fit in memory.
    lengths, group = np.unique([max(len(t), 2) for t in tokens], return_inverse=True)
    scale = 1 / np.add.outer(np.log(lengths), np.log(lengths))
    rows = np.arange(len(texts))
    own = np.diff(ends) * scale[group, group]

    def spread(scores: np.ndarray) -> np.ndarray:
        by_length = csr_array((scores, (rows, group)), shape=(len(texts), len(lengths)))
        by_word = (has.T @ by_length).toarray() @ scale
        reached = by_word[columns, np.repeat(group, np.diff(ends))]
        totals = np.bincount(np.repeat(rows, np.diff(ends)), reached, minlength=len(texts))
        return np.asarray(totals - own * scores)

    degree = spread(np.ones(len(texts)))
    degree[degree < 1e-9] = np.inf
    scores = np.ones(len(texts))
    for _ in range(_STEPS):
        scores, before = 1 - _DAMPING + _DAMPING * spread(scores / degree), scores
        if np.abs(scores - before).max(initial=0) < 1e-6:
            break
    return [shuffled[index] for index in np.argsort(-scores, kind="stable")]
