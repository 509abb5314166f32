"""Sentences as arrays of words, each with its static vector, stem and rarity."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from sumtrace.backends.static import StaticVectors
from sumtrace.text.function_words import FUNCTION_WORDS
from sumtrace.text.stems import terms_of
from sumtrace.text.words import read
from sumtrace.types.base import Bools, Floats, Ints


class Grams(NamedTuple):
    """Short stretches of some sentences, end to end. Each sentence has at least one."""

    hashes: Ints
    rarity: Floats
    owner: Ints  # the sentence that each is in


@dataclass(frozen=True, slots=True)
class Sentences:
    """The content words of some sentences, end to end. An empty word closes each sentence."""

    vectors: Floats  # (distinct words, width), of unit length
    stems: Ints  # (distinct words,) a hash of each one's stem, which is 0 for the empty word
    numeric: Bools  # (distinct words,)
    kinds: Ints  # (words,) which distinct word each is
    rarity: Floats  # (words,)
    owner: Ints  # (words,) the sentence that each is in
    starts: Ints  # (sentences,)
    lengths: Ints  # (sentences,) in words of any kind
    bigrams: Grams  # each two adjacent stems, those of function words too
    letters: Grams  # each four adjacent characters, which find the parts of a compound

    def __len__(self) -> int:
        return len(self.starts)


class Lexicon:
    """Lays out sentences with the vectors of `table`."""

    def __init__(self, table: StaticVectors, language: str, english_only: bool) -> None:
        self._table, self._language = table, language
        self._function_words = FUNCTION_WORDS if english_only else frozenset()

    def words(self, text: str) -> list[str]:
        return read(text, self._language).words

    def read(self, texts: Sequence[str]) -> Sentences:
        return self.sentences([self.words(text) for text in texts])

    def sentences(self, worded: Sequence[list[str]]) -> Sentences:
        """Lay out sentences that `words` has split."""
        flat = list(chain.from_iterable([*each, ""] for each in worded))
        every = set(flat)
        content = sorted(every - self._function_words)
        distinct = [*content, *every & self._function_words]
        numbers = dict(zip(distinct, range(len(distinct)), strict=True))
        kinds = np.fromiter(map(numbers.__getitem__, flat), np.int64, len(flat))
        vectors, rarities = self._table.words(distinct)
        hashes = np.fromiter(map(hash, terms_of(distinct, self._language)), np.int64, len(distinct))
        sizes = np.fromiter(map(len, distinct), np.int64, len(distinct))
        lengths = np.array([len(each) for each in worded])
        owner = np.repeat(np.arange(len(worded)), lengths + 1)
        kept, stems, rarity = kinds < len(content), hashes[kinds], rarities[kinds]
        return Sentences(
            vectors=vectors[: len(content)],
            stems=hashes[: len(content)],
            numeric=np.array(["0" <= word < ":" for word in content]),
            kinds=kinds[kept],
            rarity=rarity[kept],
            owner=owner[kept],
            starts=np.searchsorted(owner[kept], np.arange(len(worded))),
            lengths=lengths,
            bigrams=Grams(
                stems + 1_000_003 * np.append(stems[1:], 0),
                np.sqrt(rarity * np.append(rarity[1:], np.float32(0))),
                owner,
            ),
            letters=_letters(flat, sizes[kinds], rarity, owner),
        )


def _letters(flat: list[str], lengths: Ints, rarity: Floats, owner: Ints) -> Grams:
    """Cut the words, with a space at each end, into stretches that share their word's rarity."""
    codes = np.frombuffer(f" {' '.join(flat)}    ".encode("utf-32-le"), dtype="<u4").astype(
        np.int64
    )
    counts = np.maximum(lengths - 1, 1)
    word = np.repeat(np.arange(len(flat)), counts)
    starts = np.arange(len(word)) + (np.cumsum(lengths + 1 - counts) - (lengths + 1 - counts))[word]
    hashes = codes[starts] + (codes[starts + 1] << 15) + (codes[starts + 2] << 30)
    hashes += (codes[starts + 3] << 45) * (lengths > 1)[word]
    return Grams(hashes, (rarity / np.sqrt(counts, dtype=np.float32))[word], owner[word])
