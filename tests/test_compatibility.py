"""What the last release's manual showed still works, but for the breaks that the changelog lists.

To record a release:
python tests/test_compatibility.py . > tests/stored/COMMIT/surface.json
"""

import inspect
import json
import re
import shlex
import shutil
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import get_args, get_type_hints

import pytest
from pydantic import BaseModel

import sumtrace
from sumtrace.cli.main import main

RELEASE = Path(__file__).with_name("stored") / "3e79a52"
# Each deliberate break, by the words with which the changelog names it.
BREAKS = {
    "Generation.api_key_env": ["api_key_env = 'OPENAI_API_KEY'"],
    "`--language` defaults to `auto`": ["language = 'en'"],
    "--no-correction": ["--no-correction"],
    "Comparison.correct": ["correct", "correct at 3", "correct = True", "by at 4"],
    "raw_position_error": [
        f"{path}.raw_position_error"
        for path in ("", ".compared", ".rahimi.labelled", ".rahimi.labelled.compared")
    ],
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
    for name in (f"sumtrace.{name}" for name in sumtrace.__all__):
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


def shown(root):
    """The surface, less the JSON keys that the manual never names. --help shows every flag."""
    manual = "".join(page.read_text() for page in (root / "README.md", *root.glob("docs/*.md")))
    named = {"", *re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`+", manual)))}
    return {
        name: [fact for fact in facts if fact[0] != "." or named.issuperset(fact.split("."))]
        for name, facts in surface().items()
    }


def test_the_release_keeps_its_surface():
    now, then = surface(), json.loads((RELEASE / "surface.json").read_text())
    assert then.keys() <= now.keys()
    broken = {fact for facts in BREAKS.values() for fact in facts}
    lost = {name: set(facts) - set(now[name]) - broken for name, facts in then.items()}
    assert not {name: facts for name, facts in lost.items() if facts}


def test_the_changelog_has_each_break():
    changelog = Path(__file__).parents[1].joinpath("CHANGELOG.md").read_text()
    assert not [words for words in BREAKS if words not in changelog]


# That release's interval left out tracing's own error. With it, this gate runs and is inconclusive.
NOW_UNSURE = {"sumtrace check run --system well-read --max-shift 0.1 --min-coverage 0.6"}


def pages():
    _, *parts = re.split(r"^## (.*)", (RELEASE / "manual.txt").read_text(), flags=re.M)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@pytest.fixture(scope="module")
def shared_cache(tmp_path_factory):
    """The pages read the same samples, so no model reads one twice."""
    return tmp_path_factory.mktemp("manual")


@pytest.mark.parametrize("page", pages())
def test_the_releases_manual_still_runs(page, cli, samples, shared_cache, tmp_path, monkeypatch):
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SUMTRACE_CACHE", str(shared_cache))
    # These are what the text around one block asks the reader for.
    names = {"sumtrace": sumtrace, "my_function": lambda text: text.partition("\n")[0]}
    names["transcript"] = (samples / "article.txt").read_text()
    for kind, text in re.findall(r"^```(\w+)\n(.*?)^```", pages()[page], re.S | re.M):
        if kind == "python":
            exec(text, names)
        for line in text.splitlines() if kind == "sh" else ():
            program, *words = shlex.split(line, comments=True)
            done = cli(*words)
            assert (program, done.exit_code) == ("sumtrace", int(line in NOW_UNSURE)), (
                f"{line}\n{done.output}"
            )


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
    found = shown(Path(sys.argv[1]))
    lines = (f"{json.dumps(name)}: {json.dumps(facts)}" for name, facts in found.items())
    print("{\n" + ",\n".join(lines) + "\n}")  # noqa: T201
