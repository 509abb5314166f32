"""Flags that choose the systems to run, and how they run."""

import json
from pathlib import Path
from typing import Any

import click

from sumtrace.cli.options import gathered
from sumtrace.errors import InputError
from sumtrace.types.generation import Generation

SPECS = (
    "lead-3, tail-3, random-3, textrank, debiased, openai/MODEL, hf/MODEL, checkpoint/PATH or "
    "python/MODULE:FUNCTION"
)


def _generation(
    prompt: str | None, prompt_file: Path | None, parameters: tuple[str, ...], **others: Any
) -> Generation:
    if prompt_file:
        if prompt is not None:
            raise InputError("Give --prompt or --prompt-file, not both.")
        try:
            prompt = prompt_file.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(f"{prompt_file}: save the prompt as UTF-8.") from error
    return Generation(prompt=prompt, parameters=dict(map(_parameter, parameters)), **others)


def _parameter(given: str) -> tuple[str, object]:
    name, equals, value = given.partition("=")
    if not name or not equals:
        raise InputError(f"--parameter {given}: write NAME=VALUE, as in top_p=0.9.")
    try:
        return name, json.loads(value.lower() if value in ("True", "False") else value)
    except ValueError:
        return name, value


system_option = click.option(
    "--system", "systems", multiple=True, metavar="SPEC", help=f"Run {SPECS}. Repeatable."
)

generation_options = gathered(
    "generation",
    _generation,
    prompt=click.option(
        "--prompt",
        help="A template with {document}, or a preset from the paper: cnndm, xsum, samsum, "
        "arxiv, govreport, multinews or pair.",
    ),
    prompt_file=click.option(
        "--prompt-file",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Read the template from this file.",
    ),
    sentences=click.option(
        "--sentences", type=click.IntRange(1), help="Sentences to extract or ask for (3)."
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
    base_url=click.option("--base-url", metavar="URL", help="The server of openai/ systems."),
    api_key_env=click.option(
        "--api-key-env",
        default=Generation.api_key_env,
        metavar="NAME",
        help="The variable that holds the key (OPENAI_API_KEY).",
    ),
    concurrency=click.option(
        "--concurrency", type=click.IntRange(1, 512), help="Calls at once (8; 1 for a function)."
    ),
    requests_per_minute=click.option(
        "--requests-per-minute", type=float, help="For each model, retries included."
    ),
    retries=click.option(
        "--retries",
        type=click.IntRange(0),
        default=Generation.retries,
        help="Further tries after 429, 5xx or a timeout (4).",
    ),
    timeout=click.option(
        "--timeout", type=float, default=Generation.timeout, help="Seconds for each try (300)."
    ),
)
