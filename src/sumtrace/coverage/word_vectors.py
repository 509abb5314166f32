"""A vector and a rarity for each word."""

from collections.abc import Sequence

import numpy as np

from sumtrace.backends.static import StaticVectors
from sumtrace.types.base import Floats


class WordVectors:
    """Without `vectors`, only equal words match, and a longer word is taken to be rarer."""

    def __init__(self, vectors: StaticVectors | None) -> None:
        self.static = vectors

    def look_up(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """Return unit vectors (words, width) and rarities (words,)."""
        if self.static is None:
            rarity = np.minimum([len(word) / 10 for word in words], 1, dtype=np.float32)
            return np.zeros((len(words), 1), dtype=np.float32), rarity
        vectors, rarity = self.static.words(words)
        # Any two numbers or codes have like vectors, and one is no paraphrase of another.
        vectors[[not word.isalpha() and any(map(str.isdigit, word)) for word in words]] = 0
        return vectors, rarity
