"""Units and currencies by their spellings, which come from Unicode's CLDR through Babel."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Literal

from babel import Locale, localedata
from babel.numbers import get_currency_name, get_currency_symbol, get_territory_currencies
from babel.units import format_unit

from sumtrace.text.quantities.quantity import QuantityKind, Unit

_DAY, _YEAR, _POUND, _GALLON = 86_400, 365 * 86_400, 453.592, 3.78541
# CLDR's units, with their sizes, which Babel does not have.
_SIZES: dict[str, dict[str, float]] = {
    "duration": {"millisecond": 1e-3, "second": 1, "minute": 60, "hour": 3600, "day": _DAY}
    | {"week": 7 * _DAY, "month": _YEAR / 12, "year": _YEAR, "decade": 10 * _YEAR}
    | {"century": 100 * _YEAR},
    "length": {"nanometer": 1e-9, "micrometer": 1e-6, "millimeter": 1e-3, "centimeter": 0.01}
    | {"meter": 1, "kilometer": 1e3, "inch": 0.0254, "foot": 0.3048, "yard": 0.9144}
    | {"mile": 1609.344},
    "area": {"square-meter": 1, "square-kilometer": 1e6, "hectare": 1e4, "acre": 4046.86}
    | {"square-foot": 0.092903, "square-mile": 2.59e6},
    "volume": {"milliliter": 1e-3, "centiliter": 0.01, "deciliter": 0.1, "liter": 1}
    | {"cubic-meter": 1e3, "gallon": _GALLON, "fluid-ounce": _GALLON / 128}
    | {"teaspoon": 0.005, "tablespoon": 0.015},
    "mass": {"microgram": 1e-6, "milligram": 1e-3, "gram": 1, "kilogram": 1e3, "tonne": 1e6}
    | {"ounce": _POUND / 16, "pound": _POUND, "stone": 14 * _POUND},
    "speed": {"kilometer-per-hour": 1, "mile-per-hour": 1.609344, "meter-per-second": 3.6},
    "digital": {"kilobyte": 1e3, "megabyte": 1e6, "gigabyte": 1e9, "terabyte": 1e12},
    "power": {"watt": 1, "kilowatt": 1e3, "megawatt": 1e6, "gigawatt": 1e9},
    "energy": {"kilowatt-hour": 3600, "kilojoule": 1, "kilocalorie": 4.184},
    "frequency": {"hertz": 1, "kilohertz": 1e3, "megahertz": 1e6, "gigahertz": 1e9},
    "temperature": {"celsius": 1, "fahrenheit": 5 / 9},
    "concentr": {"percent": 1},
}
_OTHER_UNITS = (
    Unit("fortnight", frozenset(["duration"]), 14 * _DAY),
    Unit("night", frozenset(["duration"]), _DAY),
    Unit.named("unit"),
)
# What people write and CLDR lacks, by the name of the unit or the code of the currency.
_ALSO_WRITTEN = {
    "second": "secs", "minute": "mins, m", "hour": "h, hrs", "day": "d", "week": "wk",
    "month": "mo, mos", "year": "yo", "fortnight": "fortnight, fortnights",
    "night": "night, nights", "unit": "unit, units, iu", "microgram": "mcg, ug, µg",
    "kilogram": "kilo, kilos, kgs", "tonne": "ton, tons, tonne, tonnes", "pound": "lbs",
    "milliliter": "cc", "liter": "l", "kilometer per hour": "kph, kmh", "celsius": "C, celsius",
    "fahrenheit": "F, fahrenheit", "percent": "per cent, pct, ％, pour cent, por ciento",
    "USD": "US$, buck, bucks, usd",
    "EUR": "eur", "GBP": "quid, gbp", "INR": "rs, inr", "JPY": "円, jpy", "CNY": "¥, 元, rmb",
    "DKK": "kr", "NOK": "kr", "SEK": "kr", "ISK": "kr", "RUB": "₽, rouble, roubles",
}  # fmt: skip
# Spellings that are more often something else after a number, or before one.
_NOT_UNITS = frozenset(
    """
    in st t c ac dec won real sol gold mark marks ALL AMD CUP GEL MAD PEN PHP SOS TOP TRY
    """.split()  # noqa: SIM905 - one word a line would fill the page
)
_LETTERS = r"[^\W\d_\u3000-\ud7af]+"  # in Chinese, Japanese and Korean each character is a token
_TOKEN = re.compile(rf"{_LETTERS}|[^\s-]")
_BEFORE = re.compile(r"(?<![^\W_])([A-Za-z]{2,3}|[A-Z]{0,3}[^\w\s.])\.?\s{0,3}$|([$€£¥])$")
_LENGTHS: tuple[Literal["long", "short"], ...] = ("long", "short")
_LONGEST = 40  # characters in a spelling


class Spellings:
    """The units that English and one other language can name."""

    def __init__(self, language: str) -> None:
        locales = [Locale.parse(each) for each in {"en": 0, language: 0} if localedata.exists(each)]
        found: dict[str, dict[str, Unit]] = defaultdict(dict)
        for spelling, unit in (*_currencies(locales), *_measures(locales)):
            key = " ".join(_TOKEN.findall(spelling))
            if key and key not in _NOT_UNITS:
                # "G" is no gram and "Ron" no currency, but "ML" and "Euros" are what they seem.
                exact = len(key) == 1 or key in unit.measures
                alike = found[key if exact else key.lower()]
                family = "money" if kind_of(unit) == "money" else unit.name
                first = alike.get(family, unit)
                alike[family] = first._replace(measures=first.measures | unit.measures)
        self._units = {key: tuple(units.values()) for key, units in found.items()}
        self._starts = {
            " ".join(tokens[:length])
            for tokens in (key.lower().split() for key in found)
            for length in range(1, len(tokens) + 1)
        }

    def after(self, text: str, start: int) -> tuple[tuple[Unit, ...], int]:
        """Give the units that the longest spelling at `start` may mean, and where it ends."""
        found: tuple[tuple[Unit, ...], int] = (), start
        key = ""
        for token in _TOKEN.finditer(text, start, start + _LONGEST):
            key = f"{key} {token[0]}" if key else token[0]
            if key.lower() not in self._starts:
                break
            is_elided = len(key) == 1 and text.startswith(("'", "’"), token.end())  # l'équipe
            if (units := self._look_up(key)) and not is_elided:
                found = units, token.end()
        return found

    def before(self, text: str, end: int) -> tuple[Unit | None, int]:
        """Give the currency whose sign or code stands before `end`, and where it starts."""
        if sign := _BEFORE.search(text, max(end - 7, 0), end):
            written = sign[1] or sign[2]
            units = self._look_up(" ".join(_TOKEN.findall(written)))
            if not units and not written.isalpha():
                units = self._look_up(written[-1])  # a country's letters that CLDR lacks
            if units and kind_of(units[0]) == "money" and written != "p":
                return units[0], sign.start()
        return None, end

    def _look_up(self, key: str) -> tuple[Unit, ...]:
        return self._units.get(key) or (self._units.get(key.lower(), ()) if key[1:] else ())


spellings = cache(Spellings)


def kind_of(unit: Unit) -> QuantityKind:
    if unit.name == "percent":
        return "percent"
    if "duration" in unit.measures:
        return "duration"
    return "money" if next(iter(unit.measures)).isupper() else "measure"


def _measures(locales: list[Locale]) -> Iterator[tuple[str, Unit]]:
    for unit in _OTHER_UNITS:
        yield from _also_written(unit.name, unit)
    for dimension, sizes in sorted(_SIZES.items(), key=lambda each: each[0] == "duration"):
        for name, size in sizes.items():
            zero = 32 * (name == "fahrenheit")
            unit = Unit(name.replace("-", " "), frozenset([dimension]), size, zero)
            yield from _also_written(unit.name, unit)
            for locale in locales:
                for count, length in product((1, 2), _LENGTHS):
                    said = format_unit(count, f"{dimension}-{name}", length, "0", locale)
                    spelling = said.replace(str(count), "", 1).strip(" .\u00a0\u202f")
                    yield spelling, unit
                    yield spelling.replace("meter", "metre").replace("liter", "litre"), unit


def _currencies(locales: list[Locale]) -> Iterator[tuple[str, Unit]]:
    english = locales[0]
    codes = {code for land in english.territories for code in get_territory_currencies(str(land))}
    # The best known come first, and give their name to a spelling that several share.
    for code in sorted(codes, key=lambda code: (code not in ("USD", "GBP", "JPY"), code)):
        name = get_currency_name(code, 1, english).split()[-1].lower()
        unit = Unit(name, frozenset([code]))
        yield code, unit
        yield from _also_written(code, unit)
        if name in ("dollar", "peso", "pound"):
            yield "£" if name == "pound" else "$", unit
        for locale in locales:
            yield get_currency_symbol(code, locale), unit
            for count in (1, 2):
                full = get_currency_name(code, count, locale)
                yield full, unit
                yield full.replace("US ", "U.S. "), unit
                yield _TOKEN.findall(full)[-1] if locale == english else full, unit
    for spelling in ("cent", "cents", "¢"):
        yield spelling, Unit("cent", frozenset(codes), 0.01)
    for spelling in ("pence", "p"):
        yield spelling, Unit("penny", frozenset(["GBP"]), 0.01)


def _also_written(name: str, unit: Unit) -> Iterator[tuple[str, Unit]]:
    return ((spelling, unit) for spelling in _ALSO_WRITTEN.get(name, "").split(", "))
