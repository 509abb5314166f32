"""Bare numbers, in digits or in words, with where each stands."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from text_to_num import Token, find_numbers

SPELLED_LANGUAGES = ("da", "de", "en", "es", "fr", "it", "nl", "pt")  # those that text2num reads
_DECIMAL_POINT_LANGUAGES = ("en", "he", "hi", "ja", "ko", "th", "zh")

_ENGLISH_WORDS = frozenset(
    """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion trillion first second third fourth fifth sixth seventh eighth
    ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth
    nineteenth twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth
    """.split()  # noqa: SIM905 - one word a line would fill the page
)
_INSIDE_A_NUMBER = _ENGLISH_WORDS | {"and", "point", "oh"}
_ONLY_LETTERS = bytes(code if chr(code) in ascii_lowercase else 32 for code in range(256))
_DIGITS = r"\d(?:\d{0,2}(?:[ \u00a0\u202f'’]000\b|[\u00a0\u202f'’]\d{3}\b)+|\d*(?:[.,]\d+)*)"
_IN_DIGITS = re.compile(_DIGITS)
_GLUED_CURRENCIES = ("rs", "usd", "eur", "gbp")
_WORD_OR_MARK = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|[^\s-]")
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th)\b")
_LONGEST = 24  # characters; a longer run of digits is a code, not a number


class Numeral(NamedTuple):
    start: int
    end: int
    value: float
    ordinal: bool
    spelled: bool


class _Word(Token):  # type: ignore[misc]
    def __init__(self, word: str) -> None:
        self._word = word

    def text(self) -> str:
        return self._word


def lower_in_place(text: str) -> str:
    """Lowercase `text` so that every offset holds: "İ" alone would grow longer."""
    return text.replace("İ", "I").lower()


def ascii_words(lowered: str) -> str:
    """Put a space for each character but a to z. It is the quick way to look for known words."""
    return lowered.encode("ascii", "replace").translate(_ONLY_LETTERS).decode()


def numerals(lowered: str, language: str) -> list[Numeral]:
    """Find the numbers in lowercased text, in order. The digits in "Q3" or "B2B" are none."""
    found: list[Numeral] = []
    for match in _IN_DIGITS.finditer(lowered):
        start = match.start()
        in_a_word = start and lowered[start - 1] in ascii_lowercase
        if not in_a_word or lowered.endswith(_GLUED_CURRENCIES, 0, start):
            found += _in_digits(lowered, match, language)
    if language == "en":
        found += _in_english(lowered)
    elif language in SPELLED_LANGUAGES:
        words = [(match[0], match.start()) for match in _WORD_OR_MARK.finditer(lowered)]
        found += _in_words(words, language)
    return sorted(found)


def _in_english(lowered: str) -> Iterator[Numeral]:
    """Hand the parser only the runs of number words, as most sentences have none."""
    letters = ascii_words(lowered)
    if _ENGLISH_WORDS.isdisjoint(letters.split()):
        return
    run: list[tuple[str, int]] = []
    start = 0
    for word in [*letters.split(" "), "."]:
        if word in _INSIDE_A_NUMBER and (run or word in _ENGLISH_WORDS):
            run.append((word, start))
        end = start + len(word)
        gap = lowered[end : end + 1]
        if run and ((word and word not in _INSIDE_A_NUMBER) or not (gap.isspace() or gap == "-")):
            yield from _in_words(run, "en")
            run = []
        start = end + 1


def _in_words(words: list[tuple[str, int]], language: str) -> Iterator[Numeral]:
    for number in find_numbers([_Word(word) for word, _ in words], language, 0):
        last, at = words[number.end - 1]
        yield Numeral(words[number.start][1], at + len(last), number.value, number.is_ordinal, True)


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
