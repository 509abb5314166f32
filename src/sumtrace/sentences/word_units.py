"""Words in any script, for measures that count overlap."""

import re
import unicodedata
from typing import NamedTuple

import regex

from sumtrace.sentences.function_words import FUNCTION_WORDS, STOCK_PHRASES
from sumtrace.sentences.quantities import quantities

# These scripts put no spaces between words, so each character stands for one.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+", regex.V1)
_UNSPACED_CHARACTER = regex.compile(f"[{_UNSPACED}]")
_LATIN_WORD = re.compile(r"[^\W_]+")  # the same on Latin text, and several times as fast
_BEYOND_LATIN = re.compile("[\u0300-\u1fff\u2070-\u209f\u20d0-\U0010ffff]")
_STOCK_PHRASE = re.compile(STOCK_PHRASES)
_CHARACTERS_A_WORD = 3


class Word(NamedTuple):
    """A content word, lowercased, or a part of a quantity's normal form."""

    text: str
    start: int
    end: int


def words(text: str) -> list[str]:
    """Split `text` into lowercased words, without punctuation."""
    found: list[str] = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return found


def count_words(text: str) -> int:
    """Count the words between spaces, with a low estimate for scripts that have no spaces."""
    return len(text.split()) + len(_UNSPACED_CHARACTER.findall(text)) // _CHARACTERS_A_WORD


def content_words(text: str, language: str = "en") -> list[str]:
    """List the words that carry `text`'s content, lowercased, with quantities in normal form.

    Function words, fillers and stock phrases are left out. Those are known for English only.
    """
    return [word.text for word in located_words(text, language)]


def located_words(text: str, language: str = "en") -> list[Word]:
    """List the content words with their offsets. The words of a quantity all have its offsets."""
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    ignored: frozenset[str] = frozenset()
    if language == "en":
        ignored = FUNCTION_WORDS
        lowered = _STOCK_PHRASE.sub(lambda phrase: " " * len(phrase[0]), lowered)
    find = _WORD.finditer if _BEYOND_LATIN.search(lowered) else _LATIN_WORD.finditer
    found: list[Word] = []
    done = 0
    for quantity in (*quantities(text, language), None):
        until = quantity.start if quantity else len(text)
        found += [Word(m[0], *m.span()) for m in find(lowered, done, until) if m[0] not in ignored]
        if quantity:
            found += [Word(part, until, quantity.end) for part in quantity.normal.split()]
            done = quantity.end
    return found
