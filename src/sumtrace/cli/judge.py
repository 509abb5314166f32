"""Flags that say how to reach an LLM that is the attribution method."""

import functools
from dataclasses import replace
from typing import Any

import click

from sumtrace.cli.generation import SERVER_OPTIONS
from sumtrace.cli.options import Command, gathered
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Method

_options = gathered(
    "judge",
    Generation,
    **SERVER_OPTIONS,
    max_words=click.option(
        "--window",
        "max_words",
        type=click.IntRange(1),
        metavar="WORDS",
        help="How much of a source an LLM method reads at once (2,000).",
    ),
)


def judge_options(command: Command) -> Command:
    """Add the flags to a command that takes a `method`, and fill that method's `generation`."""

    @functools.wraps(command)
    def wrapper(method: Method, judge: Generation, **given: Any) -> None:
        command(method=replace(method, generation=judge), **given)

    return _options(wrapper)
