"""The flags that run a command again. They are stored with a run, so they hold no secret."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from sumtrace.summarizers.prompts import PRESETS
from sumtrace.types.base import Flags, Invocation
from sumtrace.types.generation import NO_KEY, PROMPTS, Generation, unwrapped
from sumtrace.types.reading import Reading
from sumtrace.types.settings import Method

# Only what decides the replies, so that a result is the same at any pace.
_PLAIN = (
    "prompt_file",
    "system_prompt_file",
    "sentences",
    "max_words",
    "temperature",
    "top_k",
    "max_tokens",
)
_ORDINARY_URL = re.compile(r"https?://[^/@?#]+(/(api|openai|v\d\w{0,5}))*/?")
_SECRET_NAME = re.compile("key|secret|password|auth|token$", re.IGNORECASE)
_LONGEST_VALUE = 200
_MODELS = ("openai/", "hf/")  # a setting that names one needs the flags that reach it


def as_flags(**values: object) -> Flags:
    """Write each value under the flag of its name, but for None, False and Python objects."""
    flags: Flags = {}
    for name, value in values.items():
        several = value if isinstance(value, tuple | list) else (value,)
        plain = [each for each in several if isinstance(each, str | os.PathLike | int | float)]
        if plain and value is not False:
            flags["--" + name.replace("_", "-")] = () if value is True else tuple(map(str, plain))
    return flags


def changed_flags(settings: Any, **renamed: str | None) -> Flags:
    """Write the fields of a settings object that differ from their defaults as flags.

    `renamed` holds the flags that are not named as their field is, and None for a field with none.
    """
    changed = (
        each.name for each in fields(settings) if getattr(settings, each.name) != each.default
    )
    names = {renamed.get(name, name): name for name in changed}
    return as_flags(**{flag: getattr(settings, name) for flag, name in names.items() if flag})


def as_words(flags: Flags) -> tuple[str, ...]:
    given = (
        [w for each in values for w in (flag, each)] or [flag] for flag, values in flags.items()
    )
    return tuple(word for words in given for word in words)


def invocation(
    corpus: object,
    out: object,
    reading: Reading,
    method: Method,
    generation: Generation,
    seed: int,
    keep_text: bool,
    verb_flags: Flags,
) -> Invocation:
    """Record a call of `audit` or `swap`. Each system's own flags are in its `Usage`."""
    # A scorer that was passed in Python has no flag, and neither do its settings.
    named = method if type(method) is Method else Method(language=method.language)
    flags = changed_flags(named, name="method") | as_flags(seed=seed or None)
    flags |= changed_flags(method.runtime, device=None, threads=None)
    values = as_words(flags | verb_flags)
    if any(unwrapped(value)[1].startswith(_MODELS) for value in values):
        flags |= _generation_flags(generation, keep_text)
    return Invocation(
        out=typed_path(out),
        corpus_path=typed_path(corpus),
        reading_flags=reading_flags(reading),
        keep_text=keep_text,
        run_flags=flags,
        verb_flags=verb_flags,
    )


def typed_path(argument: object) -> str | None:
    """Return an argument as a command would take it, or None if it is not a path."""
    return str(argument) if isinstance(argument, str | os.PathLike) else None


def reading_flags(reading: Reading) -> tuple[str, ...]:
    plural = {f"{kind}_columns": f"{kind}_column" for kind in ("document", "summary")}
    named = {"preset": "columns_of", "summary_files": "summaries", "turns": None, **plural}
    of_turns = {part: f"turn_{part}" for part in ("text", "speaker", "time")}
    return as_words(changed_flags(reading, **named) | changed_flags(reading.turns, **of_turns))


def generation_flags(generation: Generation, keep_text: bool) -> tuple[str, ...]:
    """Write `generation` as flags, with a placeholder in capitals for a secret or a long text."""
    return as_words(_generation_flags(generation, keep_text))


def judge_flags(judge: Generation, run: Generation) -> Flags:
    """Write the judge's server and key, where they are not the run's."""
    own, shared = (dict(_server(each)) for each in (judge, run))
    return as_flags(**{f"judge_{k}": v for k, v in own.items() if v and v != shared.get(k)})


def _generation_flags(generation: Generation, keep_text: bool) -> Flags:
    values = defaultdict(list)
    for name, value in (*_settings(generation, keep_text), *_server(generation)):
        values[name].append(value)
    return as_flags(**values)


def _settings(generation: Generation, keep_text: bool) -> Iterator[tuple[str, str]]:
    def can_show(text: str) -> bool:
        return keep_text and len(text) <= _LONGEST_VALUE and text.isprintable()

    for name in PROMPTS:
        if text := getattr(generation, name):
            yield name, text if text in PRESETS or can_show(text) else f"YOUR_{name.upper()}"
    for name in _PLAIN:
        if (value := getattr(generation, name)) is not None:
            yield name, str(value)
    for name, value in generation.parameters.items():
        text = json.dumps(value)
        shown = isinstance(value, int | float) or can_show(text)
        yield "parameter", f"{name}={text if shown and not _SECRET_NAME.search(name) else 'VALUE'}"


def _server(generation: Generation) -> Iterator[tuple[str, str]]:
    if url := generation.base_url:
        yield "base_url", url if _ORDINARY_URL.fullmatch(url) else "YOUR_URL"
    if (variable := generation.api_key_env) is not None:
        # What names no variable may be the key itself.
        yield "api_key_env", variable if variable in (*os.environ, NO_KEY) else "YOUR_VARIABLE"
