"""Dates, times of day, and the names of months and days."""

import re
from collections.abc import Iterator

from sumtrace.text.quantities.numerals import Numeral, said_next
from sumtrace.text.quantities.quantity import MONTHS, WEEKDAYS, Quantity, QuantityKind, Unit

_NEAR_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_NAMES: dict[str, tuple[QuantityKind, int, str]] = {
    **{
        short: ("month", at, name)
        for at, name in enumerate(MONTHS)
        for short in (name, name[:3], name.replace("september", "sept"))
    },
    **{
        short: ("weekday", at, name)
        for at, name in enumerate(WEEKDAYS)
        for short in (name, f"{name}s", name[:3])
    },
    **dict.fromkeys(("thur", "thurs"), ("weekday", 3, "thursday")),
    "tues": ("weekday", 1, "tuesday"),
    **{name: ("day", offset, name) for name, offset in _NEAR_DAYS.items()},
    **dict.fromkeys(("tmrw", "tmr"), ("day", 1, "tomorrow")),
}
CALENDAR_WORDS = frozenset(_NAMES)
_ALSO_WORDS = ("may", "march", "mar", "wed", "sat", "sun")
_BEFORE_A_MONTH = ("in ", "of ", "by ", "until ", "since ", "last ", "next ", "from ")

_MONTH = rf"({'|'.join(name for name in _NAMES if _NAMES[name][0] == 'month')})\b"
_SHORT = r"(?: ?\.(?= ))?"
_MONTH_BEFORE = re.compile(rf"\b{_MONTH}{_SHORT}\s{{1,6}}(?:the\s{{1,4}})?$")
_MONTH_AFTER = re.compile(rf"(?:\s{{1,6}}(?:of\s{{1,4}})?|-){_MONTH}")
_YEAR_FIRST = re.compile(r"(\d{4})([-/])(\d\d?)\2(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{4}|(?<=/)\d\d)(?!\d)")
_MERIDIEM = r"\s{0,4}(?:([ap])\.?m\b|o['’] ?clock)"
_CLOCK = re.compile(rf"(\d\d?)(?::|\.(?=\d\d{_MERIDIEM}))([0-5]\d)(?::\d\d)?(?!\d)")
_HALF_OF_DAY = re.compile(_MERIDIEM)
_MINUTES_OFF = {"half past ": 30, "quarter past ": 15, "quarter to ": -15}
_NEARBY = 20  # characters before a number that may hold its month


def calendar_names(text: str, lowered: str, words: list[tuple[str, int]]) -> Iterator[Quantity]:
    """Read those of the English `words`, each with its start, that name a month or a day."""
    for word, start in words:
        if word in _ALSO_WORDS:
            is_named = text[start].isupper() and not lowered.endswith("the ", 0, start)
            if not is_named and (word[0] != "m" or not lowered.endswith(_BEFORE_A_MONTH, 0, start)):
                continue
        if word in _NAMES:
            kind, value, name = _NAMES[word]
            yield Quantity(start, start + len(word), kind, value, Unit(name))


def date_of(start: int, end: int, month: int, day: float) -> Quantity:
    """Make the date of a `month` from 1 to 12."""
    return Quantity(start, end, "date", day, Unit.named(MONTHS[month - 1]))


def named_date(text: str, lowered: str, day: Numeral) -> Quantity | None:
    """Read "May 31" or "the 31st of May"."""
    if not 1 <= day.value <= 31 or day.value % 1:
        return None
    before = _MONTH_BEFORE.search(lowered, max(day.start - _NEARBY, 0), day.start)
    for month in (_MONTH_AFTER.match(lowered, day.end), before):
        if not month:
            continue
        # "Two may stay" and "they march 20 miles" hold no date.
        verb = month[1] in ("may", "march") and text[month.start(1)].islower() and not day.ordinal
        if not verb or (text.islower() and not day.spelled):
            start, end = min(month.start(), day.start), max(month.end(1), day.end)
            return date_of(start, end, _NAMES[month[1]][1] + 1, day.value)
    return None


def numeric_date(lowered: str, number: Numeral, language: str) -> list[Quantity]:
    """Read "2024-05-31" or "5/31/2024" as a date and a year. English puts the month first."""
    if found := _YEAR_FIRST.match(lowered, number.start):
        year, month, day = 1, 3, 4
    elif found := _YEAR_LAST.match(lowered, number.start):
        month_first = int(found[3]) > 12 or (language == "en" and int(found[1]) <= 12)
        year, month, day = (4, 1, 3) if month_first else (4, 3, 1)
    if not found or not 1 <= int(found[month]) <= 12 or not 1 <= int(found[day]) <= 31:
        return []
    span = found.start(min(month, day)), found.end(max(month, day))
    date = date_of(*span, int(found[month]), float(found[day]))
    if year == 4 and int(found[day]) <= 12:  # much of the world writes English with the day first
        date = date._replace(others=(date_of(*span, int(found[day]), float(found[month])),))
    whole_year = float(found[year]) + 2000 * (len(found[year]) == 2)
    return sorted([date, Quantity(*found.span(year), "year", whole_year)])


def time_of_day(lowered: str, number: Numeral, following: Numeral | None) -> Quantity | None:
    if number.value > 24 or number.ordinal:
        return None
    start, end, hour, minutes = number.start, number.end, int(number.value), None
    if clock := _CLOCK.match(lowered, start):
        end, minutes = clock.end(), int(clock[3])
    elif (
        (said := said_next(lowered, number, following))
        and 10 <= said.value < 60
        and (_HALF_OF_DAY.match(lowered, said.end) or lowered.endswith(" at ", 0, start))
    ):
        end, minutes = said.end, int(said.value)
    elif words := next((each for each in _MINUTES_OFF if lowered.endswith(each, 0, start)), ""):
        start, minutes = start - len(words), _MINUTES_OFF[words]
    half = _HALF_OF_DAY.match(lowered, end)
    if minutes is None and not half:
        return None
    name = f"{half[1]}m" if half and half[1] else "pm" if hour > 12 else ""
    value, unit = (60 * hour + (minutes or 0)) % 720, Unit.named(name) if name else Unit()
    return Quantity(start, half.end() if half else end, "time", value, unit)
