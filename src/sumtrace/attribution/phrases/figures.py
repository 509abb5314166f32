"""The figures that a sentence states (quantities, months and days), and when two agree."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from sumtrace.text.numerals import ascii_words, lower_in_place
from sumtrace.text.quantities import GAP, MONTHS, Quantity, quantities

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_CALENDAR_NAMES = (
    *MONTHS,
    *_WEEKDAYS,
    *_NEAR_DAYS,
    *("jan", "feb", "apr", "aug", "sep", "sept", "oct", "nov", "dec"),
    *("mon", "tue", "wed", "thu", "thur", "fri"),
)
_CALENDAR = re.compile(rf"\b({'|'.join(_CALENDAR_NAMES)})s?\b")
_CALENDAR_WORDS = frozenset(word + s for word in _CALENDAR_NAMES for s in ("", "s"))
_CALENDAR_ORDER = {
    name[:3]: (kind, at) for kind, names in [("month", MONTHS), ("weekday", _WEEKDAYS)]
    for at, name in enumerate(names)
}  # fmt: skip
_ALSO_VERBS = ("may", "march", "wed")
_BEFORE_A_MONTH = ("in ", "of ", "by ", "until ", "since ", "last ", "next ", "from ")

_DAY, _YEAR = 86_400, 365 * 86_400
# Each measure's dimension, and its size in seconds, metres, grams or bytes.
_MEASURES = {
    word: (dimension, size)
    for dimension, sizes in {
        "duration": {
            "second sec": 1,
            "minute min": 60,
            "hour hr": 3600,
            "day night": _DAY,
            "week": 7 * _DAY,
            "fortnight": 14 * _DAY,
            "month": _YEAR / 12,
            "year yr": _YEAR,
            "decade": 10 * _YEAR,
            "century centurie": 100 * _YEAR,
        },
        "length": {
            "mm millimeter millimetre": 0.001,
            "cm centimeter centimetre": 0.01,
            "inch inche": 0.0254,
            "foot feet ft": 0.3048,
            "yard": 0.9144,
            "meter metre": 1,
            "km kilometer kilometre": 1000,
            "mile": 1609.344,
        },
        "mass": {"mg milligram": 0.001, "gram": 1, "kg kilo kilogram": 1000, "ton tonne": 1e6},
        "data": {"kb kilobyte": 1e3, "mb megabyte": 1e6, "gb gigabyte": 1e9, "tb terabyte": 1e12},
    }.items()
    for words, size in sizes.items()
    for word in words.split()
}
_MEASURE_AFTER = re.compile(rf"{GAP}(?:more |business |working )?({'|'.join(_MEASURES)})s?\b")
_SAID_WITHOUT_A_NUMBER = re.compile(
    r"[ (\"“](?=[ahmn])(?:(half an?|an?|a couple(?: of)?)[ -]"
    r"(minute|hour|day|week|fortnight|month|year|decade|century|mile)s?( and a half)?"
    r"|half|a quarter|noon|midday|midnight)\b"
)
_HEDGE = re.compile(
    r"(?:[~≈<>]|\b(?:about|almost|approx\.?|approximately|around|close to|estimated|least|nearly"
    r"|over|roughly|some|than|under|up to)\s{1,4})$"
)
_LONGEST_HEDGE = 20
_ORDINAL_OF = ({"ordinal", "date"}, {"ordinal", "duration"})  # the 31st; the 15th minute


class StatedQuantity(NamedTuple):
    """`text[start:end]` states `value`.

    Attributes:
        kind: That of a quantity, a measure's dimension, "year", "month", "weekday" or "day".
        unit: A currency, a date's month or a time's half of the day.
        size: Of a measure's unit, such as 60 for minutes.
        rounded: It is hedged ("about 300") or written short ("1.2 million").
    """

    start: int
    end: int
    kind: str
    value: float
    unit: str = ""
    size: float = 1
    rounded: bool = False


@lru_cache(maxsize=2048)
def stated_figures(text: str, language: str) -> tuple[StatedQuantity, ...]:
    """Find the figures that a sentence writes out."""
    lowered = lower_in_place(text)
    found = [_figure(quantity, lowered) for quantity in quantities(text, language)]
    if language == "en" and not _CALENDAR_WORDS.isdisjoint(ascii_words(lowered).split()):
        dated = {at for each in found if each.kind == "date" for at in range(each.start, each.end)}
        found += [name for name in _calendar_names(text, lowered) if name.start not in dated]
    return tuple(sorted(found))


@lru_cache(maxsize=2048)
def implied_figures(text: str, language: str) -> tuple[StatedQuantity, ...]:
    """Find a sentence's figures, and the other ways in which a summary may write them."""
    stated = stated_figures(text, language)
    found = [*stated, *_run_together(stated, text), *_without_numbers(lower_in_place(text))]
    for date in stated:
        if date.kind == "date":
            found.append(StatedQuantity(date.start, date.end, "month", MONTHS.index(date.unit)))
    return tuple(found)


def agree(claimed: StatedQuantity, given: StatedQuantity) -> bool:
    """Say whether a summary's figure can be the source's, written another way or rounded."""
    if claimed.kind != given.kind:
        return _agree_across_kinds(claimed, given)
    if claimed.unit and given.unit and claimed.unit != given.unit:
        return False
    if claimed.size != given.size:
        value = given.value * given.size / claimed.size
        return abs(claimed.value - value) <= 0.05 * value or _rounds_to(claimed, value)
    return claimed.value == given.value or _rounds_to(claimed, given.value)


def _agree_across_kinds(claimed: StatedQuantity, given: StatedQuantity) -> bool:
    """People leave units unsaid: "85" may be dollars, "at three" a time, "the 31st" a date."""
    kinds = {claimed.kind, given.kind}
    if kinds & {"month", "weekday", "day"}:
        return False
    if "time" in kinds:
        time, other = (claimed, given) if claimed.kind == "time" else (given, claimed)
        hour, minute = divmod(time.value, 60)
        clock = round(100 * other.value) if other.value <= 24 else other.value  # 7.30 or 1930
        return other.kind in ("number", "year") and clock % 1200 == 100 * hour + minute
    if not kinds & {"number", "year"} and kinds not in _ORDINAL_OF:
        return False
    return claimed.value == given.value or _rounds_to(claimed, given.value)


def _rounds_to(claimed: StatedQuantity, value: float) -> bool:
    """A rounded figure is good to its last digit that is not a zero, and to a fifth at worst."""
    if not claimed.rounded:
        return False
    digits, _, power = f"{claimed.value:.11e}".partition("e")
    step = 10.0 ** (int(power) - len(digits.rstrip("0").partition(".")[2]))
    is_finer = round(value / step, 6) % 1 != 0
    return is_finer and abs(claimed.value - value) < min(step, value / 5)


def _figure(quantity: Quantity, lowered: str) -> StatedQuantity:
    start, end, kind, value, _ = quantity
    if kind in ("date", "time", "ordinal"):
        return StatedQuantity(*quantity)
    hedged = bool(_HEDGE.search(lowered, max(start - _LONGEST_HEDGE, 0), start))
    if kind == "number" and (measure := _MEASURE_AFTER.match(lowered, end)):
        dimension, size = _MEASURES[measure[1]]
        return StatedQuantity(start, measure.end(), dimension, value, size=size, rounded=hedged)
    if kind == "number" and 1500 <= value < 2100 and "," not in lowered[start:end]:
        return StatedQuantity(start, end, "year", value)
    short = value >= 1000 and f"{value:.0f}" not in lowered[start:end].replace(",", "")
    return StatedQuantity(*quantity, rounded=hedged or short)


def _calendar_names(text: str, lowered: str) -> Iterator[StatedQuantity]:
    for name in _CALENDAR.finditer(lowered):
        start, end = name.span()
        if name[1] in _NEAR_DAYS:
            yield StatedQuantity(start, end, "day", _NEAR_DAYS[name[1]])
        elif (
            name[1] not in _ALSO_VERBS
            or text[start].isupper()
            or lowered.endswith(_BEFORE_A_MONTH, 0, start)
        ):
            yield StatedQuantity(start, end, *_CALENDAR_ORDER[name[1][:3]])


def _run_together(stated: Sequence[StatedQuantity], text: str) -> Iterator[StatedQuantity]:
    """Read "twelve fifty" as 12.50 and 1250, "four, one, five" as 415 and "2014-15" as 2015."""
    digits = ""
    for first, second in pairwise(stated):
        between = text[first.end : second.start]
        are_counts = all(each.value >= 0 and not each.value % 1 for each in (first, second))
        adjacent = are_counts and between in (" ", "-", ", ", "–", "/")
        digits = f"{digits or int(first.value)}{int(second.value)}"[-15:] if adjacent else ""
        if not adjacent:
            continue
        whole = StatedQuantity(first.start, second.end, "number", 0)
        yield from (whole._replace(value=float(digits[at:])) for at in range(len(digits) - 1))
        if first.kind == "year" and second.value < 100:
            yield whole._replace(kind="year", value=first.value // 100 * 100 + second.value)
        elif second.value < 100:
            yield whole._replace(value=round(first.value + second.value / 100, 2))


def _without_numbers(lowered: str) -> Iterator[StatedQuantity]:
    for said in _SAID_WITHOUT_A_NUMBER.finditer(f" {lowered}"):
        span, words = (said.start(), said.end() - 1), said[0][1:]
        if said[2]:
            count = 0.5 if "half" in said[1] else 2 if "couple" in said[1] else 1
            dimension, size = _MEASURES[said[2]]
            yield StatedQuantity(*span, dimension, count + 0.5 * bool(said[3]), size=size)
        elif words in ("half", "a quarter"):
            yield StatedQuantity(*span, "percent", 50 if words == "half" else 25)
        else:
            yield StatedQuantity(*span, "time", 0, "am" if words == "midnight" else "pm")
