"""What a source's words say about its sentences, blind to their order and linear in its length."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from sumtrace.store.checkpoints import Weights
from sumtrace.text.stems import stemmer
from sumtrace.text.words import words
from sumtrace.types.base import Floats, Ints

WORD_FEATURES = 12
SENTENCE_FEATURES = 24

_MARK = re.compile("[\"',:?!($%]")
_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')


def normalized(text: str) -> str:
    """The same words for a sentence as written and as lowercased, tokenized corpora hold it."""
    plain = text.lower() if text.isascii() else text.lower().translate(_STRAIGHT)
    return plain.replace("`", "'").replace(" n't", "n't")


def stems(text: str) -> list[str]:
    return list(map(stemmer("en"), words(normalized(text))))


def terms(text: str) -> list[str]:
    """Stems, then telling punctuation. Never empty, so that every sentence has a score."""
    return stems(text) + _MARK.findall(normalized(text)) or ["."]


@dataclass(frozen=True)
class LearnedTerms:
    """The terms that have a learned vector. Row 0 stands for all the others."""

    terms: tuple[str, ...]
    idf: Floats

    @classmethod
    def from_weights(cls, weights: Weights) -> "LearnedTerms":
        listed = weights["lexicon.terms"].tobytes().decode()
        return cls(tuple(listed.split("\n")), weights["lexicon.idf"])

    def as_weights(self) -> Weights:
        listed = np.frombuffer("\n".join(self.terms).encode(), dtype=np.uint8)
        return {"lexicon.terms": listed, "lexicon.idf": self.idf}

    @cached_property
    def rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}


@dataclass(frozen=True, slots=True)
class Words:
    """A source as its distinct words, and which sentences hold which."""

    terms: tuple[str, ...]
    rows: Ints  # (words,) in the lexicon
    word_features: Floats  # (words, WORD_FEATURES)
    sentence_features: Floats  # (sentences, SENTENCE_FEATURES)
    opening: Ints  # (sentences,) each one's first word
    sentence: Ints  # with `word`, every (sentence, word) that occurs, sorted by sentence
    word: Ints


def read_words(texts: Sequence[str], lexicon: LearnedTerms) -> Words:
    """Shipped weights depend on every feature here, so a change needs a new checkpoint format."""
    sentences = [terms(text) for text in texts]
    count = len(sentences)
    others = max(count - 1, 1)
    index: dict[str, int] = {}
    tokens = np.array([index.setdefault(s, len(index)) for s in chain.from_iterable(sentences)])
    size = len(index)
    rows = np.array([lexicon.rows.get(term, 0) for term in index])
    is_word = np.array([term[0].isalnum() for term in index])
    is_number = np.array([term[0].isdigit() for term in index])
    idf = lexicon.idf[rows] * is_word
    lengths = np.array([len(sentence) for sentence in sentences])
    owner = np.repeat(np.arange(count), lengths)
    sentence, word = np.divmod(np.unique(owner * size + tokens), size)

    def by_sentence(values: Floats) -> Floats:
        return np.asarray(np.bincount(sentence, values, count), dtype=float)

    def by_word(values: Floats) -> Floats:
        return np.asarray(np.bincount(word, values, size), dtype=float)

    # Centrality in the graph of cosines, by way of the centroid, with no n-by-n matrix.
    frequency, spread = np.bincount(tokens), np.bincount(word)
    mass = by_sentence(idf[word]) + 1
    unit = idf[word] / np.sqrt(by_sentence(idf[word] ** 2) + 1)[sentence]

    def neighbours(weights: Floats) -> Floats:
        own = unit * weights[sentence]
        return by_sentence(unit * (by_word(own)[word] - own)) / others

    degree = neighbours(np.ones(count))
    relative_degree = degree / (degree.mean() + 1e-6)
    second_degree = neighbours(relative_degree) / (degree.mean() + 1e-6)

    inside = owner[:-1] == owner[1:]
    holder, left, right = owner[1:][inside], tokens[:-1][inside], tokens[1:][inside]
    _, pair, repeats = np.unique(left * size + right, return_inverse=True, return_counts=True)
    echo = np.log(repeats[pair])
    pair_idf = np.minimum(idf[left], idf[right])
    phrase = np.zeros(size)
    np.maximum.at(phrase, np.append(left, right), np.tile(echo * (pair_idf > 1), 2))

    keyness = np.log(spread) * idf
    keyness /= keyness.max() + 1e-6
    company = by_word(relative_degree[sentence]) / spread
    word_features = [
        np.log(frequency),
        np.log(spread),
        spread / count,
        spread == 1,
        idf / 4,
        keyness,
        phrase,
        company,
        np.log(by_word(1.0 * lengths[sentence]) / spread) - 3,
        is_number,
        ~is_word,
        np.full(size, np.log(np.clip(count, 4, 100)) - 3),
    ]
    varying = np.column_stack(
        [
            np.log(lengths) - 3,
            np.log1p(20 * degree),
            np.log1p(second_degree),
            np.log(mass) - 3,
            np.log1p(by_sentence(keyness[word])),
            by_sentence((idf * (spread > 1))[word]) / mass,
            np.bincount(holder, echo > 0, count) / lengths,
            np.log1p(np.bincount(holder, echo * pair_idf, count)) / 2,
            np.log1p(by_sentence(((keyness > 0.6) * 1.0)[word])),
            np.log1p(by_sentence(((spread == 1) * idf)[word])) - 2,
            np.log1p(by_sentence((is_number * 1.0)[word])),
        ]
    )
    standard = (varying - varying.mean(axis=0)) / (varying.std(axis=0) + 0.05)
    whole = [word_features[-1][0], np.log1p(20 * degree.mean())]
    return Words(
        terms=tuple(map(sys.intern, index)),
        rows=rows.astype(np.int32),
        word_features=_bounded(np.column_stack(word_features)),
        sentence_features=_bounded(np.hstack([varying, standard, np.tile(whole, (count, 1))])),
        opening=tokens[np.cumsum(lengths) - lengths].astype(np.int32),
        sentence=sentence.astype(np.int32),
        word=word.astype(np.int32),
    )


def _bounded(features: Floats) -> Floats:
    """A book's counts stay within what articles taught the network."""
    return np.clip(features, -4, 4).astype(np.float16)
