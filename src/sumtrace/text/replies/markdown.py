"""A reply's Markdown, by markdown-it. Text that shows no sign of it never loads the parser."""

import functools
import re
from collections.abc import Iterator
from typing import Any, Literal

from sumtrace.text.splitting.boundaries import Span

Part = Literal["heading", "table header", "table row", "list of sources"]

_BLOCK_SIGN = re.compile(r"# |\| ?:?-|-:? ?\||\]: |===|---")
_INLINE_SIGN = re.compile(r"\*\S|__|\]\(|&#?\w{2,6};|`\w|\\[$*_#.-]")
_LINE_END = re.compile(r"\r\n|\r|\n|\Z")
_INDENT = re.compile(r"[ \t>]*")
_CELL_BREAK = re.compile(r"\s*(?:(?<!\\)\||<br ?/?>)\s*")
_LONGEST_HEADING = 200  # characters; a model may put its whole summary after a #
_LONGEST_INLINE = 5_000


def markdown_parts(text: str) -> Iterator[tuple[Part, Span]]:
    """Yield the headings, table headers, table rows and link definitions of `text`."""
    if not _BLOCK_SIGN.search(text):
        return
    breaks = [found.span() for found in _LINE_END.finditer(text)]

    def lines(first: int, after: int) -> Span:
        indent = _INDENT.match(text, breaks[first - 1][1] if first else 0)
        return indent.end() if indent else 0, breaks[after - 1][0]

    definitions: dict[str, Any] = {}
    in_header = False
    for token in _parser(inline=False).parse(text, definitions):
        if token.type in ("thead_open", "thead_close"):
            in_header = token.type == "thead_open"
        elif token.type == "tr_open" and in_header:
            yield "table header", lines(token.map[0], token.map[1] + 1)
        elif token.type == "tr_open" and "|" in text[slice(*lines(*token.map))]:
            yield "table row", lines(*token.map)  # prose right under a table is no row
        elif token.type == "heading_open" and _is_title(text[slice(*lines(*token.map))], token):
            yield "heading", lines(*token.map)
    for definition in definitions.get("references", {}).values():
        if re.match(r"https?://|www\.", definition["href"]):  # not "[Ida]: Agreed."
            yield "list of sources", lines(*definition["map"])


def row_text(row: str) -> str:
    """Return a table row's cells as one line of text."""
    return "; ".join(filter(None, _CELL_BREAK.split(row)))


def inline_text(text: str) -> str:
    """Return what a reader sees of a line: no emphasis marks, and a link's words alone."""
    if len(text) > _LONGEST_INLINE or not _INLINE_SIGN.search(text):
        return text
    (line,) = _parser(inline=True).parseInline(text)
    seen = (token.content or " " * token.type.endswith("break") for token in line.children)
    return "".join(seen).replace("**", "").strip()  # emphasis may run over a sentence's end


def _is_title(line: str, token: Any) -> bool:
    """Return whether a heading is one. Markdown makes a heading of any paragraph above a rule."""
    if token.markup.startswith("#"):
        return len(line) <= _LONGEST_HEADING and not line.endswith(" .")
    title = line.splitlines()[0].rstrip()
    return token.map[1] - token.map[0] == 2 and not title.endswith((".", "!", "?"))


@functools.cache
def _parser(*, inline: bool) -> Any:
    from markdown_it import MarkdownIt

    # Models indent lists as they please, and no summary is code.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "fence"])
    return parser if inline else parser.disable("inline")
