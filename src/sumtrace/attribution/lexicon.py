"""Sentences as arrays of words, each with its static vector, stem and rarity."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from sumtrace.attribution.phrases.terms import term
from sumtrace.backends.static import StaticVectors
from sumtrace.text.function_words import FUNCTION_WORDS
from sumtrace.text.quantities import normalize_quantities
from sumtrace.text.words import words
from sumtrace.types.base import Bools, Floats, Ints

_MOST_WORDS = 40_000  # that are remembered; their vectors take 60 MB
_FACTS = [("stem", "i8"), ("rarity", "f4"), ("length", "i4"), ("numeric", "?"), ("content", "?")]
_MARK = re.compile(
    r"\{\w+\}|[\[(<](?:laugh\w*|cough\w*|sigh\w*|pause|noise|music|applause|silence|crosstalk"
    r"|inaudible|unintelligible)[\d: ]*[\])>]",
    re.IGNORECASE,
)
_FILLERS = frozenset(
    ["ah", "äh", "ähm", "eh", "erm", "euh", "hm", "hmm", "huh", "mhm", "mm", "mmm", "uh", "uhm"]
)
_ENGLISH_FILLERS = _FILLERS | {"er", "um", "umm"}  # these are words in German and Portuguese


class Grams(NamedTuple):
    """Short stretches of some sentences, end to end. Each sentence has at least one."""

    hashes: Ints
    rarity: Floats
    owner: Ints  # the sentence that each is in


@dataclass(frozen=True, slots=True)
class Sentences:
    """The content words of some sentences, end to end. An empty word closes each sentence."""

    vectors: Floats  # (distinct words, width), of unit length
    stems: Ints  # (distinct words,) a hash of each one's stem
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
    """Reads sentences, and looks each distinct word up only once. Not for several threads."""

    def __init__(self, table: StaticVectors, language: str, english_only: bool) -> None:
        self._table, self._language = table, language
        self._function_words = FUNCTION_WORDS if english_only else frozenset()
        self._fillers = _ENGLISH_FILLERS if language == "en" else _FILLERS
        self._rows: dict[str, int] = {}
        self._vectors = np.empty((0, table.width), dtype=np.float32)
        self._facts = np.empty(0, dtype=_FACTS)

    def words(self, text: str) -> list[str]:
        """List the words of `text`, with quantities in normal form and no fillers or marks."""
        plain = normalize_quantities(_MARK.sub(" ", text), self._language)
        return [word for word in words(plain) if word not in self._fillers]

    def read(self, texts: Sequence[str]) -> Sentences:
        return self.sentences([self.words(text) for text in texts])

    def sentences(self, worded: Sequence[list[str]]) -> Sentences:
        """Lay out sentences that `words` has split."""
        flat = list(chain.from_iterable([*each, ""] for each in worded))
        self._learn(flat)
        rows = np.fromiter(map(self._rows.__getitem__, flat), dtype=np.int64, count=len(flat))
        facts, lengths = self._facts[rows], np.array([len(each) for each in worded])
        owner = np.repeat(np.arange(len(worded)), lengths + 1)
        content, stems, rarity = facts["content"], facts["stem"], facts["rarity"]
        distinct, kinds = np.unique(rows[content], return_inverse=True)
        return Sentences(
            vectors=self._vectors[distinct],
            stems=self._facts["stem"][distinct],
            numeric=self._facts["numeric"][distinct],
            kinds=kinds,
            rarity=rarity[content],
            owner=owner[content],
            starts=np.searchsorted(owner[content], np.arange(len(worded))),
            lengths=lengths,
            bigrams=Grams(
                stems + 1_000_003 * np.append(stems[1:], 0),
                np.sqrt(rarity * np.append(rarity[1:], np.float32(0))),
                owner,
            ),
            letters=_letters(flat, facts["length"], rarity, owner),
        )

    def _learn(self, wanted: list[str]) -> None:
        new = list(set(wanted).difference(self._rows))
        if not new:
            return
        if len(self._rows) + len(new) > len(self._vectors):  # full, so start again
            self._rows, new = {}, list(set(wanted))
            room = max(_MOST_WORDS, 2 * len(new))
            self._vectors = np.empty((room, self._table.width), dtype=np.float32)
            self._facts = np.empty(room, dtype=_FACTS)
        added = slice(len(self._rows), len(self._rows) + len(new))
        self._vectors[added], rarity = self._table.words(new)
        self._facts[added] = [
            (
                zlib.crc32(term(word, self._language).encode()),
                rare,
                len(word),
                word.isdigit(),
                word not in self._function_words,
            )
            for word, rare in zip(new, rarity.tolist(), strict=True)
        ]
        self._rows.update(zip(new, range(added.start, added.stop), strict=True))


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
