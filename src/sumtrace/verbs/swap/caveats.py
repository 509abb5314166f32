"""What was left out of a system's order effect. It is said before the verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sumtrace.stats.losses import MOST_SKIPPED, MOST_UNSUPPORTED, TOO_LITTLE_LEFT
from sumtrace.verbs.swap.outcomes import GroupOutcome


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
        return max(self.skipped / self.groups, self.unsupported) > TOO_LITTLE_LEFT

    def notes(self, unit: str) -> Iterator[str]:
        if (share := self.skipped / self.groups) > MOST_SKIPPED:
            yield (
                f"{self.skipped:,} of its {self.groups:,} {unit} ({share:.0%}) are left out, since "
                "in some order the summary failed, was empty or had no source."
            )
        if self.unsupported > MOST_UNSUPPORTED:
            yield f"{self.unsupported:.0%} of its sentences have no source."
