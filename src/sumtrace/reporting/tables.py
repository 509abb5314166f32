"""Tables that keep their numbers whole, to be shown rounded or exported in full."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from sumtrace.types.base import Estimate

COUNT, PLAIN, SIGNED, PERCENT, SIGNED_PERCENT = ",", ".3f", "+z.3f", ".1%", "+z.1%"
ROUND_PERCENT = ".0%"
P_VALUE, POINTS = "p", "points"  # POINTS is for a difference between two shares

Mood = Literal["bad", "good", "unsure", "neutral"]


@dataclass(frozen=True)
class Number:
    value: float | None
    form: str = PLAIN  # a format specification, P_VALUE or POINTS
    ends: tuple[float | None, float | None] | None = None  # of an estimate's 95% interval
    link: str = ""  # the address of its examples in the page
    mood: Mood | None = None  # the page marks a figure that is shown to be bad

    @classmethod
    def of(cls, estimate: Estimate | None, form: str = PLAIN, link: str = "") -> "Number":
        if estimate is None:
            return cls(None, form, (None, None))
        return cls(estimate.value, form, (estimate.low, estimate.high), link)

    def __bool__(self) -> bool:
        return self.value is not None

    def __str__(self) -> str:
        return f"{self.text} {self.interval}".strip()

    @property
    def text(self) -> str:
        if self.value is None:
            return ""
        return self._figure(self.value) + " points" * (self.form == POINTS)

    @property
    def interval(self) -> str:
        low, high = self.ends or (None, None)
        return "" if low is None or high is None else f"[{self._figure(low)}, {self._figure(high)}]"

    @property
    def gloss(self) -> str:
        """The interval as the first screen gives it."""
        return self.interval.strip("[]").replace(", ", " to ")

    def _figure(self, value: float) -> str:
        if self.form == P_VALUE:
            return "<0.001" if value < 0.001 else f"{value:.3f}"
        return f"{100 * value:+z.1f}" if self.form == POINTS else f"{value:{self.form}}"


@dataclass(frozen=True)
class Label:
    """A cell of text that leads to examples, or that the page sets as a verdict."""

    text: str
    link: str = ""
    mood: Mood | None = None

    def __bool__(self) -> bool:
        return bool(self.text)

    def __str__(self) -> str:
        return self.text


Cell = str | Label | Number
Row = Mapping[str, Cell]
Rows = tuple[Row, ...]


@dataclass(frozen=True)
class Table:
    """`name` is its file's name in an export. All rows have the same keys."""

    name: str
    title: str
    rows: Rows
    note: str = ""
    folded: bool = False  # the page shows it on request
    brief: bool = False  # the terminal prints it even without --details
    questions: Mapping[str, str] = field(default_factory=dict)  # by the columns that answer them
    terms: Mapping[str, str] = field(default_factory=dict)  # what its words mean

    def __bool__(self) -> bool:
        return bool(self.rows)

    @property
    def columns(self) -> dict[str, bool]:
        """Those with anything to show, and whether each holds numbers."""
        return {
            column: isinstance(cell, Number)
            for column, cell in self.rows[0].items()
            if any(row[column] for row in self.rows)
        }

    @property
    def spans(self) -> list[tuple[str, int]]:
        """Each question that heads some columns, with their number. The others have none."""
        asked = (self.questions.get(column, "") for column in self.columns)
        return [(question, len(list(run))) for question, run in groupby(asked)]

    def records(self) -> list[dict[str, str | float | None]]:
        """Return every column, unrounded, with an interval's ends in columns of their own."""
        return [dict(_flat(row)) for row in self.rows]


def _flat(row: Row) -> Iterable[tuple[str, str | float | None]]:
    for column, cell in row.items():
        key = column.replace(" ", "_").replace("-", "_")
        yield key, cell.value if isinstance(cell, Number) else str(cell)
        if isinstance(cell, Number) and cell.ends:
            yield from zip((f"{key}_low", f"{key}_high"), cell.ends, strict=True)
