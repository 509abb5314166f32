"""The form of a reply: its headings, its table or the keys of its JSON."""

import json
import re
from contextlib import suppress

from sumtrace.text.overlap import other_text
from sumtrace.text.replies.json_replies import find_json
from sumtrace.text.replies.remarks import is_preamble

# A line that is a heading, or opens with one: "## Issue", "**Issue:** ...", "Next steps:".
HEADING = re.compile(
    r"^(?:#{1,6} [^\n]{1,60}$|\*\*[^*\n]{1,60}\*\*(?::|(?<=:\*\*)|(?=[ \t]*$))"
    r"|[^\W\d_][\w /&'’-]{0,30}:(?=\s))",
    re.MULTILINE,
)
_TABLE = re.compile(r"^[ |:]*-{3}[-| :]*\|[-| :]*$", re.MULTILINE)


def is_rigid(text: str) -> bool:
    """Tell whether a reply is JSON or holds a table, which no list of sentences can stand for."""
    return any(_kind(text))


def _kind(text: str) -> tuple[bool, bool]:
    return _json_form(text) is not None, bool(_TABLE.search(text))


def keeps_form(first: str, second: str, source: str) -> bool:
    """Tell whether `second` has the JSON keys, the table and the headings of `first`."""
    if not _same_keys(_json_form(first), _json_form(second)) or _kind(first) != _kind(second):
        return False
    return all(each in second for each in headings(first, source))


def headings(text: str, source: str) -> list[str]:
    """List a reply's headings. What also opens a line of its `source` is a speaker's name."""
    found = dict.fromkeys(each.strip() for each in HEADING.findall(text))
    return [
        each for each in found if f"\n{each}" not in f"\n{source}" and not _announces(each, source)
    ]


def _announces(line: str, source: str) -> bool:
    """Tell "Here is a summary:" from "Summary:", which may be the first of several headings."""
    is_plain = line[0].isalpha() and line.count(" ") > 1
    return is_plain and is_preamble(line, other_text(source), first=True, heads=True)


def _json_form(text: str) -> dict[str, object] | None:
    """Return a reply's JSON, under a key that says whether a fence or words stand around it."""
    if not (found := find_json(text)):
        return None
    fenced = text[slice(*found[0])].strip("`").removeprefix("json")
    for how, own in {"alone": text, "wrapped": fenced}.items():
        with suppress(ValueError, RecursionError):
            return {how: json.loads(own)}
    return None


def _same_keys(first: object, second: object) -> bool:
    """Compare the objects of two values. A list may gain or lose items, and null may be filled."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(_same_keys(first[k], second[k]) for k in first)
    if isinstance(first, list) and isinstance(second, list):
        return not first or all(any(_same_keys(old, new) for old in first) for new in second)
    return None in (first, second) or not {dict, list} & {type(first), type(second)}
