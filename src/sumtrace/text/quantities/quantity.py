"""A quantity that a text states, and its unit."""

from typing import Literal, NamedTuple

QuantityKind = Literal[
    "number", "money", "percent", "measure", "duration", "date", "time", "year", "month",
    "weekday", "day", "ordinal", "code",
]  # fmt: skip

MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
NAMED_KINDS = ("month", "weekday", "day")  # these are said by a name, and not by a number


class Unit(NamedTuple):
    """A unit or a currency; also a date's month, or a time's half of the day.

    Attributes:
        measures: Two units convert if they share one of these: a dimension, such as "mass", or a
            currency's code. "Dollars" has the code of every dollar.
        size: In the dimension's base unit, such as 60 for a minute.
        zero: The value in this unit at which the base unit is 0, such as 32 for Fahrenheit.
    """

    name: str = ""
    measures: frozenset[str] = frozenset()
    size: float = 1
    zero: float = 0

    @classmethod
    def named(cls, name: str) -> "Unit":
        return cls(name, frozenset([name]))


class Quantity(NamedTuple):
    """`text[start:end]`, read.

    Attributes:
        kind: A "number" has no known unit. A "day" is relative, such as "tomorrow". A "code" is a
            number inside a form that cannot be read, such as "2FA" or the 52 of "2/52".
        value: The number; the day of a date; for a time, the minutes after twelve o'clock.
        rounded: It is hedged ("about 300") or written short ("1.2 million").
        others: What else it may mean: "18 pounds" is also a weight, and "5m" five million.
    """

    start: int
    end: int
    kind: QuantityKind
    value: float
    unit: Unit = Unit()
    rounded: bool = False
    others: tuple["Quantity", ...] = ()

    @property
    def is_amount(self) -> bool:
        """Whether it is money, a percentage, a measure or a count."""
        return self.kind in ("number", "money", "percent", "measure")

    @property
    def is_date(self) -> bool:
        """Whether it says when: a date, a time, a year, a month, a weekday or a relative day."""
        return self.kind in ("date", "time", "year", *NAMED_KINDS)

    @property
    def normal(self) -> str:
        """Such as "92000 dollar", "24 hour", "may 31", "friday" or "3:30 pm"."""
        name = self.unit.name
        if self.kind in NAMED_KINDS:
            return name
        if self.kind == "time":
            hour, minute = divmod(int(self.value), 60)
            return f"{hour or 12}:{minute:02} {name}".rstrip()
        number = f"{self.value:.15g}"
        return f"{name} {number}" if self.kind == "date" else f"{number} {name}".rstrip()
