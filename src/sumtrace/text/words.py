"""Words in any script, for measures that count overlap."""

import re
import unicodedata
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

import regex

from sumtrace.text.function_words import FUNCTION_WORDS, STOCK_PHRASES
from sumtrace.text.markers import marker_spans
from sumtrace.text.quantities import quantities
from sumtrace.text.quantities.numerals import lower_in_place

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
_LINK_TARGET = re.compile(r"\]\((?:https?://|#)[^\s()]{0,500}\)")
_CHARACTERS_A_WORD = 3


class Word(NamedTuple):
    """A content word, lowercased, or a part of a quantity's normal form."""

    text: str
    start: int
    end: int


def words(text: str) -> list[str]:
    """Split `text` into lowercased words, without punctuation."""
    lowered = unicodedata.normalize("NFKC", text).casefold()
    return _splitter(lowered).findall(lowered)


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
    spans = word_spans(blank_markers(text), language, _STOCK_PHRASE if language == "en" else None)
    return [tuple.__new__(Word, span) for span in spans]  # three times as fast as Word(*span)


def word_spans(
    text: str, language: str, skipped: re.Pattern[str] | None = None
) -> list[tuple[str, int, int]]:
    """List each word but the function words and what `skipped` finds, with its start and end."""
    lowered = lower_in_place(text)
    if skipped:
        lowered = skipped.sub(_spaces, f" {lowered}")[1:]
    stated = quantities(text, language)
    numbers = [(part, each.start, each.end) for each in stated for part in each.normal.split()]
    if stated:
        lowered = _blank(lowered, [(each.start, each.end) for each in stated])
    pieces = _splitter(lowered).split(lowered)  # gaps and words, in turn
    edges = list(accumulate(map(len, pieces)))
    ignored = FUNCTION_WORDS if language == "en" else ()
    spans = zip(pieces[1::2], edges[::2], edges[1::2], strict=False)
    found = [span for span in spans if span[0] not in ignored]
    return sorted(found + numbers, key=itemgetter(1)) if numbers else found


def between_stock_phrases(text: str) -> list[str]:
    """Cut `text`, lowercased, at each stock phrase, and leave out those and citation markers."""
    return _STOCK_PHRASE.sub("\0", f" {lower_in_place(blank_markers(text))}").split("\0")


def distinct_words(text: str, language: str = "en") -> set[str]:
    """Give the words of `text` and of its quantities' normal forms, function words included."""
    found = set(_splitter(text).findall(lower_in_place(text)))
    for quantity in quantities(text, language):
        found.update(quantity.normal.split())
    return found


def blank_markers(text: str) -> str:
    """Put spaces in place of citation markers and the targets of links, so that offsets hold."""
    if text.isascii() and "[" not in text and "(" not in text and "<" not in text:
        return text
    return _LINK_TARGET.sub(_spaces, _blank(text, marker_spans(text)))


def _blank(text: str, stretches: list[tuple[int, int]]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in stretches:
        pieces += text[done:start], " " * (end - start)
        done = end
    return "".join(pieces) + text[done:]


def _splitter(text: str) -> "re.Pattern[str]":
    if text.isascii():
        return _ASCII_WORD
    return _WORD if _BEYOND_LATIN.search(text) else _LATIN_WORD


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])
