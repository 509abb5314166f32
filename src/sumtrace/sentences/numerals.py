"""Bare numbers, in digits or in words, with where each stands."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from text_to_num import Token, find_numbers

SPELLED_LANGUAGES = ("da", "de", "en", "es", "fr", "it", "nl", "pt")  # those that text2num reads
_DECIMAL_POINT_LANGUAGES = ("en", "he", "hi", "ja", "ko", "th", "zh")

_NUMBER_WORD = (
    r"(?=[zotfsenhmb])(?:zero|one|t(?:wo|hree|en(?:th)?|welve|welfth|hird|housand|rillion)"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen(?:th)?|five|eighth?|nine|ninth|fi(?:rst|fth)"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth)|(?:four|six|seven|eleven)(?:th)?"
    r"|second|hundred|[mb]illion)\b"
)
_DIGITS = r"\d{1,3}(?:[ \u00a0\u202f'’]000\b|[\u00a0\u202f'’]\d{3}\b)+|\d+(?:[.,]\d+)*"
_ENGLISH = re.compile(
    rf"\b(?:(?P<digits>{_DIGITS})"
    rf"|{_NUMBER_WORD}(?:(?:\s{{1,3}}|-)(?:(?:and|point|oh) )?{_NUMBER_WORD}){{0,20}})"
    rf"|(?:(?<=\brs)|(?<=\busd)|(?<=\beur)|(?<=\bgbp))(?P<glued>{_DIGITS})"
)
_ANY_LANGUAGE = re.compile(rf"(?<![\da-z])(?:{_DIGITS})")
_WORD_OR_MARK = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|[^\s-]")
_LETTERS = re.compile("[a-z]+")
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th)\b")
_LONGEST = 24  # characters; a longer run of digits is a code, not a number


class Numeral(NamedTuple):
    start: int
    end: int
    value: float
    ordinal: bool
    spelled: bool


class _Word(Token):
    def __init__(self, word: str) -> None:
        self._word = word

    def text(self) -> str:
        return self._word


def numerals(lowered: str, language: str) -> list[Numeral]:
    """Find the numbers in lowercased text, in order. The digits in "Q3" or "B2B" are none."""
    found: list[Numeral] = []
    if language != "en":
        for match in _ANY_LANGUAGE.finditer(lowered):
            found += _in_digits(lowered, match, language)
        if language in SPELLED_LANGUAGES:
            found += _in_words(list(_WORD_OR_MARK.finditer(lowered)), language)
        return sorted(found)
    for match in _ENGLISH.finditer(lowered):
        if match.lastgroup:
            found += _in_digits(lowered, match, language)
        else:
            found += _in_words(list(_LETTERS.finditer(lowered, *match.span())), language)
    return found


def _in_words(words: list[re.Match[str]], language: str) -> Iterator[Numeral]:
    for number in find_numbers([_Word(word[0]) for word in words], language, 0):
        start, end = words[number.start].start(), words[number.end - 1].end()
        yield Numeral(start, end, number.value, number.is_ordinal, spelled=True)


def _in_digits(lowered: str, match: re.Match[str], language: str) -> Iterator[Numeral]:
    start, end = match.span()
    if end - start > _LONGEST:
        return
    value = _value(match[0], language)
    if value is None:  # a version, a section's number, a dotted date or a list without spaces
        for part in re.finditer(r"\d+", match[0]):
            yield Numeral(start + part.start(), start + part.end(), float(part[0]), False, False)
    elif ending := _ORDINAL_ENDING.match(lowered, end):
        yield Numeral(start, ending.end(), value, ordinal=True, spelled=False)
    else:
        yield Numeral(start, end, value, ordinal=False, spelled=False)


def _value(digits: str, language: str) -> float | None:
    """Read "1,200.5" or "1.200,5". Only in a case such as "1.200" does the language decide."""
    if digits.isdigit():
        return float(digits)
    *groups, last = re.split(r"\D", digits)
    marks = re.sub(r"\d", "", digits)
    point = "." if language in _DECIMAL_POINT_LANGUAGES else ","
    if len(last) == 3 and len(set(marks)) == 1 and (marks != point) and groups[0] != "0":
        return float("".join([*groups, last]))
    if marks[-1] in marks[:-1]:
        return None
    return float(f"{''.join(groups)}.{last}")
