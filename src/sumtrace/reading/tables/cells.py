"""One cell's raw value into the type that its column calls for."""

import ast
import json
import math
import re
import unicodedata
import warnings
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from sumtrace.errors import InputError
from sumtrace.text.splitting.units import encodable
from sumtrace.types.text import Text

NESTING = 100  # levels of lists and objects

_LONGEST_LITERAL = 2_000_000  # Python's parser takes hundreds of bytes for each character
_NESTED = re.compile(r"""\s{0,9}(?:\[\s{0,20}["'\[\]{\d]|\{\s{0,20}["'}])""")


def unpacked(value: Any) -> Any:
    """Return a cell as plain Python. CSV keeps a list or object as JSON, or as Python prints it."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float) and math.isnan(value):
        return None
    if isinstance(value, str) and _NESTED.match(value) and (text := value.strip())[-1] in "]}":
        with suppress(ValueError, RecursionError):
            return json.loads(text, strict=False)
        if len(value) <= _LONGEST_LITERAL:
            failures = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
            with suppress(*failures), warnings.catch_warnings(action="ignore"):
                return ast.literal_eval(text)
    return value


def refuse_deep(value: Any, where: str) -> None:
    """Raise InputError past NESTING levels, counting those in JSON that is kept as a string."""
    level = [value]
    for _ in range(NESTING + 1):
        opened = (unpacked(it) if isinstance(it, str) and it[:1] in "[{ " else it for it in level)
        inner = {id(item): item for item in opened if isinstance(item, dict | list | tuple)}
        if not inner:
            return
        level = [
            each
            for item in inner.values()
            for each in (item.values() if isinstance(item, dict) else item)
        ]
    raise InputError(
        f"{where}: its lists and objects are nested over the limit of {NESTING} levels. "
        "Flatten or remove that value."
    )


def as_text(value: Any, where: str) -> Text | None:
    """Return a cell as text or sentences. `where` names the row and the field."""
    plain = unpacked(value)
    if plain is None or isinstance(plain, str):
        return plain
    if isinstance(plain, list | tuple) and all(isinstance(item, str) for item in plain):
        return tuple(plain)
    if isinstance(value, str):  # text that happens to be JSON
        return value
    raise InputError(
        f"{where}: it must be text or a list of sentences, but it is of type "
        f"{type(plain).__name__}. Correct it, or name another column."
    )


def as_label(value: Any) -> str | None:
    """Return an id or a group's name; None for a missing value, a list or an object."""
    value = value if isinstance(value, str) else unpacked(value)
    if value is None or isinstance(value, list | tuple | Mapping | bytes):
        return None
    if isinstance(value, float) and value.is_integer():  # a column of integers with a gap in it
        value = int(value)
    return unicodedata.normalize("NFC", encodable(str(value))).strip() or None
