"""The values of a reply that is JSON, with their places in it."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sumtrace.text.splitting.boundaries import Span

_OPENING = re.compile(
    r'(?:^[ \t\ufeff]{0,8}|: (?=\{")(?<=[a-z]: ))'
    r'((?:\[\s{0,40})?\{\s{0,40}"[^"\n]{1,100}"\s{0,9}:|\[\s{0,40}")',
    re.MULTILINE,
)
_TOKEN = re.compile(
    r'"((?:[^"\\]|\\.)*+)(?:"(\s*:)?|\\?\Z)|[\[\]{}]|-?\d[\d.]*|\b(?:true|false)\b', re.DOTALL
)
_CHARACTER = re.compile(
    r'\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]|.',
    re.DOTALL,
)


class JsonString(NamedTuple):
    text: str  # with its escapes read
    offsets: Sequence[int]  # in the reply, of each character and of the end
    keys: tuple[str, ...]  # of the objects that it is in, the outermost first
    field: Span  # with its key and its quotes
    record: int | None  # where its object starts, if that is an item of a list


def find_json(text: str) -> tuple[Span, list[JsonString]] | None:
    """Return the span of the JSON that fills lines of `text`, and its values.

    The json module gives no offsets, and nothing at all for a reply that the token limit cut short.
    """
    opening = _OPENING.search(text) if "{" in text or "[" in text else None
    if not opening:
        return None
    start, end = opening.start(1), len(text)
    strings = []
    keys: list[str] = []  # one for each open bracket
    records: list[int | None] = []
    named = None  # where the last key starts, until its value comes
    for token in _TOKEN.finditer(text, start):
        if token[0] in "[{":
            records.append(token.start() if token[0] == "{" and keys[-1:] == [""] else None)
            keys.append("")
        elif token[0] in "]}":
            del keys[-1], records[-1]
        elif token[2]:
            keys[-1] = token[1].lower()
        else:
            value = int(token[1] is not None)  # a number has no quotes
            where = tuple(keys[-9:]), (named or token.start(), token.end()), records[-1]
            decoded, offsets = _decoded(token[value], token.start(value))
            strings.append(JsonString(decoded, offsets, *where))
        named = token.start() if token[2] else None
        if not keys:
            end = token.end()
            break
    # Prose may open with ["quoted" words], or quote an object and go on.
    in_line = opening[0].startswith(":")
    if (in_line or "{" not in opening[1]) and text[end:].partition("\n")[0].strip():
        return None
    return (start, end), strings


def _decoded(raw: str, start: int) -> tuple[str, Sequence[int]]:
    if "\\" not in raw:
        return raw, range(start, start + len(raw) + 1)
    pieces = list(_characters(raw))
    offsets = [start + offset for _, offset in pieces]
    return "".join(character for character, _ in pieces), [*offsets, start + len(raw)]


def _characters(raw: str) -> Iterator[tuple[str, int]]:
    for found in _CHARACTER.finditer(raw):
        yield (found[0] if len(found[0]) == 1 else json.loads(f'"{found[0]}"')), found.start()
