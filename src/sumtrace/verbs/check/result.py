"""What the gate for CI finds."""

from typing import Literal

from sumtrace.types.base import Estimate, Record, Result

Outcome = Literal["passed", "failed", "inconclusive"]


class Gate(Record):
    """One figure of one system, held against a limit. A missing system has no figure."""

    system: str | None  # None: the run as a whole
    measure: str
    outcome: Outcome
    reason: str
    estimate: Estimate | None = None
    limit: float | None = None


class Check(Result):
    """Whether a run is within its limits. `if check(...)` is true only if it passed."""

    shown_by = "sumtrace.verbs.check.page:check_page"

    passed: bool
    conclusion: str
    gates: tuple[Gate, ...]
    notes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.passed
