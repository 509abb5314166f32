"""Words reduced to what is matched, each worked out once."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import Stemmer

_MOST_WORDS = 100_000  # that are remembered, for each language


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """Give the function that stems a word. Threads may share it."""

    @lru_cache(_MOST_WORDS)
    def stem(word: str) -> str:
        try:
            # Snowball's stemmer is not safe across threads, and is cheap to make.
            found: str = Stemmer.Stemmer(language, 0).stemWord(word)
        except KeyError:  # it has none for this language
            return word
        return found

    return stem


def terms_of(words: Iterable[str], language: str) -> list[str]:
    """Reduce words to their stems, and numbers to their leading digits: "85" may mean "$85K".

    Terms find where a statement came from. Whether its figures are right is for `agree` to say.
    """
    return list(map(_reducer(language), words))


def term(word: str, language: str) -> str:
    """Reduce one word as `terms_of` does."""
    return _reducer(language)(word)


@cache
def _reducer(language: str) -> Callable[[str], str]:
    @lru_cache(_MOST_WORDS)
    def reduced(word: str) -> str:
        while len(word) > 3 and word.endswith("000"):
            word = word[:-3]
        return stemmer(language)(word)

    return reduced
