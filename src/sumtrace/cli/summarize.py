"""`sumtrace summarize`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sumtrace.cli import options
from sumtrace.cli.generation import generation_options, systems_file_option, with_listed
from sumtrace.cli.output import progress_bar, say, say_json
from sumtrace.cli.reading import source_options
from sumtrace.errors import InputError
from sumtrace.types.generation import SPECS, unwrapped

if TYPE_CHECKING:
    from sumtrace.summarizers.system import System


@click.command()
@click.argument("source", type=click.Path(path_type=Path))
@click.option(
    "--system", metavar="SPEC", help=f"{SPECS}, or a name in --systems. Default: debiased."
)
@systems_file_option
@generation_options
@options.detected_language_option
@options.encoding_option
@source_options
@options.runtime_options
@options.seed_option
@options.cache_option
@options.json_option
def command(
    source: Path, system: str | None, files: tuple[Path, ...], as_json: bool, **settings: Any
) -> None:
    """Summarize the file SOURCE."""
    from sumtrace.verbs.summarize.run import summarize

    chosen = _listed(system, files) if files else system or "debiased"
    with progress_bar():  # keeps what a user's function prints off stdout
        result = summarize(source, chosen, **settings)
    if as_json:
        say_json(result)
    else:
        say(result.summary.replace("\r\n", "\n"))


def _listed(name: str | None, files: tuple[Path, ...]) -> "System":
    """Return the system that `name` picks from the files, or the only one that they list."""
    from sumtrace.summarizers.registry import named_systems, resolved_systems

    listed = named_systems(with_listed((), files))
    if name is None and len(listed) == 1:
        (name,) = listed
    if name is None or not listed.keys() & {name, unwrapped(name)[1]}:
        raise InputError(f"{files[0]}: choose one with --system: {', '.join(listed)}.")
    system = resolved_systems({name: name} | listed)[name]
    system.name = name
    return system
