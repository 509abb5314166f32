"""Words in any script. A sentence is read once, for attribution, phrases and coverage alike."""

import re
import unicodedata
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

import regex

from sumtrace.text.function_words import (
    ENGLISH_HESITATIONS,
    FUNCTION_WORDS,
    HESITATIONS,
    STOCK_PHRASES,
)
from sumtrace.text.markers import marker_spans
from sumtrace.text.quantities import quantities
from sumtrace.text.quantities.numerals import lower_in_place
from sumtrace.text.stems import terms_of

# These scripts put no spaces between words, so each character stands for one.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD: "re.Pattern[str]" = regex.compile(
    rf"([{_UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+)", regex.V1
)
_UNSPACED_CHARACTER = regex.compile(f"[{_UNSPACED}]")
_LATIN_WORD = re.compile(r"([^\W_]+)")  # the same on Latin text, and several times as fast
_ASCII_WORD = re.compile("([a-z0-9]+)")
_BEYOND_LATIN = re.compile("[\u0300-\u1fff\u2070-\u209f\u20d0-\U0010ffff]")
_STOCK_PHRASE = re.compile(STOCK_PHRASES)
# The target of a link, and a transcriber's mark for a noise.
_NOT_SAID = re.compile(
    r"\]\((?:https?://|#)[^\s()]{0,500}\)|\{\w+\}|[\[(<](?i:laugh\w*|cough\w*|sigh\w*|pause|noise"
    r"|music|applause|silence|crosstalk|inaudible|unintelligible)[\d: ]*[\])>]"
)
_REMEMBERED = 3000  # sentences: a batch of articles is attributed, and then its words are linked
_CHARACTERS_A_WORD = 3


class Word(NamedTuple):
    """A content word, lowercased, or a part of a quantity's normal form."""

    text: str
    start: int
    end: int


class WordedSentence:
    """A sentence's words: lowercased, with quantities in normal form, and without hesitations.

    Attributes:
        text: The sentence, with spaces in place of citation markers and marks for noises.
        words: In order, function words among them.
    """

    def __init__(self, text: str, language: str) -> None:
        self.text, self._language = blank_markers(text), language
        self.quantities = quantities(self.text, language)
        lowered = lower_in_place(self.text)
        split = _splitter(lowered).split
        # Each stretch between quantities is cut into gaps and words, in turn.
        self._stretches: list[list[str]] = []
        found: list[str] = []
        start = 0
        for quantity in self.quantities:
            self._stretches.append(split(lowered[start : quantity.start]))
            found += self._stretches[-1][1::2] + quantity.normal.split()
            start = quantity.end
        self._stretches.append(split(lowered[start:]))
        found += self._stretches[-1][1::2]
        self._every = found = found if "".join(found).isascii() else list(map(_folded, found))
        fillers = ENGLISH_HESITATIONS if language == "en" else HESITATIONS
        self.words = found if fillers.isdisjoint(found) else [w for w in found if w not in fillers]

    @cached_property
    def terms(self) -> frozenset[str]:
        """The terms of its content words."""
        return frozenset(terms_of(set(self.words) - self._ignored, self._language))

    @cached_property
    def located(self) -> list[Word]:
        """Its content words with their offsets. The words of a quantity all have its offsets."""
        starts: list[int] = []
        ends: list[int] = []
        at = 0
        for pieces, quantity in zip(self._stretches, [*self.quantities, None], strict=True):
            edges = list(accumulate(map(len, pieces), initial=at))
            starts += edges[1:-1:2]
            ends += edges[2::2]
            if quantity:
                size, at = quantity.normal.count(" ") + 1, quantity.end
                starts += [quantity.start] * size
                ends += [at] * size
        ignored, new = self._ignored, tuple.__new__  # three times as fast as Word(*span)
        spans = zip(self._every, starts, ends, strict=True)
        return [new(Word, span) for span in spans if span[0] not in ignored]

    @property
    def _ignored(self) -> frozenset[str]:
        return FUNCTION_WORDS if self._language == "en" else HESITATIONS


_remembered = lru_cache(_REMEMBERED)(WordedSentence)


def read(text: str, language: str = "en") -> WordedSentence:
    """Read a sentence, or recall it."""
    return _remembered(text, language)


def words(text: str) -> list[str]:
    """Split `text` into lowercased words, without punctuation."""
    lowered = _folded(text)
    return _splitter(lowered).findall(lowered)


def cased_like(text: str, other: str) -> str:
    """Give each content word of `text` the capitals that it has in `other`, if those differ."""
    written = _LATIN_WORD.findall(other)
    forms = {word.casefold(): word for word in written}

    def recased(found: re.Match[str]) -> str:
        word, folded = found[0], found[0].casefold()
        return word if word in written or folded in FUNCTION_WORDS else forms.get(folded, word)

    return _LATIN_WORD.sub(recased, text)


def count_words(text: str) -> int:
    """Count the words between spaces, with a low estimate for scripts that have no spaces."""
    return len(text.split()) + _unspaced_characters(text) // _CHARACTERS_A_WORD


def is_unspaced(text: str) -> bool:
    """Say whether much of `text` is in a script that puts no spaces between words."""
    return 4 * _unspaced_characters(text) > len(text)


def content_words(text: str, language: str = "en") -> list[str]:
    """List the words that carry `text`'s content, lowercased, with quantities in normal form.

    Function words, fillers and stock phrases are left out. Those are known for English only.
    """
    return [word.text for word in located_words(text, language)]


def located_words(text: str, language: str = "en") -> list[Word]:
    """List the content words with their offsets."""
    sentence = read(text, language)
    found = sentence.located
    if language == "en":
        for phrase in _STOCK_PHRASE.finditer(f" {lower_in_place(sentence.text)}"):
            found = [word for word in found if not phrase.start() <= word.start < phrase.end() - 1]
    return found


def between_stock_phrases(text: str) -> list[str]:
    """Cut `text`, lowercased, at each stock phrase, and leave out those and citation markers."""
    return _STOCK_PHRASE.sub("\0", f" {lower_in_place(blank_markers(text))}").split("\0")


def blank_markers(text: str) -> str:
    """Put spaces in place of citation markers, links' targets and noises, so offsets hold."""
    if (
        text.isascii()
        and "[" not in text
        and "(" not in text
        and "<" not in text
        and "{" not in text
    ):
        return text
    return _NOT_SAID.sub(_spaces, _blank(text, marker_spans(text)))


def _blank(text: str, stretches: list[tuple[int, int]]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in stretches:
        pieces += text[done:start], " " * (end - start)
        done = end
    return "".join(pieces) + text[done:]


def _unspaced_characters(text: str) -> int:
    is_latin = text.isascii() or not _BEYOND_LATIN.search(text)
    return 0 if is_latin else len(_UNSPACED_CHARACTER.findall(text))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _splitter(text: str) -> "re.Pattern[str]":
    if text.isascii():
        return _ASCII_WORD
    return _WORD if _BEYOND_LATIN.search(text) else _LATIN_WORD


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])
