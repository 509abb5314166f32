"""A system with settings of its own, from Python or from a TOML file."""

import difflib
import tomllib
from collections.abc import Mapping
from copy import copy
from dataclasses import fields
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from sumtrace.errors import InputError
from sumtrace.reading.decoding import read_up_to
from sumtrace.summarizers.specs import Spec
from sumtrace.types.generation import PROMPTS, Generation, origin
from sumtrace.types.reading import UTF8

_SETTINGS: dict[str, Any] = {field.name: field.type for field in fields(Generation)}
_FILE_CHARACTERS = 1_000_000
_EXAMPLE = 'Give each system a table, such as [mine], with spec = "openai/MODEL" under it.'


class System:
    """A summarizer with settings of its own, so that one run compares prompts, models or servers.

    Args:
        spec: A SPEC such as "openai/gpt-4o-mini", a function of the text, or a `Summarizer`.
        name: What results call it. Default: its key in a dict of systems, or else its SPEC.
        **settings: Any fields of `Generation`, such as `prompt`, `prompt_file`, `system_prompt`
            or `base_url`. They override the run's own, and `parameters` are added to the run's.
    """

    wrapper = ""  # BALANCED or REPAIRED; a SPEC can also say so itself
    file: Path | None = None  # the TOML file that lists it

    def __init__(self, spec: Spec, *, name: str | None = None, **settings: Any) -> None:
        self.spec, self.name = spec, name
        self.settings: dict[str, Any] = {
            key: _checked(key, value) for key, value in settings.items()
        }
        self.generation(Generation())

    def __repr__(self) -> str:
        shown = [repr(self.spec), *(f"{key}=..." for key in self.settings)]  # a URL may be secret
        return f"{type(self).__name__}({', '.join(shown)})"

    def generation(self, shared: Generation) -> Generation:
        """Return the run's `shared` settings with this system's own put over them."""
        unkeyed = vars(shared) | {"api_key_env": None}
        return Generation(**_merged(unkeyed, self.settings)).keyed_beside(shared)

    def over(self, base: "System") -> "System":
        """Return `base` with this system's settings put over its own."""
        merged = copy(base)
        merged.settings = _merged(base.settings, self.settings)
        merged.wrapper = merged.wrapper or self.wrapper
        if self.file:
            merged.file, merged.name = self.file, self.name
        return merged


def _merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(under)
    for pair in ((name, f"{name}_file") for name in PROMPTS):
        if over.keys() & pair:  # either form of a prompt replaces both
            merged |= dict.fromkeys(pair)
    if "base_url" in over and origin(over["base_url"] or "") != origin(under.get("base_url") or ""):
        merged.pop("api_key_env", None)
    parameters = {**under.get("parameters", {}), **over.get("parameters", {})}
    return {**merged, **over, "parameters": parameters}


def _checked(key: str, value: object) -> object:
    """Return a setting's value in its field's own type, so that 0 and 0.0 find the same replies."""
    if key not in _SETTINGS:
        near = difflib.get_close_matches(key.lower(), ["spec", *_SETTINGS], 1, cutoff=0.7)
        hint = f" Did you mean {near[0]}?" if near else ""
        raise InputError(f"There is no setting {key!r}.{hint} A model's own go under parameters.")
    try:
        return TypeAdapter(_SETTINGS[key]).validate_python(value, strict=True)
    except ValidationError as error:
        wanted = error.errors()[0]["msg"].removeprefix("Input ")
        raise InputError(f"{key} {wanted}, not {type(value).__name__}.") from None


def read_systems(path: Path) -> list[System]:
    """Read a TOML file with a table for each system. Its prompts' files are found beside it."""
    text = read_up_to(_FILE_CHARACTERS, path, UTF8)
    if len(text) > _FILE_CHARACTERS:
        raise InputError(f"{path}: it is over the limit of {_FILE_CHARACTERS:,} characters.")
    try:
        tables = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: it is not valid TOML: {error}. {_EXAMPLE}") from None
    if not tables:
        raise InputError(f"{path}: it names no system. {_EXAMPLE}")
    return [_listed(name, table, path) for name, table in tables.items()]


def _listed(name: str, table: object, path: Path) -> System:
    where = f"{path}, [{name}]"
    if not isinstance(table, dict):
        raise InputError(f"{path}: {name} is not a table. {_EXAMPLE}")
    settings = dict(table)
    if not isinstance(spec := settings.pop("spec", None), str):
        inner = [key for key, value in table.items() if isinstance(value, dict) and "spec" in value]
        hint = f'Quote a name that has a dot: ["{name}.{inner[0]}"].' if inner else _EXAMPLE
        raise InputError(f"{where}: it has no spec. {hint}")
    if "name" in settings:
        raise InputError(f"{where}: the table's own name names the system. Leave out name.")
    for key in (f"{prompt}_file" for prompt in PROMPTS):
        if isinstance(settings.get(key), str):
            settings[key] = path.parent / Path(settings[key]).expanduser()
    try:
        system = System(spec, name=name, **settings)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    system.file = path
    return system
