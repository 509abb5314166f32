"""Content words as the terms that are matched, and an index of a source's terms."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
import Stemmer

from sumtrace.text.function_words import FUNCTION_WORDS
from sumtrace.text.words import blank_markers, distinct_words, word_spans
from sumtrace.types.text import Source

_MOST_WORDS = 100_000  # whose terms are remembered


class _Terms(dict[str, str]):
    """One language's words, each with its term, filled as they are asked for."""

    def __init__(self, language: str) -> None:
        self._language = language

    def __missing__(self, word: str) -> str:
        if len(self) >= _MOST_WORDS:
            self.clear()
        self[word] = found = self._reduce(unicodedata.normalize("NFKC", word))
        return found

    def _reduce(self, word: str) -> str:
        if word.isdigit():
            while len(word) > 3 and word.endswith("000"):
                word = word[:-3]
            return word
        try:
            # A stemmer is not safe across threads, and is cheap to make.
            stem: str = Stemmer.Stemmer(self._language, 0).stemWord(word)
        except KeyError:  # Snowball has none for this language
            return word
        return stem


_terms_of = cache(_Terms)


def terms_of(words: Iterable[str], language: str) -> list[str]:
    """Reduce words to their stems, and numbers to their leading digits: "85" may mean "$85K"."""
    return list(map(_terms_of(language).__getitem__, words))


def term(word: str, language: str) -> str:
    """Reduce one word as `terms_of` does."""
    return _terms_of(language)[word]


class SourceIndex:
    """Which sentences of a source hold each term. A sentence holds its speaker's name too.

    Attributes:
        postings: For each term, the indices of its sentences. They are in the order of their
            text, so that no tie can fall by position.
        copies: For each sentence, all the sentences that have its text and speaker.
        by_text: The indices of all the sentences, in that order.
        terms: For each sentence, its terms.
        gains: `evidence`, as a table.
    """

    def __init__(
        self, texts: tuple[str, ...], speakers: tuple[str | None, ...], language: str
    ) -> None:
        self.texts = texts = tuple(map(blank_markers, texts))
        self.speakers, self.language = speakers, language
        alike: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, (text, speaker) in enumerate(zip(texts, speakers, strict=True)):
            alike[text, speaker or ""].append(index)
        self.copies = {index: copies for copies in alike.values() for index in copies}
        ordered = sorted(alike.items())
        self.by_text = np.array([index for _, copies in ordered for index in copies], dtype=int)
        self.terms: dict[int, frozenset[str]] = {}
        ignored = FUNCTION_WORDS if language == "en" else frozenset()
        postings: dict[str, list[int]] = defaultdict(list)
        for (text, speaker), copies in ordered:
            words = distinct_words(text, language)
            if speaker:
                words |= distinct_words(speaker, language)
            terms, first = frozenset(terms_of(words - ignored, language)), copies[0]
            for copy in copies:
                self.terms[copy] = terms
            for each in terms:
                postings[each].append(first)
        self.postings = dict(postings)
        self.gains = _gains(len(alike))
        self._located: dict[int, list[tuple[str, int, int]]] = {}

    def evidence(self, postings: int) -> float:
        """Weigh a match: 1 for a term in one sentence, and less the more sentences hold it."""
        return self.gains[postings]

    def located(self, index: int) -> list[tuple[str, int, int]]:
        """List a sentence's terms in order, each with its start and end."""
        if index not in self._located:
            terms = _terms_of(self.language)
            words = word_spans(self.texts[index], self.language)
            self._located[index] = [(terms[word], start, end) for word, start, end in words]
        return self._located[index]


@lru_cache(maxsize=256)
def _gains(sentences: int) -> list[float]:
    return [1.0, *(1 - math.log(k) / math.log(2 * sentences) for k in range(1, sentences + 1))]


_remembered = lru_cache(maxsize=8)(SourceIndex)


def index_source(source: Source, language: str) -> SourceIndex:
    """Index `source`, or recall it: its summaries come one after another."""
    texts = tuple([sentence.text for sentence in source.sentences])
    speakers = tuple([sentence.speaker for sentence in source.sentences])
    return _remembered(texts, speakers, language)
