"""The form of a reply: its headings, its table or the keys of its JSON."""

import json
import re
from collections.abc import Iterator

from sumtrace.text.replies.json_replies import find_json

# A line that is a heading, or opens with one: "## Issue", "**Issue:** ...", "Next steps:".
HEADING = re.compile(
    r"^(?:#{1,6} [^\n]{1,60}$|\*\*[^*\n]{1,60}\*\*(?::|(?<=:\*\*)|(?=[ \t]*$))"
    r"|[^\W\d_][\w /&'’-]{0,30}:(?=\s))",
    re.MULTILINE,
)
_TABLE = re.compile(r"^[ |:]*-{3}[-| :]*\|[-| :]*$", re.MULTILINE)


def is_rigid(text: str) -> bool:
    """Tell whether a reply is JSON or holds a table, which no list of sentences can stand for."""
    return _json_form(text) is not None or bool(_TABLE.search(text))


def keeps_form(first: str, second: str, source: str) -> bool:
    """Tell whether `second` has the JSON keys, the table and the headings of `first`."""
    if _json_form(first) != _json_form(second) or is_rigid(first) != is_rigid(second):
        return False
    return all(each in second for each in headings(first, source))


def headings(text: str, source: str) -> list[str]:
    """List a reply's headings. What also opens a line of its `source` is a speaker's name."""
    found = dict.fromkeys(each.strip() for each in HEADING.findall(text))
    return [each for each in found if f"\n{each}" not in f"\n{source}"]


def _json_form(text: str) -> tuple[bool, frozenset[str]] | None:
    """Return whether JSON stands alone, with no fence or words around it, and its keys."""
    if not (found := find_json(text)):
        return None
    (start, end), _ = found
    try:
        value = json.loads(text.strip())
    except (ValueError, RecursionError):
        try:
            return False, frozenset(
                _keys(json.loads(text[start:end].strip("`").removeprefix("json")))
            )
        except (ValueError, RecursionError):
            return None
    return True, frozenset(_keys(value))


def _keys(value: object, path: str = "") -> Iterator[str]:
    """Yield the keys of an object, and of those inside it. A list may gain or lose items."""
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield f"{path}/{key}"
        yield from _keys(inner, f"{path}/{key}")
