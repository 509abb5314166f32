"""Flags that choose the systems to run, and how they run."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sumtrace.cli.options import gathered
from sumtrace.errors import InputError
from sumtrace.types.generation import PROMPTS, SPECS, Generation

if TYPE_CHECKING:
    from sumtrace.summarizers.system import System

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


# How a model's server is reached. Each fills the `Generation` field of its name.
SERVER_OPTIONS = {
    "base_url": click.option("--base-url", metavar="URL", help="The server of openai/ models."),
    "api_key_env": click.option(
        "--api-key-env",
        metavar="NAME",
        help="The variable that holds the key (OPENAI_API_KEY).",
    ),
    "concurrency": click.option(
        "--concurrency", type=click.IntRange(1, 512), help="Calls at once (8; 1 for a function)."
    ),
    "requests_per_minute": click.option(
        "--requests-per-minute", type=float, help="For each model, retries included."
    ),
    "retries": click.option(
        "--retries",
        type=click.IntRange(0),
        default=Generation.retries,
        help="Further tries after 429, 5xx or a timeout (4).",
    ),
    "timeout": click.option(
        "--timeout", type=float, default=Generation.timeout, help="Seconds for each try (300)."
    ),
}


def _generation(parameters: tuple[str, ...], **others: Any) -> Generation:
    for name in PROMPTS:
        if others[name] is not None and others[f"{name}_file"]:
            flag = "--" + name.replace("_", "-")
            raise InputError(f"Give {flag} or {flag}-file, not both.")
    values: dict[str, object] = {}
    for name, value in map(_parameter, parameters):
        if name in values:
            raise InputError(
                f"--parameter {name} is given twice. Give it once, or compare two settings with "
                "--systems FILE.toml."
            )
        values[name] = value
    return Generation(parameters=values, **others)


def with_listed(specs: tuple[str, ...], files: tuple[Path, ...]) -> "tuple[str | System, ...]":
    """Return the systems of each --systems file, and then each --system."""
    if not files:
        return specs
    from sumtrace.summarizers.system import read_systems

    listed = [system for file in files for system in read_systems(file)]
    return (*listed, *specs)


def _parameter(given: str) -> tuple[str, object]:
    name, equals, value = given.partition("=")
    if not name or not equals:
        raise InputError(f"--parameter {given}: write NAME=VALUE, as in top_p=0.9.")
    try:
        return name, json.loads(value.lower() if value in ("True", "False") else value)
    except ValueError:
        return name, value


systems_file_option = click.option(
    "--systems",
    "files",
    multiple=True,
    type=_FILE,
    metavar="FILE.toml",
    help="A table for each system, with its spec and its own prompt, server or other settings.",
)

system_option = gathered(
    "systems",
    with_listed,
    specs=click.option(
        "--system", "specs", multiple=True, metavar="SPEC", help=f"Run {SPECS}. Repeatable."
    ),
    files=systems_file_option,
)

generation_options = gathered(
    "generation",
    _generation,
    prompt=click.option(
        "--prompt",
        help="A template with {document}, or a preset from the paper: cnndm, xsum, samsum, "
        "arxiv, govreport, multinews or pair.",
    ),
    prompt_file=click.option("--prompt-file", type=_FILE, help="Read the template from this file."),
    system_prompt=click.option("--system-prompt", help="The system message of a chat model."),
    system_prompt_file=click.option(
        "--system-prompt-file", type=_FILE, help="Read the system message from this file."
    ),
    sentences=click.option(
        "--sentences", type=click.IntRange(1), help="Sentences to extract, compose or ask for (3)."
    ),
    max_words=click.option(
        "--max-words", type=click.IntRange(1), help="Cut longer inputs, and record the cut."
    ),
    temperature=click.option("--temperature", type=float, help="Default: the server's; 0 for hf/."),
    top_k=click.option("--top-k", type=click.IntRange(1), help="Sample among this many tokens."),
    max_tokens=click.option("--max-tokens", type=click.IntRange(1), help="The longest reply."),
    parameters=click.option(
        "--parameter",
        "parameters",
        multiple=True,
        metavar="NAME=VALUE",
        help="Pass a setting to the model as it is, such as num_beams=1. Repeatable.",
    ),
    **SERVER_OPTIONS,
)
