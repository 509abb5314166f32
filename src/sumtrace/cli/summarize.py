"""`sumtrace summarize`."""

from pathlib import Path
from typing import Any

import click

from sumtrace.cli import options
from sumtrace.cli.generation import SPECS, generation_options
from sumtrace.cli.output import progress_bar, say, say_json


@click.command()
@click.argument("source", type=click.Path(path_type=Path))
@click.option("--system", default="debiased", metavar="SPEC", help=f"{SPECS}. Default: debiased.")
@generation_options
@options.language_option
@options.encoding_option
@options.runtime_options
@options.seed_option
@options.cache_option
@options.json_option
def command(source: Path, system: str, as_json: bool, **settings: Any) -> None:
    """Summarize the file SOURCE."""
    from sumtrace.verbs.summarize.run import summarize

    with progress_bar():  # keeps what a user's function prints off stdout
        result = summarize(source, system, **settings)
    if as_json:
        say_json(result)
    else:
        say(result.summary.replace("\r\n", "\n"))
