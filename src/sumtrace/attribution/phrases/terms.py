"""Content words as the terms that are matched, and an index of a source's terms."""

import math
from collections import defaultdict
from functools import lru_cache

import Stemmer

from sumtrace.sentences.word_units import Word, content_words, located_words
from sumtrace.types.text import Source


@lru_cache(maxsize=1 << 16)
def term(word: str, language: str) -> str:
    """Reduce a word to its stem, and a number to its leading digits: "85" may mean "$85K"."""
    if word.isdigit():
        while len(word) > 3 and word.endswith("000"):
            word = word[:-3]
        return word
    try:
        # A stemmer is not safe across threads, and is cheap to make.
        stem: str = Stemmer.Stemmer(language, 0).stemWord(word)
    except KeyError:  # Snowball has none for this language
        return word
    return stem


class SourceIndex:
    """Which sentences of a source hold each term. A sentence holds its speaker's name too.

    Attributes:
        holders: For each term, the indices of its sentences. They are in the order of their
            text, so that no tie can fall by position.
        copies: For each sentence, all the sentences that have its text and speaker.
    """

    def __init__(
        self, texts: tuple[str, ...], speakers: tuple[str | None, ...], language: str
    ) -> None:
        self.texts, self.speakers, self.language = texts, speakers, language
        alike: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, (text, speaker) in enumerate(zip(texts, speakers, strict=True)):
            alike[text, speaker or ""].append(index)
        self.copies = {index: copies for copies in alike.values() for index in copies}
        self.terms: dict[int, frozenset[str]] = {}
        holders: dict[str, list[int]] = defaultdict(list)
        for (text, speaker), copies in sorted(alike.items()):
            words = content_words(text, language)
            if speaker:
                words += content_words(speaker, language)
            terms = frozenset([term(word, language) for word in words])
            self.terms |= dict.fromkeys(copies, terms)
            for each in terms:
                holders[each].append(copies[0])
        self.holders = dict(holders)
        self._distinct = len(alike)
        self._located: dict[int, list[tuple[str, Word]]] = {}

    def evidence(self, holders: int) -> float:
        """Weigh a match: 1 for a term in one sentence, and less the more sentences hold it."""
        return 1 - math.log(holders) / math.log(2 * self._distinct)

    def located(self, index: int) -> list[tuple[str, Word]]:
        """List a sentence's terms, each with its word."""
        if index not in self._located:
            words = located_words(self.texts[index], self.language)
            self._located[index] = [(term(word.text, self.language), word) for word in words]
        return self._located[index]


_remembered = lru_cache(maxsize=8)(SourceIndex)


def index_source(source: Source, language: str) -> SourceIndex:
    """Index `source`, or recall it: its summaries come one after another."""
    texts = tuple([sentence.text for sentence in source.sentences])
    speakers = tuple([sentence.speaker for sentence in source.sentences])
    return _remembered(texts, speakers, language)
