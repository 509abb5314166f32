"""Lines into blocks: paragraphs, list items, dialogue turns and headings.

A line break ends a block, unless it only wraps a long line.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from sumtrace.text.splitting.speakers import Turn, turn_headers, turns

_BREAKS = r"\n\r\v\f\x85\u2028\u2029"
_LINE = re.compile(rf"([^{_BREAKS}]+)(?:\r\n|.|$)|[{_BREAKS}]+", re.DOTALL)
_INDENT = re.compile(r"[\s\ufeff\u200b]*(?:> ?)*")
_BULLET = re.compile(
    r"(?:[-*+–—]\s+|[•◦▪●■□‣⁃·・►➢✓\uf0b7]\s*|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)\s+"
    r"|(?:\d{1,3}(?:\.\d{1,2}){0,3}|[a-z]|[ivx]{2,4})\.\s+|\d{1,2}(?:、|\.(?=[A-Z][a-z])))"
    r"(?:\[[ xX]\]\s+)?"
)
_HASHES = re.compile(r"#{1,6}\s+(?=.{1,200}$)(?!.* \.$)")
_BOLD = re.compile(r"(\*\*|__)[^*_]{1,150}(?<![.!?])\1:?")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_FINISHED = re.compile(r"""[.!?…:。！？：؟।][ "'”’»)\]」』*_]{0,4}$""")
_INITIALS = re.compile(r"\b[A-Z]\.$")
_LOWERCASE_WORD = re.compile(r"[a-zß-ÿа-я]+\b")
_CAPITAL_WORD = re.compile(r"\b[^\W\d_]{4,}")
_MID_SENTENCE = re.compile(r"(?:,| (?:an?|and|as|at|by|for|from|in|of|on|that|the|to|with))$")
_INNER_STOP = re.compile(r"[a-z]{4}[.!?] +\w")
_NUMBERED_TITLE = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.?\s+[A-Z]")
_FIRST_WORD = re.compile(r"\S{0,40}")

_NARROWEST, _WIDEST = 30, 140  # columns at which text is wrapped


@dataclass(slots=True)
class Block:
    start: int  # past any list or heading marker
    end: int
    kind: Literal["prose", "item", "turn", "heading"] = "prose"
    turn: Turn | None = None


@dataclass(slots=True)
class _Line:
    start: int
    text: str  # without the space around it
    width: int
    finished: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def is_cased(text: str) -> bool:
    return not text.islower()


def starts_item(line: str) -> bool:
    return bool(_BULLET.match(line))


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Return `text` with line breaks in place of the spans, which are in order.

    So offsets hold, and no sentence runs across one.
    """
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        pieces += text[done:start], "\n" * (end - start)
        done = end
    return "".join(pieces) + text[done:]


def blocks(text: str, *, dialogue: bool) -> list[Block]:
    """Return the blocks of `text`. `dialogue`: whether to look for speakers."""
    lines = list(_lines(text.replace(" • ", "\n• ")))
    opened = _take_turns(lines) if dialogue else [None] * len(lines)
    cased = is_cased(text)
    width = _wrap_width(lines, cased)
    found: list[Block] = []
    previous = _Line(0, "", 0, True)
    for line, turn in zip(lines, opened, strict=True):
        if previous.text and _UNDERLINE.fullmatch(line.text):
            if found[-1].start == previous.start and not previous.finished:
                found[-1].kind = "heading"
            line.text = ""
        elif line.text:
            block = _open(line, turn)
            if previous.text and _continues(found[-1], previous, line, block, width, cased):
                found[-1].end = line.end
            else:
                found.append(block)
        previous = line
    items = [block for block in found if block.kind == "item"]
    if len(items) == 1:  # no list, or one that was run into a single line
        items[0].kind = "prose"
    return found


def looks_like_heading(text: str, block: Block, following: Block) -> bool:
    """Return whether a block is a short line with no full stop and no markup, set above prose."""
    title = text[block.start : block.end]
    if len(title) > 100 or not title or _FINISHED.search(title) or title[-1] in ",;":
        return False
    if title.startswith(("From:", "To:", "Cc:", "Date:", "Sent:")):
        return False
    marker = text[max(0, block.start - 12) : block.start].rpartition("\n")[2]
    if following.kind == "prose" and _NUMBERED_TITLE.match(marker + title):
        return len(title.split()) <= 10
    if not title[0].isupper():
        return False
    if following.kind == "item" and block.kind == "item":
        return False
    if not _FINISHED.search(text, max(following.start, following.end - 6), following.end):
        return False
    gap = text[block.end : following.start]
    set_apart = gap.count("\n") > 1 and block.kind == "prose" and len(title.split()) <= 8
    words = _CAPITAL_WORD.findall(title)
    return set_apart or sum(word[0].isupper() for word in words) > 0.7 * len(words)


def _lines(text: str) -> Iterator[_Line]:
    for found in _LINE.finditer(text):
        whole = (found[1] or "").rstrip()
        indent = _INDENT.match(whole)
        body = whole[indent.end() :] if indent else whole
        start = found.start() + len(whole) - len(body)
        yield _Line(start, body, len(whole), bool(_FINISHED.search(body[-6:])))


def _take_turns(lines: Sequence[_Line]) -> list[Turn | None]:
    """Return the turn that each line opens, and empty the lines that only name one."""
    texts = [line.text for line in lines]
    headers = turn_headers(texts)
    if not headers:
        return turns(texts)
    opened: list[Turn | None] = [None] * len(lines)
    waiting = None
    for index, line in enumerate(lines):
        if index in headers:
            waiting, line.text = headers[index], ""
        elif line.text:
            opened[index], waiting = waiting, None
    if not any(turn.speaker for turn in headers.values()):  # the names may open the lines instead
        time, last = None, max(headers)
        end = last if headers[last] == Turn(None, None) and len(headers) > 1 else len(lines)
        for index, named in enumerate(turns([line.text for line in lines[:end]])):
            time = headers[index].time if index in headers else time
            if named:
                opened[index] = Turn(named.speaker, time if named.time is None else named.time)
    return opened


def _open(line: _Line, turn: Turn | None) -> Block:
    """Return the block that `line` would begin."""
    if turn:
        return Block(line.start, line.end, "turn", turn)
    if marker := _HASHES.match(line.text):
        end = line.start + max(marker.end(), len(line.text.rstrip("# ")))
        return Block(line.start + marker.end(), end, "heading")
    marker = _BULLET.match(line.text)
    start = line.start + (marker.end() if marker else 0)
    # A short bold item such as "1. **Costs**" heads what follows it.
    if _BOLD.fullmatch(line.text, start - line.start) and (not marker or line.text.count(" ") < 5):
        return Block(start + 2, line.start + len(line.text.rstrip(":")) - 2, "heading")
    return Block(start, line.end, "item" if marker else "prose")


def _continues(
    block: Block, previous: _Line, line: _Line, opening: Block, width: int | None, cased: bool
) -> bool:
    if block.kind == "heading" or opening.kind in ("heading", "turn") or line.text[0] == "|":
        return False
    # A proportional font fills its lines with fewer characters here and more there.
    full = width is not None and _reach(previous, line) > 0.8 * width
    if opening.kind == "item":  # or a number or a dash that wrapping left at the start of a line
        return full and block.kind == "prose" and not previous.finished and line.text[0] not in "•*"
    if block.kind == "turn" and not previous.finished:
        return True
    indented = line.width - len(line.text) > previous.width - len(previous.text)
    return (full and not (indented and block.kind == "prose")) or (
        cased and _runs_on(previous, line)
    )


def _reach(line: _Line, following: _Line) -> int:
    """Return how wide `line` would have been with one more word."""
    word = _FIRST_WORD.match(following.text)
    return line.width + 1 + (word.end() if word else 0)


def _runs_on(line: _Line, following: _Line) -> bool:
    return (
        not line.finished
        and line.width >= _NARROWEST
        and bool(_LOWERCASE_WORD.match(following.text))
        and not _BULLET.match(following.text)
    )


def _wrap_width(lines: Sequence[_Line], cased: bool) -> int | None:
    """Return the column at which the text was wrapped, or None if its author broke the lines."""
    breaks = [(a, b) for a, b in pairwise(lines) if a.text and b.text]
    if not breaks:
        return None
    widths = sorted(line.width for line in lines if line.text)
    width = widths[int(0.95 * len(widths))]
    if not _NARROWEST <= width <= _WIDEST:
        return None
    unfinished = [
        (a, b)
        for a, b in breaks
        if not a.finished and _reach(a, b) > 0.8 * width and not _BULLET.match(b.text)
    ]
    if cased and 3 * sum(_runs_on(a, b) for a, b in unfinished) > len(unfinished):
        return width
    if 8 * sum(bool(_MID_SENTENCE.search(a.text[-6:])) for a, _ in unfinished) > len(breaks) > 8:
        return width
    # Highlights also stop short of a full stop, but mostly on their last line too, and they break
    # where the next word would have fitted.
    last = breaks[-1][1]
    tight = [a for a, b in unfinished if _reach(a, b) > width]
    closed = last.finished and not _INITIALS.search(last.text[-3:])
    if not (closed and len(tight) > max(0.9 * len(unfinished), len(breaks) / 4)):
        return None
    if any(_MID_SENTENCE.search(a.text[-6:]) or _INNER_STOP.search(a.text) for a in tight):
        return width
    # With no such sign, only a usual width will do. "like this ." is how CNN ends a highlight.
    usual = 60 <= width <= 80 and 2 * len(tight) >= len(breaks)
    return width if usual and not (cased and last.text.endswith(" .")) else None
