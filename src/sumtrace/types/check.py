"""The gate for CI: its limits, and what it finds."""

import math
from dataclasses import dataclass, fields
from typing import Literal

from sumtrace.errors import InputError
from sumtrace.types.base import Estimate, Record, Result

Outcome = Literal["passed", "failed", "inconclusive"]


@dataclass(frozen=True)
class Limits:
    """Each is a share from 0 to 1, and None is no limit. Shifts and effects count either way."""

    max_shift: float | None = None
    max_middle_shift: float | None = None
    min_middle_share: float | None = None
    max_unsupported: float | None = None
    max_order_effect: float | None = None
    tolerance: float | None = None  # how much worse than an earlier run; None: the run's margins

    def __post_init__(self) -> None:
        for each in fields(self):
            value = getattr(self, each.name)
            if value is not None and (math.isnan(value) or not 0 <= value <= 1):
                raise InputError(f"{each.name} must be from 0 to 1, not {value}. Write 5% as 0.05.")


class Gate(Record):
    """One figure of one system, held against a limit. A missing system has no figure."""

    system: str | None  # None: the run as a whole
    measure: str
    outcome: Outcome
    reason: str
    estimate: Estimate | None = None
    limit: float | None = None


class Check(Result):
    """Whether a run is within its limits. It is true in a condition just when it has passed."""

    passed: bool
    conclusion: str
    gates: tuple[Gate, ...]
    notes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.passed
