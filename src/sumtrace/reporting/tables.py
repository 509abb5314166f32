"""Tables that keep their numbers whole, to be shown rounded or exported in full."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sumtrace.types.base import Estimate

COUNT, PLAIN, SIGNED, PERCENT, P_VALUE = ",", ".3f", "+z.3f", ".1%", "p"


@dataclass(frozen=True)
class Number:
    value: float | None
    form: str = PLAIN  # a format specification, or P_VALUE
    ends: tuple[float | None, float | None] | None = None  # of an estimate's 95% interval

    @classmethod
    def of(cls, estimate: Estimate | None, form: str = PLAIN) -> "Number":
        if estimate is None:
            return cls(None, form, (None, None))
        return cls(estimate.value, form, (estimate.low, estimate.high))

    def __bool__(self) -> bool:
        return self.value is not None

    def __str__(self) -> str:
        return f"{self.text} {self.interval}".strip()

    @property
    def text(self) -> str:
        if self.value is None:
            return ""
        if self.form == P_VALUE:
            return "<0.001" if self.value < 0.001 else f"{self.value:.3f}"
        return f"{self.value:{self.form}}"

    @property
    def interval(self) -> str:
        low, high = self.ends or (None, None)
        return "" if low is None else f"[{low:{self.form}}, {high:{self.form}}]"


Row = Mapping[str, str | Number]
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

    def records(self) -> list[dict[str, str | float | None]]:
        """Every column, unrounded, with an interval's ends in columns of their own."""
        return [dict(_flat(row)) for row in self.rows]


def _flat(row: Row) -> Iterable[tuple[str, str | float | None]]:
    for column, cell in row.items():
        key = column.replace(" ", "_").replace("-", "_")
        yield key, cell if isinstance(cell, str) else cell.value
        if isinstance(cell, Number) and cell.ends:
            yield from zip((f"{key}_low", f"{key}_high"), cell.ends, strict=True)
