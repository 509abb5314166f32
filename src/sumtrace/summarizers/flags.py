"""The flags that run a command again. They are stored with a run, so they hold no secret."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

from sumtrace.summarizers.prompts import PRESETS
from sumtrace.types.generation import NO_KEY, PROMPTS, Generation
from sumtrace.types.reading import Reading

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


def changed_flags(settings: Any, flags: Mapping[str, str | None]) -> tuple[str, ...]:
    """Write the plain fields of a settings object that differ from their defaults as flags.

    `flags` holds the flags that are not named as their field is, and None for a field with none.
    """
    words: list[str] = []
    for field in fields(settings):
        value = getattr(settings, field.name)
        flag = flags.get(field.name, "--" + field.name.replace("_", "-"))
        if flag is None or value == field.default:
            continue
        if isinstance(value, bool):
            words.append(flag)
        elif isinstance(value, tuple | list):
            words += [word for each in value for word in (flag, str(each))]
        elif isinstance(value, str | os.PathLike | int | float):
            words += [flag, str(value)]
    return tuple(words)


def typed_path(argument: object) -> str | None:
    """Return an argument as a command would take it, or None if it is not a path."""
    return str(argument) if isinstance(argument, str | os.PathLike) else None


def reading_flags(reading: Reading) -> tuple[str, ...]:
    plural = {f"{kind}_columns": f"--{kind}-column" for kind in ("document", "summary")}
    return changed_flags(
        reading, {"preset": "--columns-of", "summary_files": "--summaries", **plural}
    )


def generation_flags(generation: Generation, keep_text: bool) -> tuple[str, ...]:
    """Write `generation` as flags, with a placeholder in capitals for a secret or a long text."""
    pairs = _settings(generation, keep_text)
    return tuple(word for name, value in pairs for word in ("--" + name.replace("_", "-"), value))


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
    if url := generation.base_url:
        yield "base_url", url if _ORDINARY_URL.fullmatch(url) else "YOUR_URL"
    if (variable := generation.api_key_env) is not None:
        # What names no variable may be the key itself.
        yield "api_key_env", variable if variable in (*os.environ, NO_KEY) else "YOUR_VARIABLE"
