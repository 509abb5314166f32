"""The few sentences of a source that a claim is read against."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from itertools import accumulate

import numpy as np

from sumtrace.attribution.phrases.terms import index_source
from sumtrace.text.stems import terms_of
from sumtrace.text.voices import Voices, answer_to, question_of, said, says_no
from sumtrace.text.words import count_words, read, words
from sumtrace.types.base import Floats
from sumtrace.types.text import Source

_TRACED = 0.5  # what a sure attribution is worth, where all of the claim's words are worth 1
_LEAST_GAIN = 0.06
_MOST_SENTENCES = 9
_SHORT_TURN, _SHORT_SENTENCE = 25, 12  # words, of a neighbour that is worth its cost
_STOP = re.compile(r"(?<=[.!?])\s")
_NO_MEANING = re.compile(r"[\s'\"`‘’“”]+|\.(?!\d)")


class Premises:
    def __init__(self, source: Source, language: str) -> None:
        self.source, self.index = source, index_source(source, language)
        self.voices = Voices(source.sentences)
        self._sizes = np.array([count_words(each.text) for each in source.sentences])
        labels = " ".join({each.speaker or "": 0 for each in source.sentences})
        self.speakers = frozenset(terms_of(words(labels), language))  # the terms of their labels

    def has(self, text: str) -> bool:
        """Tell whether `text` is one or more of the source's whole sentences, word for word."""
        wanted = _plain(text)
        for whole, edges in self._wholes:
            start = whole.find(wanted)
            while start >= 0 and not {start, start + len(wanted)} <= edges:
                start = whole.find(wanted, start + 1)
            if start >= 0:
                return True
        return False

    @cached_property
    def _wholes(self) -> list[tuple[str, set[int]]]:
        """The source with its speakers' labels and without, and where its sentences meet."""
        sentences = self.source.sentences
        forms = [e.text for e in sentences], [said(e.text, e.speaker) for e in sentences]
        # A turn is one unit of a source, but a summary that copies it has a unit for each sentence.
        plain = [[_plain(part) for t in texts for part in _STOP.split(t)] for texts in forms]
        return [("".join(own), {0, *accumulate(map(len, own))}) for own in plain]

    def choose(self, terms: Sequence[str], scores: Floats, budget: int) -> list[int]:
        """Pick sentences, the best first, until they hold the claim's `terms` or `budget` words.

        Each step takes the one that adds most: its attribution `scores`, and the terms still
        wanted, of which rare ones count more. Ties go by text, and never by position.
        """
        index, size = self.index, len(self._sizes)
        held = {term: index.postings.get(term, []) for term in sorted(set(terms) - self.speakers)}
        worth = {term: np.log((size + 1) / (len(own) + 0.5)) for term, own in held.items()}
        total, traced = sum(worth.values()) or 1, _TRACED * scores.clip(0, 1)
        is_open = np.array([index.copies[at][0] == at for at in range(size)])
        chosen: list[int] = []
        while len(chosen) < _MOST_SENTENCES:
            gains = traced.copy()
            for term, own in held.items():
                gains[own] += worth[term] / total
            best = int(index.by_text[np.where(is_open, gains, -1)[index.by_text].argmax()])
            if chosen and (not is_open[best] or gains[best] < _LEAST_GAIN):
                break
            chosen.append(best)
            held = {term: own for term, own in held.items() if term not in index.terms[best]}
            is_open[best] = False
            is_open &= self._sizes <= budget - self._sizes[chosen].sum()
        return list(dict.fromkeys([*chosen, *self._answers(chosen, terms)]))

    def _answers(self, chosen: Sequence[int], terms: Sequence[str]) -> Iterator[int]:
        """Yield the answer to each chosen question that is on the claim's subject."""
        for at in chosen:
            if (answer := answer_to(at, self.source.sentences)) is not None:
                question = question_of(self.source.sentences[at])
                if not question or not read(question, self.index.language).terms.isdisjoint(terms):
                    yield answer

    def denies(self, at: int, others: Set[str]) -> bool:
        """Tell whether a sentence is answered by "no", and a claim with `others` adds nothing."""
        answer = answer_to(at, self.source.sentences)
        if answer is None or not says_no(self.source.sentences[answer]):
            return False
        return len(others) <= 1 and others.isdisjoint(self.index.terms[answer])

    def gives_to_another(self, claim: str, terms: Sequence[str], chosen: Sequence[int]) -> bool:
        """Tell whether a claim has the wrong speaker promise. Both may have promised the same."""
        if not self.voices.swaps_promise(claim, self.told(chosen)):
            return False
        shared = self.index.terms[chosen[0]].intersection(terms) - self.speakers
        alike = [at for at, own in self.index.terms.items() if shared <= own]
        return self.voices.swaps_promise(claim, self.told(alike))

    def with_neighbours(self, chosen: Sequence[int], budget: int) -> list[int]:
        """Add the short sentences beside those `chosen`, such as the question that one answers."""
        found, sentences = list(chosen), self.source.sentences
        for at in chosen:
            short = _SHORT_TURN if sentences[at].speaker else _SHORT_SENTENCE
            for near in (at - 1, at + 1):
                room = min(short, budget - self._sizes[found].sum())
                if 0 <= near < len(sentences) and near not in found and self._sizes[near] <= room:
                    # Half of another exchange would be misread.
                    asks = near + 1 if near > at else near
                    if not asks or answer_to(asks - 1, sentences) is None:
                        found.append(near)
        return found

    def told(self, chosen: Sequence[int]) -> str:
        """Put turns in the third person, but for a "yes" or a "no", which needs its speaker."""
        sentences, voices = self.source.sentences, self.voices
        answers = {answer_to(at, sentences) for at in chosen}
        return " ".join(
            voices.quoted(sentences[at])
            if at in answers and (self._sizes[at] <= _SHORT_SENTENCE or says_no(sentences[at]))
            else voices.told(sentences[at])
            for at in sorted(chosen)
        )

    def quoted(self, chosen: Sequence[int]) -> str:
        return " ".join(self.voices.quoted(self.source.sentences[at]) for at in sorted(chosen))


def _plain(text: str) -> str:
    return _NO_MEANING.sub("", text.casefold())
