"""Flags that several verbs share, gathered into the settings objects that the library takes."""

import functools
from collections.abc import Callable
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from sumtrace.types.settings import AUTO, Method, Runtime

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


def gathered(into: str, build: Callable[..., object], **options: Decorator) -> Decorator:
    """Add `options` to a command, which receives `build(**their values)` as `into`.

    Each keyword is the parameter name that its option fills. `into` also picks their heading in
    --help.
    """

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapper(**given: Any) -> None:
            values = {name: given.pop(name) for name in options}
            if is_dataclass(build):  # it has defaults of its own, and can tell what was given
                source = click.get_current_context().get_parameter_source
                values = {k: v for k, v in values.items() if source(k) != ParameterSource.DEFAULT}
            command(**given, **{into: build(**values)})

        decorated: Command = wrapper
        for option in reversed(options.values()):
            decorated = option(decorated)
            vars(vars(decorated)["__click_params__"][-1]).setdefault("gathered_into", into)
        return decorated

    return decorate


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
details_option = click.option("--details", is_flag=True, help="Print every table of the report.")
limit_option = click.option("--limit", type=click.IntRange(1), help="Use the first N documents.")
seed_option = click.option("--seed", type=click.IntRange(0), default=0, help="Seeds every draw.")
cache_option = click.option(
    "--no-cache", "cache", flag_value=False, default=True, help="Neither read nor write the cache."
)
encoding_option = click.option(
    "--encoding", default="utf-8-sig", metavar="NAME", help="The files' encoding, if not UTF-8."
)
out_option = click.option(
    "--out", type=click.Path(path_type=Path), help="Save the run and report.html in this folder."
)
language_option = click.option("--language", default="en", help="The texts' language, such as de.")
detected_language_option = click.option(
    "--language", default=AUTO, help="The texts' language, such as de. auto detects it."
)
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace a run in --out.")
text_option = click.option(
    "--no-text",
    "keep_text",
    flag_value=False,
    default=True,
    help="Keep sources and summaries out of the report, the saved run and the cache.",
)

runtime_options = gathered(
    "runtime",
    Runtime,
    device=click.option(
        "--device",
        type=click.Choice(["auto", "cpu", "cuda"]),
        default="auto",
        help="For the models.",
    ),
    precision=click.option(
        "--precision",
        type=click.Choice(["auto", "float32", "float16", "int8"]),
        default="auto",
        help="Of the models' numbers.",
    ),
    threads=click.option("--threads", type=click.IntRange(1), help="Default: all allowed cores."),
)

method_options = gathered(
    "method",
    Method,
    name=click.option(
        "--method",
        "name",
        default="fast",
        metavar="NAME",
        help="fast (the default), accurate, paper, bigram, bertscore, openai/MODEL or hf/MODEL.",
    ),
    selector=click.option("--selector", help="elbow, p75, p80, otsu or threshold."),
    model=click.option("--model", help="The method's model: a hub name or a folder."),
    support=click.option(
        "--support",
        type=float,
        metavar="P",
        help="A sentence has no source below this probability. Default: the fitted threshold.",
    ),
    language=detected_language_option,
    runtime=runtime_options,
)
