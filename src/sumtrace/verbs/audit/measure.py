"""What a measure is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from sumtrace.types.base import Ints, Skipped
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.tally import SystemTally
from sumtrace.verbs.audit.worker import TracedRow


@dataclass(frozen=True)
class Totals:
    """What is known once every document is in."""

    tallies: Mapping[str, SystemTally]  # of each system that has a position, the reference too
    baseline: str
    baselines: Mapping[str, SystemTally | None]  # of each compared system; None is even coverage
    informative: Ints  # the documents whose source has more than one sentence
    estimator: Estimator


@dataclass(frozen=True)
class Fields:
    """Values for fields of the result."""

    systems: Mapping[str, Mapping[str, object]] = field(default_factory=dict)  # of each Profile
    audit: Mapping[str, object] = field(default_factory=dict)
    skipped: Sequence[Skipped] = ()
    warnings: Sequence[str] = ()


class Measure(Protocol):
    def add(self, number: int, traced: TracedRow) -> None:
        """Keep a few numbers of this document, and none of its text."""

    def fields(self, totals: Totals) -> Fields: ...
