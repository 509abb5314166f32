"""What all results share."""

from itertools import islice
from pkgutil import resolve_name
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import (
    BaseModel,
    ConfigDict,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    model_serializer,
)

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]
Flags = dict[str, tuple[str, ...]]  # the values of each flag of a command; a switch has none

SAVING = "saving"  # the context in which a result is written to its run
_LINE, _ITEM = 92, 70  # characters, in a repr


class Record(BaseModel):
    """Frozen, and round-trips through JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    def __repr__(self) -> str:
        """Show each field in brief, so that even an audit fits a screen."""
        fields = [f"{name}={_brief(value)}" for name, value in self if value not in (None, (), {})]
        lines = [""]
        for field in fields:
            if lines[-1] and len(lines[-1]) + len(field) > _LINE:
                lines.append("")
            lines[-1] += f"{field}, "
        body = "\n    ".join(line.rstrip() for line in lines).rstrip(",")
        return f"{type(self).__name__}({body})"

    __str__ = __repr__


def _brief(value: object) -> str:
    if isinstance(value, Estimate):
        ends = "" if value.low is None else f" [{value.low:.3f}, {value.high:.3f}]"
        return f"{value.value:.3f}{ends}"
    if isinstance(value, Record):
        return f"<{type(value).__name__}>"
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, str):
        return repr(value if len(value) <= _ITEM else f"{value[:_ITEM]}…")
    if isinstance(value, tuple | dict):
        items = ", ".join(map(_brief, islice(value, _ITEM)))
        if len(items) > _ITEM:
            return f"<{len(value):,} item{'s' * (len(value) > 1)}>"
        return f"({items})" if isinstance(value, tuple) else f"{{{items}}}"
    return repr(value)


class Result(Record):
    """What a verb returns. It shows itself in a notebook."""

    # The function that makes its page. It is named, so that it loads only when a page is wanted.
    shown_by: ClassVar[str | None] = None

    def _repr_html_(self) -> str:
        # Looked up by name when a notebook asks, so that types depend on nothing above them.
        page: str = resolve_name("sumtrace.reporting.html:notebook_html")(self)
        return page


class Invocation(Record):
    """How a verb was called, as typed, for the commands that its page offers."""

    out: str | None = None
    corpus_path: str | None = None
    reading_flags: tuple[str, ...] = ()
    keep_text: bool = True
    run_flags: Flags = {}
    verb_flags: Flags = {}


class SavedResult(Invocation, Result):
    """A result whose page offers commands, which name the folder that it was saved in."""

    @model_serializer(mode="wrap")
    def _without_folder(self, dump: SerializerFunctionWrapHandler, info: SerializationInfo) -> Any:
        """Leave `out` to the saved run, so that a result's JSON is the same wherever it is."""
        fields = dump(self)
        if info.context != SAVING:
            fields.pop("out", None)
        return fields


class Estimate(Record):
    """A value and its 95% interval. One document gives no interval, so its ends are None.

    Attributes:
        error: The standard error.
        method_error: The method's own part of `error`, which more documents cannot shrink.
        pull: For a figure that rests on tracing, the most that tracing can have dragged it toward
            even coverage. The truth lies between `value` and `value + pull`, give or take `drift`
            and chance. `low` and `high` hold all three.
        drift: The most that tracing can have moved the figure in either direction. Its sign matters
            only when two figures are subtracted.
        p: The two-sided p-value for a true value of zero. It has Holm's correction where systems
            are compared.
        p_equivalent: The p-value for a true value outside the margin, so a small one shows
            equivalence. It has the same correction.
    """

    value: float
    low: float | None
    high: float | None
    error: float | None = None
    method_error: float | None = None
    p: float | None = None
    p_equivalent: float | None = None
    pull: float | None = None
    drift: float | None = None

    @property
    def sampling_error(self) -> float | None:
        """The part of `error` that more documents would shrink."""
        if self.error is None:
            return None
        return float(max(self.error**2 - (self.method_error or 0) ** 2, 0) ** 0.5)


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
    support: float | None = None  # the threshold, where it is not the fitted one
    weighting: str | None = None  # of a summary's position, where it is not by words
    entailment: str | None = None  # the model that read for meaning, with its revision

    def __str__(self) -> str:
        return "|".join(f"{name}:{value}" for name, value in self if value is not None)


class Skipped(Record):
    """A summary that adds nothing to the figures. `system` is None for a whole document."""

    id: str
    system: str | None
    reason: str
