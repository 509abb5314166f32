"""Bare numbers, in digits or in words, with where each stands."""

import re
from collections.abc import Iterator
from operator import itemgetter
from string import ascii_lowercase
from typing import NamedTuple

from text_to_num import Token, find_numbers

SPELLED_LANGUAGES = ("da", "de", "en", "es", "fr", "it", "nl", "pt")  # those that text2num reads
_DECIMAL_POINT_LANGUAGES = ("en", "he", "hi", "ja", "ko", "th", "zh")

ENGLISH_WORDS = frozenset(
    """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion trillion first second third fourth fifth sixth seventh eighth
    ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth
    nineteenth twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth
    """.split()  # noqa: SIM905 - one word a line would fill the page
)
_INSIDE_A_NUMBER = frozenset(["and", "point", "oh"])
_ONLY_LETTERS = bytes(code if chr(code) in ascii_lowercase else 32 for code in range(256))
_DIGITS = r"\d(?:\d{0,2}(?:[ \u00a0\u202f'’]000\b|[\u00a0\u202f'’]\d{3}\b)+|\d*(?:[.,]\d+)*)"
_IN_DIGITS = re.compile(_DIGITS)
_GLUED_CURRENCIES = ("rs", "usd", "eur", "gbp", "kr", "chf", "nok", "sek", "dkk", "inr", "rmb")
_WORD_OR_MARK = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|[^\s-]")
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th)\b")
_HAN_DIGITS = {digit: at for at, digit in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_HAN = re.compile(f"[十{''.join(_HAN_DIGITS)}][{''.join([*_HAN_DIGITS, *_HAN_SCALES])}]{{0,20}}")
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


def ascii_words(lowered: str, wanted: frozenset[str]) -> list[tuple[str, int]]:
    """Find the `wanted` words, of a to z, each with its start. Most sentences have none."""
    letters = lowered.encode("ascii", "replace").translate(_ONLY_LETTERS).decode()
    found, padded = [], f" {letters} "
    for word in wanted.intersection(letters.split()):
        start = -1
        while (start := padded.find(f" {word} ", start + 1)) >= 0:
            if _stands_alone(lowered, start, word):
                found.append((word, start))
    return sorted(found, key=itemgetter(1))


def _stands_alone(lowered: str, start: int, word: str) -> bool:
    end = start + len(word)
    return not (lowered[start - 1 : start].isalpha() or lowered[end : end + 1].isalpha())


def said_next(lowered: str, number: Numeral, following: Numeral | None) -> Numeral | None:
    """Return a spelled number under 100 that comes straight after a spelled one."""
    if not following or not number.spelled or not following.spelled or following.ordinal:
        return None
    joined = lowered[number.end : following.start] in (" ", "-")
    return following if joined and following.value < 100 else None


def han_numerals(text: str) -> Iterator[Numeral]:
    """Find the numbers in Chinese characters, such as 三十五万. Many are parts of other words."""
    for found in () if text.isascii() else _HAN.finditer(text):
        total = group = digits = 0
        for character in found[0]:
            scale = _HAN_SCALES.get(character, 0)
            if not scale:
                digits = 10 * digits + _HAN_DIGITS[character]
            elif scale < 10**4:
                group, digits = group + (digits or 1) * scale, 0
            else:
                total = total + (group + digits) * scale if group + digits else total * scale
                group = digits = 0
        yield Numeral(*found.span(), total + group + digits, ordinal=False, spelled=True)


def numerals(lowered: str, language: str, known: list[tuple[str, int]]) -> list[Numeral]:
    """Find the numbers in lowercased text, in order. The digits in "Q3" or "B2B" are none.

    `known` has at least the text's `ENGLISH_WORDS`, each with its start.
    """
    found: list[Numeral] = []
    for match in _IN_DIGITS.finditer(lowered):
        start = match.start()
        in_a_word = start and lowered[start - 1] in ascii_lowercase
        if not in_a_word or lowered.endswith(_GLUED_CURRENCIES, 0, start):
            found += _in_digits(lowered, match, language)
    if language == "en":
        found += _in_english(lowered, known)
    elif language in SPELLED_LANGUAGES:
        words = [(match[0], match.start()) for match in _WORD_OR_MARK.finditer(lowered)]
        found += _in_words(words, language)
    return sorted(found)


def _in_english(lowered: str, known: list[tuple[str, int]]) -> Iterator[Numeral]:
    """Hand the parser only the runs of number words, with the small words that join them."""
    run: list[tuple[str, int]] = []
    for word, start in known:
        if word not in ENGLISH_WORDS:
            continue
        if run:
            end = run[-1][1] + len(run[-1][0])
            between = lowered[end:start].replace("-", " ").split()
            if _INSIDE_A_NUMBER.issuperset(between):
                run += [(each, lowered.index(each, end)) for each in between]
            else:
                yield from _in_words(run, "en")
                run = []
        run.append((word, start))
    if run:
        yield from _in_words(run, "en")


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
