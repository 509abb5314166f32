"""Lists of cited works: a source's bibliography, and the sources that a reply ends with."""

import re
from collections.abc import Iterator

from sumtrace.text.splitting.boundaries import Span

_TITLES = (
    r"references?(?: list| cited| and notes)?|bibliography|(?:works|literature|sources) cited"
    r"|sources?(?: used| consulted)?|citations?|cited (?:works|sources)|further reading"
    r"|footnotes|literatur(?:verzeichnis)?|quellen|références|bibliographie|referencias"
    r"|bibliograf[ií]a|fuentes|参考文献"
)
_TITLE = (
    rf"[ \t#*_]{{0,12}}(?:(?:\d{{1,2}}|[IVX]{{1,4}})\.? +)?"
    rf"(?i:{_TITLES})[*_]{{0,2}} ?[:：]?[*_ \t]{{0,8}}"
)
_HEADING = re.compile(rf"[\n\r]({_TITLE})(?=[\n\r])")
_REPLY_HEADING = re.compile(rf"[\n\r]({_TITLE})(?:[\n\r]|(?<=[:： ])(?=\[\^?\d|https?://))")
# On a line among others, "Sources: ..." opens a news item.
_LAST_PARAGRAPH = re.compile(
    r"(?:\n\r?\n|---\r?\n)([*_(]{0,2}(?i:sources?|citations)[*_]{0,2}:[^\n\r]{2,500})\s*\Z"
)
_STATEMENT = re.compile(r":\**(?: [A-Za-z][a-z]*)(?: [a-z]+,?){5,}\.$")  # of a leak's source, say
_LINE = re.compile(r"\S[^\n\r]*")
_NEXT_SECTION = re.compile(
    r"#{1,6} |\*\*[^*]{1,80}\*\*:?\s*$|(?:[A-Z]\.? +)?(?i:appendi|annex|acknowledge?m|supplementa)"
)
_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
_SIGN = re.compile(
    rf"[( ]{_YEAR}\)|[.,] {_YEAR}(?=[.;]|\s*$)|\bet al\b|[a-zà-ÿ], [A-Z]\.|[a-z] [A-Z]{{1,2}}[,.] "
    r"|\b[A-Z]\. [A-Z][a-z]+[,.]|\bpp?\. ?\d|\d ?[:,] ?\d+ ?[–-] ?\d|\b(?:[Vv]ol\.|ISBN|arXiv|doi)"
    r"|https?://|(?<=//)\w|^\[\d{1,3}\]|\b(?:Press|Journal|Proceedings)\b"
    r"|^[A-Z][a-z]+, [A-Z][a-z]+\."
)
_ENTRY_NUMBER = re.compile(r"(?:[-*•] +)?(\[\^?[\w-]{1,30}\]|【[^】]{1,60}】|[¹²³⁴-⁹]+)")
_NOTE = re.compile(r"[\n\r][ \t*•-]{0,8}[\[【¹²³⁴-⁹]")
_ITEM = re.compile(r"(?:[-*•]|\d{1,3}[.)]) ")
_LOCATOR = re.compile(r"\b(?:page|section|line)s? \d|\.(?:pdf|docx?|txt|md|html?)\b", re.IGNORECASE)
_LONGEST_GAP = 400  # characters of a bibliography with no sign of a citation


def bibliography_spans(text: str) -> Iterator[Span]:
    """Yield each bibliography of a source, with its heading.

    The heading is not enough: a contract's clause on "References" cites nothing.
    """
    done = 0
    for heading in _HEADING.finditer(text):
        if heading.start() < done:
            continue
        signs, end, previous = 0, heading.end(), heading.end()
        for line in _LINE.finditer(text, heading.end()):
            if _NEXT_SECTION.match(line[0]) or line.start() - end > _LONGEST_GAP:
                break
            found = len(_SIGN.findall(line[0][:_LONGEST_GAP]))
            signs += found + bool(found and _ITEM.match(line[0]))
            # A wrapped entry's last line may hold no sign of its own.
            wrapped = end == previous and signs and text[end - 1] != "."
            if found or (wrapped and text.count("\n", end, line.start()) < 2):
                end = line.end()
            previous = line.end()
        done = previous
        if signs >= max(2, (end - heading.end()) / _LONGEST_GAP):
            done = end
            yield heading.start(1), end


def source_list_spans(text: str) -> Iterator[Span]:
    """Yield the lists of sources in a reply: under a heading, or as the notes that it ends with."""
    if "\n" not in text and "\r" not in text:
        return
    first = len(text) - len(text.lstrip())
    done = 0
    for heading in _REPLY_HEADING.finditer(text, first):
        if heading.start() < done:
            continue
        entries: list[re.Match[str]] = []
        for line in _LINE.finditer(text, heading.end()):
            apart = entries and text.count("\n", entries[-1].end(), line.start()) > 1
            if _NEXT_SECTION.match(line[0]) or (apart and not _is_entry(line[0], strictly=True)):
                break
            entries.append(line)
        done = entries[-1].end() if entries else heading.end()
        if entries and 2 * sum(_is_entry(line[0]) for line in entries) >= len(entries):
            yield heading.start(1), done
    last = _LAST_PARAGRAPH.search(text, max(first, done))
    if last and not _STATEMENT.search(last[1]):
        yield last.span(1)
    elif _NOTE.search(text, first):
        yield from _notes(text, done)


def _is_entry(line: str, *, strictly: bool = False) -> bool:
    """Return whether a line names a work. `strictly`: a title alone must be a list item."""
    cites = _ENTRY_NUMBER.match(line) or _SIGN.search(line) or _LOCATOR.search(line)
    longest = 5 if line.rstrip().endswith((".", "!", "?")) else 10
    return bool(cites) or (line.count(" ") < longest and (not strictly or bool(_ITEM.match(line))))


def _notes(text: str, start: int) -> Iterator[Span]:
    """Yield the lines that explain a marker which a claim above them ends with."""
    cited: set[str] = set()
    for line in _LINE.finditer(text):
        number = _ENTRY_NUMBER.match(line[0])
        if not number:
            cited.update(found[1] for found in _ENTRY_NUMBER.finditer(line[0]))
        elif line.start() >= start and (number[1] in cited or line[0].startswith("[^")):
            yield line.span()
