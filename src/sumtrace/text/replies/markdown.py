"""A reply's Markdown, by markdown-it. Text that shows no sign of it never loads the parser."""

import functools
import re
from collections.abc import Iterator
from typing import Any

from sumtrace.text.splitting.boundaries import Span

_TABLE_SIGN = re.compile(r"\| ?:?-|-:? ?\|")
_INLINE_SIGN = re.compile(r"\*\S|__|\]\(|&#?\w{2,6};|`\w|\\[$*_#.-]")
_LINE_END = re.compile(r"\r\n|\r|\n|\Z")
_INDENT = re.compile(r"[ \t>]*")
_CELL_BREAK = re.compile(r"\s*(?:(?<!\\)\||<br ?/?>)\s*")
_STYLE_TAG = re.compile(r"</?(?:b|i|u|em|strong)>")
_LONGEST_INLINE = 5_000


def table_rows(text: str) -> Iterator[tuple[Span, bool]]:
    """Yield each row of the tables in `text`, and whether it is a header."""
    if not _TABLE_SIGN.search(text):
        return
    breaks = [found.span() for found in _LINE_END.finditer(text)]

    def lines(first: int, after: int) -> Span:
        indent = _INDENT.match(text, breaks[first - 1][1] if first else 0)
        return indent.end() if indent else 0, breaks[after - 1][0]

    in_header = False
    for token in _parser(inline=False).parse(text):
        if token.type in ("thead_open", "thead_close"):
            in_header = token.type == "thead_open"
        elif token.type == "tr_open" and "|" in text[slice(*lines(*token.map))]:
            yield lines(*token.map), in_header  # prose right under a table is no row


def row_text(row: str) -> str:
    """Return a table row's cells as one line of text."""
    return "; ".join(filter(None, _CELL_BREAK.split(row)))


def inline_text(text: str) -> str:
    """Return what a reader sees of a line: no emphasis marks, and a link's words alone."""
    text = _STYLE_TAG.sub("", text)
    if len(text) > _LONGEST_INLINE or not _INLINE_SIGN.search(text):
        return text
    (line,) = _parser(inline=True).parseInline(text)
    seen = (token.content or " " * token.type.endswith("break") for token in line.children)
    return "".join(seen).replace("**", "").strip()  # emphasis may run over a sentence's end


@functools.cache
def _parser(*, inline: bool) -> Any:
    from markdown_it import MarkdownIt

    # Models indent lists as they please, and no summary is code.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "fence"])
    return parser if inline else parser.disable("inline")
