"""A run that keeps no text holds no absolute path either, since folders name people and clients."""

import json
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path


def path_hider(result: object) -> Callable[[str], str]:
    """Return what takes the folders of the paths in `result`, as JSON gives it, out of JSON text.

    A path under the working folder becomes relative. Any other folder becomes FOLDER or FOLDER2.
    """
    here = Path.cwd()
    folders = {path.parent for path in _paths(result)}
    elsewhere = sorted(each for each in folders if not (here.name and each.is_relative_to(here)))
    names = {each: f"FOLDER{n if n > 1 else ''}/" for n, each in enumerate(elsewhere, 1)}
    shown = {
        json.dumps(f"{folder}{os.sep}", ensure_ascii=False)[1:-1]: name
        for folder, name in (names | {here: ""}).items()
        if folder.name
    }
    if not shown:
        return str
    # The same folders may be quoted in a warning, or be part of a system's name.
    longest_first = "|".join(map(re.escape, sorted(shown, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w.])(?:{longest_first})")
    return lambda text: pattern.sub(lambda found: shown[found[0]], text)


def _paths(value: object) -> Iterator[Path]:
    """Yield the absolute paths that stand alone, or after a SPEC's kind as in `checkpoint//a/b`."""
    if isinstance(value, dict | list):
        for each in (*value, *(value.values() if isinstance(value, dict) else ())):
            yield from _paths(each)
    elif isinstance(value, str) and ("/" in value or os.sep in value):
        rests = (value.split("/", kinds)[-1] for kinds in range(3))
        # An id such as /api/7 is no path, and two of them must stay apart.
        paths = (Path(rest) for rest in rests if Path(rest).is_absolute())
        yield from (path for path in paths if os.path.isdir(path.parent))  # noqa: PTH112
