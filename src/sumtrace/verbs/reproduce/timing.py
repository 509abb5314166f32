"""Timing a sample of the work, to say beforehand how long all of it takes."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from sumtrace.verbs.reproduce.result import TimedStep

_T = TypeVar("_T")
_UNITS = (("hours", 3600, 2), ("minutes", 60, 2), ("seconds", 1, 0))  # and the fewest to use it


def timed(work: Callable[[], _T]) -> tuple[_T, float]:
    """Do `work`, and time it as on an idle machine: by the clock, or by the CPU if that is less."""
    wall, cpu = time.perf_counter(), time.process_time()
    outcome = work()
    return outcome, min(time.perf_counter() - wall, time.process_time() - cpu)


def duration(steps: Sequence[TimedStep]) -> str:
    """Word the time that `steps` take together, as in "3.1 to 5.2 hours"."""
    least, most = sum(s.least_seconds for s in steps), sum(s.most_seconds for s in steps)
    unit, size, _ = next(each for each in _UNITS if most >= each[1] * each[2])
    digits = int(most < 10 * size and size > 1)
    ends = dict.fromkeys(f"{max(end / size, 10**-digits):.{digits}f}" for end in (least, most))
    return f"{' to '.join(ends)} {'second' if list(ends) == ['1'] else unit}"
