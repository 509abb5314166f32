"""The limits that a run is held to."""

import math
from dataclasses import dataclass, fields

from sumtrace.errors import InputError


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
