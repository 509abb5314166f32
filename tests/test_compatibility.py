"""Every public name, argument, flag and JSON key of each release still works.

To record a release: python tests/test_compatibility.py > tests/stored/surface-COMMIT.json
"""

import inspect
import json
from pathlib import Path
from pkgutil import resolve_name
from typing import get_args, get_type_hints

import pytest
from pydantic import BaseModel

import sumtrace
from sumtrace.cli.main import main

STORED = Path(__file__).with_name("stored")
DOCUMENTED = ["sumtrace.types.text.Reply", "sumtrace.types.text.Truncation"]
# What was changed on purpose. The changelog has each one's upgrade step.
CHANGED = {
    "api_key_env = 'OPENAI_API_KEY'",
    *("--no-correction", "correct", "correct at 3", "correct = True", "by at 4"),
    *(".raw_position_error", ".compared.raw_position_error"),
}


def arguments(function):
    """A positional argument keeps its place, and every argument its plain default."""
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        yield each.name
        if each.kind is each.POSITIONAL_OR_KEYWORD:
            yield f"{each.name} at {place}"
        if each.default is not each.empty:
            plain = isinstance(each.default, str | int | float | tuple | None)
            yield f"{each.name} = {each.default!r}" if plain else f"{each.name} is optional"


def keys(annotation, path=""):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        annotation.model_rebuild()
        for name, field in annotation.model_fields.items():
            yield f"{path}.{name}"
            yield from keys(field.annotation, f"{path}.{name}")
    for inner in get_args(annotation):
        yield from keys(inner, path)


def flags(command):
    for place, parameter in enumerate(p for p in command.params if p.param_type_name == "argument"):
        yield f"argument {place} takes {parameter.nargs}"
    for option in (p for p in command.params if p.param_type_name == "option"):
        for flag in (*option.opts, *option.secondary_opts):
            yield flag if option.is_flag else f"{flag} VALUE"
            yield from (f"{flag} {choice}" for choice in getattr(option.type, "choices", ()))
            if option.multiple:
                yield f"{flag} repeats"


def surface():
    found = {}
    for name in [*(f"sumtrace.{name}" for name in sumtrace.__all__), *DOCUMENTED]:
        public = resolve_name(name)
        if isinstance(public, type) and issubclass(public, BaseModel):
            found[name] = keys(public)
        elif isinstance(public, type) and issubclass(public, Exception):
            found[name] = (base.__name__ for base in public.__mro__)
        elif inspect.isfunction(public) and name != "sumtrace.dataframes":
            found[name] = [*arguments(public), *keys(get_type_hints(public).get("return"))]
        else:
            found[name] = arguments(public) if callable(public) else ()
    for verb in main.list_commands(None):
        found[f"sumtrace {verb}"] = flags(main.get_command(None, verb))
    return {name: sorted(set(facts)) for name, facts in found.items()}


@pytest.mark.parametrize("path", sorted(STORED.glob("surface-*.json")), ids=lambda path: path.stem)
def test_a_release_keeps_its_surface(path):
    now, then = surface(), json.loads(path.read_text())
    assert then.keys() <= now.keys()
    lost = {name: set(facts) - set(now[name]) - CHANGED for name, facts in then.items()}
    assert not {name: facts for name, facts in lost.items() if facts}


def test_every_public_argument_is_documented():
    missing = []
    for name in sumtrace.__all__:
        public = getattr(sumtrace, name)
        is_output = isinstance(public, type) and issubclass(public, BaseModel | Exception)
        if callable(public) and not is_output and not getattr(public, "_is_protocol", False):
            text = f"{public.__doc__} {inspect.getdoc(public.__init__)}"
            names = inspect.signature(public).parameters
            missing += [f"{name}({each})" for each in names if f"{each}:" not in text]
    assert not missing


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(facts)}" for name, facts in surface().items())
    print("{\n" + ",\n".join(lines) + "\n}")  # noqa: T201
