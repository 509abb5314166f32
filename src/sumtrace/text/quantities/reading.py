"""The quantities that a text states, each in one normal form."""

import re
from functools import lru_cache

from sumtrace.text.quantities.calendar import (
    CALENDAR_WORDS,
    calendar_names,
    date_of,
    named_date,
    numeric_date,
    time_of_day,
)
from sumtrace.text.quantities.numerals import (
    ENGLISH_WORDS,
    Numeral,
    ascii_words,
    lower_in_place,
    numerals,
    said_next,
)
from sumtrace.text.quantities.quantity import Quantity, Unit
from sumtrace.text.quantities.units import kind_of, spellings

_SCALES = {"dozen": 12.0, "lakh": 1e5, "crore": 1e7} | {
    word: scale
    for scale, names in [
        (1e2, "hundred 百"),
        (1e3, "thousand k grand 千 천"),
        (1e4, "万 萬 만"),
        (1e6, "million m mm mn mln mil millionen millions millones mio"),
        (1e8, "億 亿 억"),
        (1e9, "billion b bn bln milliarden milliarde milliards milliard mrd"),
        (1e12, "trillion t tn 兆"),
    ]
    for word in names.split()
}
_ONLY_OF_MONEY = ("m", "mm", "b", "t")  # "5m" is also five metres
_GAP = r"(?:\s{1,6}|-)?"  # between a number and its unit, where a line may be wrapped
_SCALE = re.compile(rf"( and a half)?{_GAP}({'|'.join(_SCALES)})(?![a-zß-ɏ])|( and a half)\b")
_BEFORE_A_UNIT = re.compile(rf"{_GAP}(?:more |business |working |calendar )?")
_HEDGES = (
    *"~≈<>",
    *(" about", " almost", " approx", " approx.", " approximately", " around", " close to"),
    *(" estimated", " least", " nearly", " over", " roughly", " some", " than", " under", " up to"),
    *"约約",
)
_LONGEST_HEDGE = 20
_RANGE = re.compile(r" {0,3}(?:[-–—]|to|or|and) {0,3}")
_LARGEST_PART = 52  # "2/52" may be two weeks, a date or a fraction, but "120/80" is two numbers
_TELLING_WORDS = ENGLISH_WORDS | CALENDAR_WORDS


@lru_cache(maxsize=4096)
def quantities(text: str, language: str = "en") -> tuple[Quantity, ...]:
    """Find the quantities in `text`, in order and without overlap."""
    text = text.replace("*", " ").replace("_", " ")  # Markdown's emphasis parts nothing
    lowered = lower_in_place(text)
    words = ascii_words(lowered, _TELLING_WORDS) if language == "en" else []
    bare = numerals(lowered, language, words)
    found: list[Quantity] = []
    for number, following in zip(bare, [*bare[1:], None], strict=False):
        if found and number.start < found[-1].end:
            continue
        if dated := numeric_date(lowered, number, language):
            found += dated
            continue
        quantity = (
            time_of_day(lowered, number, following)
            or named_date(text, lowered, number)
            or _amount(text, lowered, number, following, language)
        )
        if found and quantity.start < found[-1].end:
            quantity = quantity._replace(start=number.start)
        if found and _RANGE.fullmatch(lowered, found[-1].end, quantity.start):
            found[-1], quantity = _as_range(found[-1], quantity, number)
        elif found and _continues(found[-1], quantity, lowered):
            larger = found.pop()
            quantity = quantity._replace(start=larger.start, value=larger.value + quantity.value)
        found.append(quantity)
    names = list(calendar_names(text, lowered, words))
    if names and found:
        taken = {at for each in found for at in range(each.start, each.end)}
        names = [name for name in names if name.start not in taken]
    return tuple(sorted(found + names) if names else found)


def _amount(
    text: str, lowered: str, number: Numeral, following: Numeral | None, language: str
) -> Quantity:
    start, end, value = number.start, number.end, number.value
    if number.ordinal:
        return Quantity(start, end, "ordinal", value)
    if (pair := said_next(lowered, number, following)) and value in (19, 20) and pair.value > 9:
        return Quantity(start, pair.end, "year", 100 * value + pair.value)  # nineteen eighty
    known = spellings(language)
    currency, start = known.before(text, start)
    if value >= 100 and number.spelled and lowered.endswith("half a ", 0, start):
        start, value = start - len("half a "), value / 2
    others = []
    for _ in range(2):  # as in "2 hundred thousand"
        if not (scale := _SCALE.match(lowered, end)):
            break
        scaled = round((value + 0.5 * bool(scale[1] or scale[3])) * _SCALES.get(scale[2], 1), 6)
        if scale[2] in _ONLY_OF_MONEY and not currency:
            after, _ = known.after(text, scale.end())
            if not after or kind_of(after[0]) != "money":
                others.append(Quantity(start, scale.end(), "number", scaled, rounded=True))
                break
        end, value = scale.end(), scaled
    short = value >= 1000 and (end > number.end or number.spelled)
    rounded = short or _is_hedged(lowered, start)

    gap = _BEFORE_A_UNIT.match(lowered, end)
    units, unit_end = known.after(text, gap.end() if gap else end)
    if units and following:
        sign, sign_start = known.before(text, following.start)
        if sign and end <= sign_start < unit_end:  # it belongs to the next number
            units = ()
    if currency and not (units and units[0].measures & currency.measures):
        units, unit_end = (currency,), end
    if units:
        first, *rest = (Quantity(start, unit_end, kind_of(u), value, u, rounded) for u in units)
        return first._replace(others=(*rest, *others)) if rest or others else first
    if others or end > number.end or number.spelled:
        return Quantity(start, end, "number", value, rounded=rounded, others=tuple(others))
    return _without_a_unit(lowered, number, following, rounded)


def _without_a_unit(
    lowered: str, number: Numeral, following: Numeral | None, rounded: bool
) -> Quantity:
    """Tell a count in digits from a year, a fraction and a code."""
    start, end, value = number.start, number.end, number.value
    if 1500 <= value < 2100 and end - start == 4:
        return Quantity(start, end, "year", value)
    glued = lowered[end : end + 2].rstrip("s")  # the 20s are no code
    is_part = value <= _LARGEST_PART and lowered[max(start - 2, 0) : start].rstrip("/").isdigit()
    if is_part or (glued[:1].isalpha() and glued.isascii() and not glued.startswith("s")):
        return Quantity(start, end, "code", value)
    others = []
    if following and lowered[end : following.start] == "/" and following.value:
        share = 100 * value / following.value
        others.append(Quantity(start, end, "percent", round(share), Unit("percent")))
        for month, day in ((value, following.value), (following.value, value)):
            if month in range(1, 13):
                others.append(date_of(start, end, int(month), day))
    return Quantity(start, end, "number", value, rounded=rounded, others=tuple(others))


def _is_hedged(lowered: str, start: int) -> bool:
    return (
        f" {lowered[max(start - _LONGEST_HEDGE, 0) : start]}".replace("(", " ")
        .rstrip()
        .endswith(_HEDGES)
    )


def _continues(larger: Quantity, smaller: Quantity, lowered: str) -> bool:
    """Say whether two numbers are one, as in "1億2000万"."""
    touch = larger.end == smaller.start and lowered[larger.end - 1] in _SCALES
    return touch and larger.kind == "number" and smaller.value < larger.value


def _as_range(low: Quantity, high: Quantity, written: Numeral) -> tuple[Quantity, Quantity]:
    """Share the scale and the unit between the ends of "$80-85K" or "two to three percent"."""
    if low.kind == "date" and high.kind in ("number", "ordinal") and low.value < high.value <= 31:
        return low, high._replace(kind="date", unit=low.unit)
    if low.kind not in ("number", "money") or high.kind in ("time", "ordinal", "year", "code"):
        return low, high
    unscaled, as_written = written.value, low
    while written.spelled and unscaled >= 1000:
        unscaled /= 1000
    if 0 < low.value < unscaled != high.value:
        low = low._replace(value=round(low.value * high.value / unscaled, 6), rounded=True)
    if low.value >= high.value:
        return low, high
    if low.kind == "number":
        low = low._replace(kind=high.kind, unit=high.unit)
    elif high.kind == "number":
        high = high._replace(kind="money", unit=low.unit)
    # "From 2 to 3 million" may also start at two.
    return low._replace(others=(as_written,)) if low.value != as_written.value else low, high
