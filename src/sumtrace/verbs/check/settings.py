"""The limits that a run is held to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from sumtrace.errors import InputError


@dataclass(frozen=True)
class Limits:
    """The limits that `check` holds a run to. Each is a share from 0 to 1.

    None sets no limit, except where a default is given below.

    Attributes:
        max_shift: the largest shift, earlier or later.
        max_middle_shift: the largest change in the middle third's share, either way.
        min_middle_share: the least share to take from the middle third.
        max_unsupported: the largest share of sentences with no source. With None, a run still
            fails if over a quarter have none.
        max_order_effect: for a swap, the largest order effect and middle effect, either way.
        tolerance: how much worse than in an earlier run a figure may be. None gives each figure its
            own default.
        min_coverage: the least share of key points to cover.
        max_skipped: the largest share of a system's summaries that may be skipped. None is 0.05.
        max_errors: the largest share of summaries with a sentence that is not faithful.
        min_kind: for some kinds of fact, the least share to keep, such as {"commitment": 0.8}.
    """

    max_shift: float | None = None
    max_middle_shift: float | None = None
    min_middle_share: float | None = None
    max_unsupported: float | None = None
    max_order_effect: float | None = None
    tolerance: float | None = None
    min_coverage: float | None = None
    max_skipped: float | None = None
    max_errors: float | None = None
    min_kind: Mapping[str, float] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        limits = {name: value for name, value in vars(self).items() if name != "min_kind"}
        for name, value in (
            limits | {f"min_kind {k}": v for k, v in self.min_kind.items()}
        ).items():
            if value is not None and (math.isnan(value) or not 0 <= value <= 1):
                raise InputError(f"{name} must be from 0 to 1, not {value}. Write 5% as 0.05.")
