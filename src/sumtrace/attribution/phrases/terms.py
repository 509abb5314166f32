"""An index of a source's terms."""

import math
from collections import defaultdict
from functools import lru_cache

import numpy as np

from sumtrace.text.stems import terms_of
from sumtrace.text.voices import names_by_label
from sumtrace.text.words import read
from sumtrace.types.text import Source


class SourceIndex:
    """Which sentences of a source hold each term. A sentence holds its speaker's name too.

    Attributes:
        names: The name that a speaker gave, by their label.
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
        self.written = texts  # with the markers and time stamps that `texts` lacks
        self.sentences = [read(text, language) for text in texts]
        self.texts = texts = tuple([sentence.text for sentence in self.sentences])
        self.speakers, self.language = speakers, language
        self.names = names_by_label(texts, speakers)
        alike: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, (text, speaker) in enumerate(zip(texts, speakers, strict=True)):
            alike[text, speaker or ""].append(index)
        self.copies = {index: copies for copies in alike.values() for index in copies}
        ordered = sorted(alike.items())
        self.by_text = np.array([index for _, copies in ordered for index in copies], dtype=int)
        self.terms: dict[int, frozenset[str]] = {}
        postings: dict[str, list[int]] = defaultdict(list)
        for (_, speaker), copies in ordered:
            terms, first = self.sentences[copies[0]].terms, copies[0]
            if speaker:
                terms |= read(f"{speaker} {self.names.get(speaker, '')}", language).terms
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
            words = self.sentences[index].located
            terms = terms_of([word[0] for word in words], self.language)
            self._located[index] = [(t, w[1], w[2]) for t, w in zip(terms, words, strict=True)]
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
