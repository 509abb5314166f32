"""What all results share."""

from pkgutil import resolve_name
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


class Record(BaseModel):
    """Frozen, and round-trips through JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Result(Record):
    """What a verb returns. It shows itself in a notebook."""

    # The function that makes its page. It is named, so that it loads only when a page is wanted.
    shown_by: ClassVar[str | None] = None

    def _repr_html_(self) -> str:
        # Looked up by name when a notebook asks, so that types depend on nothing above them.
        page: str = resolve_name("sumtrace.reporting.html:notebook_html")(self)
        return page


class Estimate(Record):
    """A value and its 95% interval. One document gives no interval, so its ends are None."""

    value: float
    low: float | None
    high: float | None
    error: float | None = None  # standard error
    p: float | None = None  # two-sided, against zero; Holm-adjusted where systems are compared
    p_equivalent: float | None = None  # against lying outside the margin; adjusted likewise


class Signature(Record):
    """What decides whether two figures can be compared."""

    version: str
    method: str
    model: str | None
    revision: str | None
    precision: str
    weights: str | None  # digest of a calibrated method's fitted weights
    splitter: str
    language: str
    selector: str
    seed: int

    def __str__(self) -> str:
        return "|".join(f"{name}:{value}" for name, value in self if value is not None)


class Skipped(Record):
    """A summary that adds nothing to the figures. `system` is None for a whole document."""

    id: str
    system: str | None
    reason: str
