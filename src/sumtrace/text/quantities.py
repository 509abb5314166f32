"""Numbers, money, dates and times in one normal form, however they were written."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from sumtrace.text.numerals import Numeral, lower_in_place, numerals

Kind = Literal["number", "money", "percent", "ordinal", "date", "time"]

MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
_MONTH_OF = {name[:3]: name for name in MONTHS}
_MONTH = rf"({'|'.join(MONTHS)}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b(?: ?\.)?)"
_SCALES = {"hundred": 1e2, "dozen": 12, "lakh": 1e5, "crore": 1e7} | {
    word: scale
    for scale, names in [
        (1e3, "thousand k grand"),
        (1e6, "million m mm mn mln mil millionen millions millones mio"),
        (1e9, "billion b bn bln milliarden milliarde milliards milliard mrd"),
        (1e12, "trillion t tn"),
    ]
    for word in names.split()
}
_ONLY_OF_MONEY = ("m", "mm", "b", "t")  # "5m" is also five metres
_CURRENCIES = {
    word: name
    for name, words in {
        "dollar": "$ usd dollar dollars buck bucks",
        "euro": "€ eur euro euros",
        "pound": "£ gbp pound pounds quid",
        "yen": "¥ jpy yen",
        "rupee": "₹ inr rs rupee rupees",
        "cent": "¢ cent cents",
    }.items()
    for word in words.split()
}
GAP = r"(?:\s{1,4}|-)?"  # between a number and its unit, where a line may be wrapped
_SCALE = re.compile(rf"( and a half)?{GAP}({'|'.join(_SCALES)})\b|( and a half)\b")
_CURRENCY_BEFORE = re.compile(r"([$€£¥₹]|\b(?:usd|eur|gbp|jpy|inr|rs))\.?\s?$")
_UNIT_AFTER = re.compile(
    rf"{GAP}(?:(%|per{GAP}cent\b|pct\b|prozent\b|pour cent\b|por ciento\b)"
    rf"|(?:us |u\.s\. )?({'|'.join(map(re.escape, _CURRENCIES))})(?! ?\d)(?![a-z]))"
)
_MONTH_BEFORE = re.compile(rf"\b{_MONTH}\s{{1,4}}(?:the\s{{1,4}})?$")
_MONTH_AFTER = re.compile(rf"(?:\s{{1,4}}(?:of\s{{1,4}})?|-){_MONTH}(?![a-z])")
_YEAR_FIRST = re.compile(r"(\d{4})([-/])(\d\d?)\2(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{4}|(?<=/)\d\d)(?!\d)")
_MERIDIEM = r"\s{0,4}(?:([ap])\.?m\b|o['’] ?clock)"
_CLOCK = re.compile(rf"(\d\d?)(?::|\.(?=\d\d{_MERIDIEM}))([0-5]\d)(?::\d\d)?(?!\d)")
_HALF_OF_DAY = re.compile(_MERIDIEM)
_PAST_OR_TO = re.compile(r"\b(half past|quarter past|quarter to) $")
_MINUTES_OFF = {"half past": 30, "quarter past": 15, "quarter to": -15}
_RANGE = re.compile(r" ?(?:[-–—]|to|or|and) ?")
_NEARBY = 20  # characters before a number that may hold its currency or month


class Quantity(NamedTuple):
    """`text[start:end]`, read.

    Attributes:
        value: The number; the day of a date; for a time, the minutes after twelve o'clock.
        unit: The currency, such as "euro"; the month of a date; "am" or "pm"; or "".
    """

    start: int
    end: int
    kind: Kind
    value: float
    unit: str = ""

    @property
    def normal(self) -> str:
        """Such as "92000 dollar", "12.5 percent", "may 31" or "3:30 pm"."""
        if self.kind == "time":
            hour, minute = divmod(int(self.value), 60)
            return f"{hour or 12}:{minute:02} {self.unit}".rstrip()
        number = f"{self.value:.15g}"
        if self.kind == "date":
            return f"{self.unit} {number}"
        return f"{number} {'percent' if self.kind == 'percent' else self.unit}".rstrip()


@lru_cache(maxsize=8192)
def quantities(text: str, language: str = "en") -> tuple[Quantity, ...]:
    """Find the quantities in `text`, in order and without overlap. A year is a plain number."""
    lowered = lower_in_place(text)
    bare = numerals(lowered, language)
    found: list[Quantity] = []
    for number, following in zip(bare, [*bare[1:], None], strict=False):
        if found and number.start < found[-1].end:
            continue
        if dated := _numeric_date(lowered, number, language):
            found += dated
            continue
        quantity = (
            _time(lowered, number, following)
            or _date(text, lowered, number)
            or _amount(lowered, number, following)
        )
        if found and quantity.start < found[-1].end:
            quantity = quantity._replace(start=number.start)
        if found and _RANGE.fullmatch(lowered, found[-1].end, quantity.start):
            found[-1], quantity = _as_range(found[-1], quantity, number)
        found.append(quantity)
    return tuple(found)


def normalize_quantities(text: str, language: str = "en") -> str:
    """Rewrite each quantity in its normal form, so that "€25" reads as "twenty five Euro" does."""
    pieces: list[str] = []
    done = 0
    for quantity in quantities(text, language):
        pieces += text[done : quantity.start], quantity.normal
        done = quantity.end
    return "".join(pieces) + text[done:]


def _amount(lowered: str, number: Numeral, following: Numeral | None) -> Quantity:
    start, end, value = number.start, number.end, number.value
    if number.ordinal:
        return Quantity(start, end, "ordinal", value)
    if (pair := _said_next(lowered, number, following)) and value in (19, 20) and pair.value > 9:
        return Quantity(start, pair.end, "number", 100 * value + pair.value)  # nineteen eighty
    currency = ""
    if before := _CURRENCY_BEFORE.search(lowered, max(start - _NEARBY, 0), start):
        start, currency = before.start(), _CURRENCIES[before[1]]
    elif value >= 100 and number.spelled and lowered.endswith("half a ", 0, start):
        start, value = start - len("half a "), value / 2
    for _ in range(2):  # as in "2 hundred thousand"
        scale = _SCALE.match(lowered, end)
        if not scale or (scale[2] in _ONLY_OF_MONEY and not currency):
            break
        value = (value + 0.5 * bool(scale[1] or scale[3])) * _SCALES.get(scale[2], 1)
        end, value = scale.end(), round(value, 6)
    if after := _UNIT_AFTER.match(lowered, end):
        if after[1]:
            return Quantity(start, after.end(), "percent", value)
        end, currency = after.end(), currency or _CURRENCIES[after[2]]
    return Quantity(start, end, "money" if currency else "number", value, currency)


def _said_next(lowered: str, number: Numeral, following: Numeral | None) -> Numeral | None:
    """Return a spelled number under 100 that comes straight after a spelled one."""
    if not following or not number.spelled or not following.spelled or following.ordinal:
        return None
    joined = lowered[number.end : following.start] in (" ", "-")
    return following if joined and following.value < 100 else None


def _as_range(low: Quantity, high: Quantity, written: Numeral) -> tuple[Quantity, Quantity]:
    """Share the scale and the unit between the ends of "$80-85K" or "two to three percent"."""
    if low.kind == "date" and high.kind in ("number", "ordinal") and low.value < high.value <= 31:
        return low, high._replace(kind="date", unit=low.unit)
    if low.kind not in ("number", "money") or high.kind in ("time", "ordinal"):
        return low, high
    unscaled = written.value
    while written.spelled and unscaled >= 1000:
        unscaled /= 1000
    if 0 < low.value < unscaled:
        low = low._replace(value=round(low.value * high.value / unscaled, 6))
    if low.value >= high.value:
        return low, high
    if low.kind == "number":
        return low._replace(kind=high.kind, unit=high.unit), high
    return low, high._replace(kind="money", unit=low.unit) if high.kind == "number" else high


def _date(text: str, lowered: str, day: Numeral) -> Quantity | None:
    if not 1 <= day.value <= 31 or day.value % 1:
        return None
    before = _MONTH_BEFORE.search(lowered, max(day.start - _NEARBY, 0), day.start)
    for month in (_MONTH_AFTER.match(lowered, day.end), before):
        if not month:
            continue
        # "Two may stay" and "they march 20 miles" hold no date.
        verb = month[1] in ("may", "march") and text[month.start(1)].islower() and not day.ordinal
        if not verb or (text.islower() and not day.spelled):
            start, end = min(month.start(), day.start), max(month.end(), day.end)
            end -= lowered[end - 1] == "."
            return Quantity(start, end, "date", day.value, _MONTH_OF[month[1][:3]])
    return None


def _numeric_date(lowered: str, number: Numeral, language: str) -> list[Quantity]:
    """Read "2024-05-31" or "5/31/2024" as a date and a year. English puts the month first."""
    if found := _YEAR_FIRST.match(lowered, number.start):
        year, month, day = 1, 3, 4
    elif found := _YEAR_LAST.match(lowered, number.start):
        month_first = int(found[3]) > 12 or (language == "en" and int(found[1]) <= 12)
        year, month, day = (4, 1, 3) if month_first else (4, 3, 1)
    if not found or not 1 <= int(found[month]) <= 12 or not 1 <= int(found[day]) <= 31:
        return []
    start, end = found.start(min(month, day)), found.end(max(month, day))
    whole_year = float(found[year]) + 2000 * (len(found[year]) == 2)
    date = Quantity(start, end, "date", float(found[day]), MONTHS[int(found[month]) - 1])
    return sorted([date, Quantity(*found.span(year), "number", whole_year)])


def _time(lowered: str, number: Numeral, following: Numeral | None) -> Quantity | None:
    if number.value > 24 or number.ordinal:
        return None
    start, end, hour, minutes = number.start, number.end, int(number.value), None
    if clock := _CLOCK.match(lowered, start):
        end, minutes = clock.end(), int(clock[3])
    elif (
        (said := _said_next(lowered, number, following))
        and 10 <= said.value < 60
        and (_HALF_OF_DAY.match(lowered, said.end) or lowered.endswith(" at ", 0, start))
    ):
        end, minutes = said.end, int(said.value)
    elif words := _PAST_OR_TO.search(lowered, max(start - _NEARBY, 0), start):
        start, minutes = words.start(), _MINUTES_OFF[words[1]]
    half = _HALF_OF_DAY.match(lowered, end)
    if minutes is None and not half:
        return None
    unit = f"{half[1]}m" if half and half[1] else "pm" if hour > 12 else ""
    return Quantity(
        start, half.end() if half else end, "time", (60 * hour + (minutes or 0)) % 720, unit
    )
