"""Flags that say how to reach an LLM that is the attribution method."""

import functools
from dataclasses import replace
from typing import Any

import click

from sumtrace.cli.options import Command, gathered
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Method

_options = gathered(
    "judge",
    Generation,
    base_url=click.option("--base-url", metavar="URL", help="The server of an openai/ method."),
    api_key_env=click.option(
        "--api-key-env",
        default=Generation.api_key_env,
        metavar="NAME",
        help="The variable that holds its key (OPENAI_API_KEY).",
    ),
    concurrency=click.option(
        "--concurrency", type=click.IntRange(1, 512), help="Requests to it at once (8)."
    ),
    requests_per_minute=click.option("--requests-per-minute", type=float, help="Retries included."),
    retries=click.option(
        "--retries", type=int, default=Generation.retries, help="Further tries of a request (4)."
    ),
    timeout=click.option(
        "--timeout", type=float, default=Generation.timeout, help="Seconds for each try (300)."
    ),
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
