"""The `key_points` argument of `trace`."""

import os
import re
from collections.abc import Sequence

from sumtrace.errors import InputError
from sumtrace.reading.documents.sources import TextInput, read_text

MOST_POINTS = 1000

_MARKER = re.compile(r"^(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?")
_HEADING = re.compile(r"#{1,6}\s")


def read_key_points(given: TextInput, encoding: str) -> tuple[str, ...]:
    """Read a list of points, or text or a file with one a line, less its headings and bullets."""
    name = str(given) if isinstance(given, os.PathLike) else "key_points"
    if isinstance(given, os.PathLike):
        given = read_text(given, encoding)
    elif isinstance(given, str) and os.path.isfile(given):  # noqa: PTH113 - it takes any string
        raise InputError(f"key_points {given!r} is the name of a file. Pass Path({given!r}).")
    if isinstance(given, str):
        lines = (" ".join(line.split()) for line in given.splitlines())
        points = [_MARKER.sub("", line) for line in lines if line and not _HEADING.match(line)]
    elif isinstance(given, Sequence) and all(isinstance(point, str) for point in given):
        points = list(given)
    else:
        raise InputError("key_points must be a list of statements, text with one a line or a Path.")
    points = [point for point in points if any(map(str.isalnum, point))]
    if not points:
        raise InputError(f"{name}: there is no key point. Give one statement a line.")
    if len(points) > MOST_POINTS:
        raise InputError(
            f"{name}: {len(points):,} key points are over the limit of {MOST_POINTS:,}."
        )
    return tuple(points)
