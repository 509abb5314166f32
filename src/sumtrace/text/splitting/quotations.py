"""The copies of earlier messages that each reply in an e-mail thread carries along."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from sumtrace.text.splitting.boundaries import Span

_MAIL = re.compile(r"^[> *]*From:|:\s{1,9}^>", re.MULTILINE)  # a header, or a line that leads in
_LINE = re.compile(r"^((?: ?>)*)(.*)", re.MULTILINE)
# Outlook marks no line of a quotation, but sets a header of its own above it.
_FORWARD = re.compile(r"-{2,} ?(?:Original|Forwarded) [Mm]essage|\**Sent:|_{10,}\s*$")
_HEADER = re.compile(r"\**(?:From|To|Cc|Date|Sent|Subject):|-{2,}|_{10,}")
_WORD = re.compile(r"\w+")
_RUN = 5  # words in a row by which a part of a paragraph is known again
_LONGEST_LEAD = 300  # characters of "On Monday, Ida wrote:"


class _Paragraph(NamedTuple):
    start: int
    end: int
    depth: int  # of its quotation marks
    text: str
    words: tuple[str, ...]


def quoted_copy_spans(text: str) -> Iterator[Span]:
    """Yield the quoted paragraphs that a thread also holds elsewhere, and the lines that lead in.

    A quoted message that is nowhere else in the text stays, once.
    """
    text = text.replace("\r\n", " \n").replace("\r", "\n")  # offsets hold
    marked = "\n>" in text or "\nSent:" in text or "Original Message" in text
    if not marked or not _MAIL.search(text):
        return
    paragraphs = list(_paragraphs(text))
    seen: set[tuple[str, ...]] = set()
    copies: set[int] = set()
    forwarded = next((p.start for p in paragraphs if _is_forward(p.text)), len(text))
    for number in sorted(range(len(paragraphs)), key=lambda number: paragraphs[number].depth):
        start, _, depth, said, words = paragraphs[number]
        runs = {words[at : at + _RUN] for at in range(max(1, len(words) - _RUN + 1))}
        if depth:
            is_copy = runs <= seen
        else:  # only a whole paragraph, too long to be said twice by chance
            is_copy = start > forwarded and len(words) >= _RUN and ("", *words) in seen
        if is_copy and (depth or not _HEADER.match(said)):
            copies.add(number)
        seen |= {*runs, ("", *words)}
    for number, paragraph in enumerate(paragraphs):
        above_a_copy = number + 1 in copies
        if number in copies or (above_a_copy and _leads_in(paragraph, paragraphs[number + 1])):
            yield paragraph.start, paragraph.end


def _paragraphs(text: str) -> Iterator[_Paragraph]:
    def depth(line: re.Match[str]) -> int:
        return line[1].count(">") if line[2].strip() else -1

    for level, group in groupby(_LINE.finditer(text), depth):
        lines: Sequence[re.Match[str]] = list(group)
        if level >= 0:
            said = "\n".join(line[2].strip() for line in lines)
            words = tuple(_WORD.findall(said.lower()))
            yield _Paragraph(lines[0].start(), lines[-1].end(), level, said, words)


def _is_forward(paragraph: str) -> bool:
    return any(map(_FORWARD.match, paragraph.splitlines()))


def _leads_in(paragraph: _Paragraph, quoted: _Paragraph) -> bool:
    """Return whether a paragraph only says who wrote the quotation below it, and when."""
    text = paragraph.text
    is_short = len(text) < _LONGEST_LEAD and "." not in text.rpartition("\n")[0][-1:]
    names_a_mail = text.endswith("wrote:") or "@" in text or bool(re.search(r"\b\d{4}\b", text))
    return quoted.depth > paragraph.depth and is_short and text.endswith(":") and names_a_mail
