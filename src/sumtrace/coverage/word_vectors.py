"""A vector and a rarity for each word, looked up once."""

from collections.abc import Sequence

import numpy as np

from sumtrace.backends.static import StaticVectors
from sumtrace.types.base import Floats

_MOST_KEPT = 30_000  # words, which take 50 MB


class WordVectors:
    """Without `vectors`, only equal words match, and a longer word is taken to be rarer."""

    def __init__(self, vectors: StaticVectors | None) -> None:
        self.static = vectors
        self._known: dict[str, Floats] = {}  # a word's vector, then its rarity

    def look_up(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """Return unit vectors (words, width) and rarities (words,)."""
        if self.static is None:
            rarity = np.minimum([len(word) / 10 for word in words], 1, dtype=np.float32)
            return np.zeros((len(words), 1), dtype=np.float32), rarity
        if len(self._known) > _MOST_KEPT:
            self._known = {}
        known = self._known  # another thread may replace it meanwhile
        if new := list(set(words).difference(known)):
            vectors, rarity = self.static.words(new)
            # Any two numbers or codes have like vectors, and one is no paraphrase of another.
            vectors[[not word.isalpha() and any(map(str.isdigit, word)) for word in new]] = 0
            known.update(zip(new, np.column_stack([vectors, rarity]), strict=True))
        rows = np.array([known[word] for word in words])
        return rows[:, :-1], rows[:, -1]
