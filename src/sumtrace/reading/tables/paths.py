"""Paths into nested rows, such as `request.messages[0].content`, by JMESPath."""

import functools
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from sumtrace.reading.tables.cells import as_label, unpacked

_DEEPEST = 3  # levels of an object whose values can be grouped by
_LONGEST_LABEL = 200


def search(path: str, value: Any) -> Any:
    """Return what a JMESPath expression finds in `value`, or None."""
    try:
        return _compiled(path).search(value) if path else None
    except (JMESPathError, TypeError, RecursionError):
        return None


def opened_row(row: Mapping[str, Any]) -> dict[str, Any]:
    """Return `row` with each cell that holds JSON parsed, as in a CSV export."""
    return {name: unpacked(_unquoted(cell)) for name, cell in row.items()}


def find_path(name: str, rows: Sequence[Any]) -> str | None:
    """Return the JMESPath that a column flag means, if it finds something in these opened rows.

    A key may hold dots, spaces or hyphens without quotes: `summaries.gpt-3.5`. `a.0` is `a[0]`.
    """
    quoted = next(filter(None, (_quoted(name, row) for row in rows)), None)
    if quoted:
        return quoted.removeprefix(".")
    return name if any(search(name, row) not in (None, []) for row in rows) else None


def nested_labels(name: str, cell: Any, depth: int = _DEEPEST) -> Iterator[tuple[str, str]]:
    """Yield the path and value of each short value inside a cell that is an object."""
    if depth and isinstance(inner := unpacked(cell), Mapping):
        for key, value in inner.items():
            if (label := as_label(value)) and len(label) <= _LONGEST_LABEL:
                yield f"{name}.{key}", label
            yield from nested_labels(f"{name}.{key}", value, depth - 1)


def _unquoted(cell: Any) -> Any:
    """Return the text in a cell that an export wrote as a JSON string, escapes and all."""
    if isinstance(cell, str) and cell[:1] == cell[-1:] == '"' and "\\" in cell:
        with suppress(ValueError):
            return json.loads(cell)
    return cell


def _quoted(name: str, value: Any) -> str | None:
    """Return the steps of a plain dotted path that exists in `value`, each quoted."""
    if not name:
        return ""
    steps: list[tuple[str, str, Any]] = []
    if isinstance(value, Mapping):
        steps = [(key, f".{json.dumps(key)}", value[key]) for key in value if isinstance(key, str)]
    elif isinstance(value, list):
        indices = range(-len(value), len(value))
        steps = [(form.format(i), f"[{i}]", value[i]) for i in indices for form in ("{}", "[{}]")]
    for key, step, inner in steps:
        rest = name[len(key) :]
        if key and name.startswith(key) and rest[:1] in ".[":
            further = _quoted(rest.removeprefix("."), inner)
            if further is not None:
                return step + further
    return None


@functools.lru_cache(256)
def _compiled(path: str) -> Any:
    return jmespath.compile(path)
