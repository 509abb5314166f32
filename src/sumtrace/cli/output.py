"""Results go to stdout, everything else to stderr, and users' text stays text."""

import logging
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sumtrace.reporting.escaping import plain

if TYPE_CHECKING:
    from sumtrace.protocols import Progress
    from sumtrace.types.base import Record, Result, Skipped

_SECONDS_BETWEEN_LINES = 10
_NARROWEST, _WIDEST, _UNBOUNDED = 40, 100, 2000  # columns


def say(text: str = "") -> None:
    click.echo(plain(text))


def complain(text: str) -> None:
    click.echo(plain(text), err=True)


def say_json(result: "Record") -> None:
    click.echo(result.model_dump_json(ensure_ascii=True))


def say_page(result: "Result", details: bool = False, out: Path | None = None) -> None:
    """Print the short answer of `result`'s page, or with `details` all its tables.

    `out` is the folder that the run was saved in, if any.
    """
    from sumtrace.reporting.outline import outline
    from sumtrace.reporting.terminal import page_text

    say(page_text(outline(result), _width(), details))
    if out:
        say(f"Report: {(out / 'report.html').absolute()}")


def say_wrapped(text: str, lead: str = "") -> None:
    """Print a paragraph within the terminal's width, with `lead` before each line."""
    from sumtrace.reporting.terminal import wrapped

    say(wrapped(text, _width(), lead))


def say_skipped(skipped: Sequence["Skipped"]) -> None:
    """Print why rows were skipped, for a command that has no page."""
    from sumtrace.reporting.parts import skipped_reasons
    from sumtrace.reporting.terminal import table_text

    if skipped:
        say(table_text(skipped_reasons(skipped), _width(), with_note=False))


def _width() -> int:
    if not sys.stdout.isatty():
        return _UNBOUNDED  # a file or a pipe has no edge to wrap at
    columns = shutil.get_terminal_size((_WIDEST, 24)).columns
    return min(max(columns, _NARROWEST), _WIDEST)


class LogHandler(logging.Handler):
    """Shows the library's warnings, and each of its notes once, however often a file is read."""

    def __init__(self) -> None:
        super().__init__()
        self._notes: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno >= logging.WARNING:
            complain(f"Warning: {message}")
        elif message not in self._notes:
            self._notes.add(message)
            complain(message)


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """Live bars on a terminal, and a line now and then anywhere else."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
    )
    tasks: dict[str, bars.TaskID] = {}
    last_line: dict[str, float] = {}

    def draw(what: str, done: int, total: int | None) -> None:
        if what not in tasks:
            tasks[what] = display.add_task(plain(what))
        display.update(tasks[what], completed=done, total=total)

    def line(what: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if what not in last_line or done == total or now > last_line[what] + _SECONDS_BETWEEN_LINES:
            last_line[what] = now
            complain(f"{what}: {done:,}" + (f" of {total:,}" if total else ""))

    # A user's own function may print, and stdout is for the result alone.
    with redirect_stdout(sys.stderr), display if console.is_terminal else nullcontext():
        yield draw if console.is_terminal else line
