"""Estimates and skipped rows, as a terminal shows them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from sumtrace.cli.output import say
from sumtrace.types.base import Estimate, Skipped
from sumtrace.types.generation import Usage

_REASONS_SHOWN = 5


def interval(estimate: Estimate | None, form: str = ".3f") -> str:
    if estimate is None:
        return ""
    ends = "" if estimate.low is None else f" [{estimate.low:{form}}, {estimate.high:{form}}]"
    return f"{estimate.value:{form}}{ends}"


def p_value(p: float | None) -> str:
    return "" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def say_skipped(skipped: Sequence[Skipped]) -> None:
    reasons = Counter((skip.system, skip.reason) for skip in skipped)
    for (system, reason), count in reasons.most_common(_REASONS_SHOWN):
        say(f"Skipped {count:,}{f' of {system}' if system else ''}: {reason}")
    if len(reasons) > _REASONS_SHOWN:
        say(f"Skipped {len(skipped):,} in all; --json lists them.")


def say_report(out: Path | None) -> None:
    if out:
        say(f"Report: {(out / 'report.html').absolute()}")


def say_tokens(usage: Mapping[str, Usage | None]) -> None:
    for name, used in usage.items():
        if used and used.prompt_tokens:
            say(f"{name}: {used.prompt_tokens:,} tokens in, {used.completion_tokens or 0:,} out.")
