"""Write docs/api.md from the docstrings of the public names: python scripts/api.py"""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

import sumtrace

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
_INTRODUCTION = """# API reference

This page lists every name that `import sumtrace` offers. `python scripts/api.py` writes it from the
docstrings. A command's `--json` prints the fields of its function's [result](#results).
"""


def page() -> str:
    names = [name for name in sumtrace.__all__ if callable(getattr(sumtrace, name))]
    parts = [_INTRODUCTION]
    for heading in ("Functions", "Classes and settings", "Protocols", "Results", "Errors"):
        parts.append(f"## {heading}\n")
        for name in names:
            if _kind(public := getattr(sumtrace, name)) == heading:
                parts += [f"### {name}\n", *_entry(name, public)]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(parts)).rstrip() + "\n"


def _kind(public: Any) -> str:
    if not isinstance(public, type):
        return "Functions"
    if issubclass(public, BaseModel | Exception):
        return "Results" if issubclass(public, BaseModel) else "Errors"
    return "Protocols" if getattr(public, "_is_protocol", False) else "Classes and settings"


def _entry(name: str, public: Any) -> Iterator[str]:
    kind = _kind(public)
    if kind in ("Functions", "Classes and settings"):
        yield _call(name, public)
    yield _markdown(public.__doc__ or "")
    if kind == "Results":
        yield f"Fields: {', '.join(f'`{field}`' for field in public.model_fields)}.\n"
    elif isinstance(public, type):
        for member, function in vars(public).items():
            if inspect.isfunction(function) and function.__doc__ and not member.startswith("_"):
                yield _call(f"{name}.{member}", function)
                yield _markdown(function.__doc__)
        if not dataclasses.is_dataclass(public) and kind == "Classes and settings":
            yield _markdown(public.__init__.__doc__ or "")


def _call(name: str, function: Callable[..., object]) -> str:
    words = []
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        stars = "**" * (each.kind is each.VAR_KEYWORD)
        default = _default(each.default)
        if each.name != "self":
            words.append(stars + each.name + f"={default}" * (each.default is not each.empty))
    return f"`{name}({', '.join(words)})`\n"


def _default(value: Any) -> str:
    """Write a default as code, with no address in memory, and of settings only what is changed."""
    if dataclasses.is_dataclass(value):
        plain = vars(type(value)())
        changed = (f"{name}={own!r}" for name, own in vars(value).items() if own != plain[name])
        return f"{type(value).__name__}({', '.join(changed)})"
    return "..." if repr(value).startswith("<") else repr(value)


def _markdown(docstring: str) -> str:
    """Turn the entries of an Args or Attributes section into a list."""
    text = re.sub(r"^(Args|Attributes):\n", "", inspect.cleandoc(docstring), flags=re.M)
    text = re.sub(r"^    (\*{0,2}\w+): ", r"- `\1`: ", text, flags=re.M)
    return re.sub(r"^ {8}", "  ", text, flags=re.M) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
