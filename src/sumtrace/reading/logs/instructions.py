"""The instructions around a source in a prompt, told by their wording and by being shared.

Being shared is not enough: every call may open with the same greeting, which is source. The
summaries have the last word, in `passages`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Literal, NamedTuple

from sumtrace.reading.logs.chat_templates import user_turn
from sumtrace.reading.logs.shared_text import INSTRUCTION_CHARACTERS, SharedText
from sumtrace.text.function_words import SUMMARY_NAMES
from sumtrace.text.overlap import own_words
from sumtrace.text.splitting.speakers import opening_turn

_SOURCE = (
    r"(?:(?:the|call|meeting|source|input|full|original|raw|news|start of|end of|begin|end)[ _])"
    r"{0,3}(?:transcript|text|document|article|conversation|dialog(?:ue)?|input|content|context"
    r"|source|call|meeting|chat|contract|report|passage|email|thread|data)"
    r"(?: (?:start|end|begins|ends))?"
)
_SUMMARY = rf"(?:{SUMMARY_NAMES}|notes|minutes|action items)"
_TAG = r'</?[\w|-]{1,30}(?: [\w-]{1,30}="[^"\n]{0,100}"){0,5}>'
_FENCE = re.compile(
    rf"""{_TAG}|["'`#=~*-]{{3,}}\w{{0,12}}|\[/?INST\]"""
    rf"|[#*=\[< -]{{0,9}}{_SOURCE}(?:[*=#\]> -]{{0,9}}:\**|[*=#\]> -]{{2,9}}|\])|#+ {_SOURCE}",
    re.IGNORECASE,
)
_PART = (
    rf"(?:(?:\w+ ){{0,2}}(?:{_SUMMARY}|answer|output|response)|task|instructions?|rules|format"
    r"|guidelines|requirements|role)"
)
_LABEL = re.compile(rf"[#* ]{{0,6}}{_PART}\**:\**|#+ {_PART}", re.IGNORECASE)
_ORDER = re.compile(
    r"[#* ]{0,6}(?:please|kindly|now|can you|could you|i need|i want|i would like|i['’]d like"
    r"|your (?:task|job)|you(?:['’]re| are| will| must| should)|act as|below|here(?:['’]s| is| are)"
    r"|the following|given|based on|using|write|read|provide|give|create|generate|produce|draft"
    r"|extract|list|keep|use|be|do not|don['’]t|never|respond|reply|answer|return|output|include"
    r"|focus|make|tell|what|take|condense|prepare|turn|describe|analy[sz]e|review|identify|limit"
    r"|avoid|only|mention|remember|no more than|in \w+ (?:sentence|word|bullet)s?,?) ",
    re.IGNORECASE,
)
_SUMMARIZE = re.compile(
    r"(?:^|\b(?:please|and|(?:can|could|would) you|briefly|now|then|is to) |, )[#* ]{0,6}"
    r"(?:summari[sz]e|sum (?:\w+ )?up)\b(?!,)|^tl;? ?dr\W*$"
    r"|^(?:bitte )?fasse |zusammenfassen\W*$|^r[ée]sum[ea]z? (?:el|la|les?|ce|est)|^riassumi"
    r"|^.{0,20}(?:总结|要約し)",
    re.IGNORECASE,
)
_ASKS = re.compile(
    rf"\b{_SUMMARY}.{{0,40}}\b(?:above|(?:this|the)(?: following)? {_SOURCE})\b"
    rf"|^(?:below|here|the following) is .{{0,40}}{_SOURCE}|^you are an? .{{0,40}}assistant"
    r"|(?:following|above) (?:text|transcript|article)|(?:text|transcript|article) (?:below|above)",
    re.IGNORECASE,
)
# A call's id and date, set above the request. A letter's head is part of its source.
_FIELDS = re.compile(
    r"\s*(?:(?!From:|To:|Subject:)[\w ]{1,30}: [^\n.?!]{1,60}\n){1,8}\r?\n([^\n]{1,400})"
)
_OF_THE_TASK = re.compile(
    rf"\b(?:({_SUMMARY})|bullet|sentence|words|concise|brief|short|json|markdown|transcript"
    rf"|following {_SOURCE})",
    re.IGNORECASE,
)
_LINE = re.compile(r"\S(?:[^\n\r]*\S)?")
_QUOTES = '"""(?!")|```'
_PIECE = re.compile(
    rf'```\w{{1,12}}$|(?<![^\n ])"""|{_QUOTES}|{_TAG}'
    rf"|(?:\d\d?\. )?\S.*?(?:[.!?:]\**(?= |$|{_QUOTES})|[。：]|(?={_QUOTES}|</)|$)"
)
_CLOSING = re.compile(rf"{_QUOTES}|</[\w-]{{1,30}}>")
_ITEM = re.compile(r"(?:[-*•]|\d{1,2}[.)]) ")
_NEAR = 400  # characters of a source that may be shared too, such as a greeting
_LONGEST_RUN = 4  # sentences that may lead up to a request

# A fence borders the source. A request is for a summary of it, and a wish for one of anything, as
# a letter's may be. A task is an order about a summary, and an order is any imperative.
_Kind = Literal[
    "fence", "label", "request", "wish", "task", "order", "item", "prose", "title", "speech"
]


class _Piece(NamedTuple):
    """A sentence, label or fence. `near` and `far` count from the end that is being read."""

    kind: _Kind
    near: int
    far: int
    leads_in: bool = False  # with a colon


def source_span(prompt: str, shared: SharedText) -> tuple[int, int]:
    """Return where the source starts and ends in a prompt. It is empty if all is instruction."""
    head, tail = shared.head(prompt), shared.tail(prompt)
    start, end = _span(prompt, head, tail)
    if head + tail >= len(prompt):
        # Several prompts were given this source, so what is shared at one end is the source.
        instructed = _span(prompt, 0, 0)[0] > 0 or "example" in prompt[:_NEAR].lower()
        if min(head, tail) >= len(prompt):
            head = tail = 0
        elif (
            tail > head
            or end == len(prompt.rstrip()) > start
            or (instructed and head - start < _NEAR // 4)
        ):
            tail = shared.tail(prompt, under=len(prompt) - head)
        else:
            head = shared.head(prompt, under=len(prompt) - tail)
        start, end = _span(prompt, head, tail)
    return (start, end) if start < end else _span(prompt, 0, 0)


def pieces_of(prompt: str, start: int, end: int) -> Iterator[_Piece]:
    return _pieces(prompt, _LINE.finditer(prompt, start, end))


def asks_for_summary(text: str) -> bool:
    return any(piece.kind in ("request", "wish", "task") for piece in pieces_of(text, 0, len(text)))


def speaks_of_summary(text: str) -> bool:
    return bool(re.search(rf"\b{_SUMMARY}", text, re.IGNORECASE)) or asks_for_summary(text)


def _span(prompt: str, head: int, tail: int) -> tuple[int, int]:
    first, last = user_turn(prompt)
    fields = _FIELDS.match(prompt, first, last)
    if fields and _kind(fields[1].strip(), prompt, fields.start(1)) in ("request", "wish"):
        first = fields.start(1)
    shared = max(0, head - first), max(0, tail - (len(prompt) - last))
    start, end = _span_in_turn(prompt[first:last], *shared)
    return first + start, first + end


def _span_in_turn(prompt: str, head: int, tail: int) -> tuple[int, int]:
    size = len(prompt)
    start = _instruction_length(prompt, pieces_of(prompt, 0, size), head, True)
    first = prompt.rfind("\n", start, max(start, size - tail - _NEAR)) + 1
    from_the_end = (
        _Piece(piece.kind, size - piece.far, size - piece.near)
        for line in reversed(list(_LINE.finditer(prompt, max(start, first))))
        for piece in reversed(list(_pieces(prompt, [line])))
    )
    end = max(start, size - _instruction_length(prompt[::-1], from_the_end, tail, False))
    body = prompt[start:end]
    start += len(body) - len(body.lstrip())
    return start, start + len(body.strip())


def _instruction_length(text: str, pieces: Iterable[_Piece], shared: int, forward: bool) -> int:
    """Return how many characters at the start of `text` are instructions."""
    cut = 0
    bordered = False  # by a fence or a colon, so that the source may be next
    apart = False  # from the cut, by a blank line
    passed: list[_Kind] = []  # since the cut
    for piece, following in pairwise(chain(pieces, [_Piece("title", len(text), 0)])):
        kind, is_shared = piece.kind, piece.far <= shared
        ends_paragraph = text.count("\n", piece.far, following.near) > 1
        closes = ends_paragraph or piece.leads_in or following.kind == "fence"
        in_prose = {kind, *passed}.isdisjoint(("speech", "title"))
        if is_shared and kind in ("fence", "request", "wish", "task"):
            # A format or an example may follow a request. So may pages of a contract's boilerplate.
            reach = 2 * _LONGEST_RUN if kind == "request" else _LONGEST_RUN if in_prose else -1
            taken = forward or len(passed) <= reach
        elif is_shared and kind == "label" and not forward and set(passed) == {"item"}:
            taken = True
        elif kind == "wish":
            alone = closes or following.kind in ("request", "task", "order")
            taken = forward and in_prose and alone and not bordered
        elif kind in ("fence", "label"):
            taken = not passed and (kind == "fence" or is_shared or not bordered)
        elif kind == "request":
            taken = in_prose and not bordered and (closes or not passed)
        elif is_shared:
            plausible = kind != "prose" or (forward and shared - piece.far < _NEAR)
            taken = in_prose and closes and plausible and not (bordered and apart)
        else:  # the rest of an instruction's paragraph
            ordered = {kind, *passed} <= {"task", "order", "item"}
            taken = forward and cut > 0 and ordered and closes and not (bordered or apart)
        if piece.far > INSTRUCTION_CHARACTERS:
            break
        if taken:
            cut, passed, apart = piece.far, [], ends_paragraph
            bordered = kind == "fence" or (piece.leads_in and kind != "label")
        elif is_shared or (in_prose and not ends_paragraph and len(passed) < _LONGEST_RUN):
            passed.append(kind)
        else:
            break
    return cut


def _pieces(prompt: str, lines: Iterable[re.Match[str]]) -> Iterator[_Piece]:
    """Yield each sentence, label or fence. From a speaker's name on, a line is one piece."""
    for line in lines:
        for found in _PIECE.finditer(prompt, *line.span()):
            kind = _kind(found[0][:_NEAR], prompt, found.start())
            if kind == "prose" and _ITEM.match(line[0]):
                kind = "item"
            if kind != "speech":
                yield _Piece(kind, *found.span(), found[0].rstrip("*")[-1:] in (":", "："))
            elif closing := _CLOSING.search(prompt, found.start(), line.end()):
                yield _Piece(kind, found.start(), closing.start())
                yield from pieces_of(prompt, closing.start(), line.end())
                break
            else:
                yield _Piece(kind, found.start(), line.end())
                break


def _kind(text: str, prompt: str, start: int) -> _Kind:
    if _FENCE.fullmatch(text):
        return "fence"
    if _LABEL.fullmatch(text):
        return "label"
    if text.lower() in ("remember:", "style:", "tone:"):
        return "task"
    named = text[-1] in ":：*" and opening_turn(f"{text} ")
    if named and (text.istitle() or text.isupper() or prompt.find(text, start + 1) > 0):
        return "request" if _SUMMARIZE.match(text) else "speech"
    if named and start != prompt.find(text):
        return "speech"
    order = _ORDER.match(text)
    if _SUMMARIZE.search(text) or (order and _ASKS.search(text)):
        return "request"
    if order and (task := _OF_THE_TASK.search(text)):
        return "wish" if task[1] else "task"
    # People are asked politely, and by a date: "Please sign the lease by 1 May."
    if order and not (
        re.search(r"(?i)^(?:please|kindly|c\w+ you)|\d", text) and own_words(text)[2:]
    ):
        return "order"
    return "item" if _ITEM.match(text) else "prose" if text[-1] in ".!?:。：" else "title"
