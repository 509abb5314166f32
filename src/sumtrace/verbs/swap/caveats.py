"""What was left out of a system's order effect. It is said before the verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sumtrace.verbs.swap.outcomes import GroupOutcome

_NOTABLE_SKIPS = 0.05
_TOO_MUCH = 0.25  # with more than this left out, an even rest shows nothing


@dataclass(frozen=True)
class Losses:
    groups: int
    skipped: int  # groups
    unsupported: float  # the share of the other groups' summary sentences that have no source

    @classmethod
    def of(cls, outcomes: Sequence[GroupOutcome], groups: int) -> Self:
        supported = np.concatenate([use.supported for each in outcomes for use in each.orders])
        return cls(groups, groups - len(outcomes), float(1 - supported.mean()))

    @property
    def leave_too_little(self) -> bool:
        return max(self.skipped / self.groups, self.unsupported) > _TOO_MUCH

    def notes(self, unit: str) -> Iterator[str]:
        if (share := self.skipped / self.groups) > _NOTABLE_SKIPS:
            yield (
                f"{self.skipped:,} of its {self.groups:,} {unit} ({share:.0%}) are left out, since "
                "in some order the summary failed, was empty or had no source."
            )
        if self.unsupported > _TOO_MUCH:
            yield f"{self.unsupported:.0%} of its sentences have no source."
