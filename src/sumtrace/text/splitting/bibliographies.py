"""Lists of cited works: a source's bibliography, and the sources that a reply ends with."""

import re
from collections.abc import Callable, Iterator

from sumtrace.text.markers import without_markers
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
_REPLY_HEADING = re.compile(rf"[\n\r]\(?{_TITLE}(?:(?=[\n\r])|(?<=[:：] )|(?<=:\*\* ))")
_LINE = re.compile(r"\S[^\n\r]*")
_NEXT_SECTION = re.compile(
    r"#{1,6} |\*\*[^*]{1,80}\*\*:?\s*$|(?:[A-Z]\.? +)?(?i:appendi|annex|acknowledge?m|supplementa)"
)
_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?"
_SIGN = re.compile(
    rf"[( ]{_YEAR}\)|[.,] {_YEAR}(?=[.;]|\s*$)|\bet al\b|[a-zà-ÿ], [A-Z]\.|[a-z] [A-Z]{{1,2}}[,.] "
    r"|\b[A-Z]\. [A-Z][a-z]+[,.]|\bpp?\. ?\d|\d ?[:,] ?\d+ ?[–-] ?\d|\b(?:[Vv]ol\.|ISBN|arXiv|doi)"
    r"|https?://|(?<=//)\w|\b(?:Press|Journal|Proceedings)\b"
    r"|^[A-Z][a-z]+, [A-Z][a-z]+\."
)
_ENTRY_NUMBER = re.compile(
    r"(?:[-*•] +)?(\[(?:\^[\w-]{1,30}|(?:doc|[Ss]ource )?\d{1,3}|[\w-]{1,30}(?=\]: http))\]"
    r"|【[^】]{1,60}】|[¹²³⁴-⁹]+)"
)
_NOTE = re.compile(r"[\n\r][ \t*•-]{0,8}[\[【¹²³⁴-⁹]")
_ITEM = re.compile(r"(?:[-*•]|\d{1,3}[.)]) ")
_LOCATOR = re.compile(r"\b(?:page|section|line)s? \d|\.(?:pdf|docx?|txt|md|html?)\b", re.IGNORECASE)
_REMARK = re.compile(r", (?:[a-z]+ ){5}[^.]*\.\s*$")  # after a citation: ", who doubts that..."
_LONGEST_GAP = 400  # characters of a bibliography with no sign of a citation
_OPENING_WORDS = 4  # in lowercase; a citation names its author or year before it has so many


def bibliography_spans(text: str) -> Iterator[Span]:
    """Yield the stretches of a source that only cite works, with their heading.

    The heading is not enough: a contract's clause on "References" cites nothing, and a footnote
    may say what matters most.
    """
    done = 0
    for heading in _HEADING.finditer(text):
        if heading.start() < done:
            continue
        signs, end, previous = 0, heading.end(), heading.end()
        spans, telling = [heading.span(1)], False
        for line in _LINE.finditer(text, heading.end()):
            if _NEXT_SECTION.match(line[0]) or line.start() - end > _LONGEST_GAP:
                break
            marker = _ENTRY_NUMBER.match(line[0]) or _ITEM.match(line[0])
            found = len(_SIGN.findall(line[0][:_LONGEST_GAP])) + bool(_ENTRY_NUMBER.match(line[0]))
            if marker or text.count("\n", previous, line.start()) > 1 or previous == heading.end():
                told, telling = telling, _tells(line[0][marker.end() if marker else 0 :])
                spans += [(line.start(), line.start())] * (told and not telling)
            # A wrapped entry's last line may hold no sign of its own.
            wrapped = end == previous and signs and text[end - 1] != "."
            if telling:
                end = line.end() if marker else end
            elif found or (wrapped and text.count("\n", end, line.start()) < 2):
                signs += found + bool(found and _ITEM.match(line[0]))
                end = line.end()
                spans[-1] = spans[-1][0], end
            previous = line.end()
        done = previous
        if signs >= max(2, sum(b - a for a, b in spans) / _LONGEST_GAP):
            done = end
            yield from spans


def _tells(entry: str) -> bool:
    """Return whether an entry reads as a sentence does, and not as a citation."""
    sign = _SIGN.search(entry[:_LONGEST_GAP])
    opening = re.split(r"[.“\"] ?", entry[: sign.start() if sign else _LONGEST_GAP])[0].split()
    lowercase = sum(word[0].islower() for word in opening)
    opens = lowercase >= _OPENING_WORDS if sign else lowercase > 1 or entry.rstrip().endswith(".")
    return not entry.islower() and (opens or bool(_REMARK.search(entry[-_LONGEST_GAP:])))


def names_work(line: str) -> bool:
    """Return whether a line cites a work or a place in one, and does not tell of something."""
    return bool(_SIGN.search(line) or _LOCATOR.search(line)) and not (
        line.endswith(".") and _tells(line)
    )


def source_list_spans(text: str, is_label: Callable[[str], bool]) -> Iterator[Span]:
    """Yield the lines of a reply that only name its sources: under a heading, or as its notes.

    `is_label` tells whether a line that cites nothing is a mere title.
    """
    if not _REPLY_HEADING.search(text) and not _NOTE.search(text):
        return
    cited: set[str] = set()
    heading, listed, previous = None, False, 0
    for line in _LINE.finditer(text):
        title = _REPLY_HEADING.match(text, line.start() - 1) if previous else None
        apart, previous = text.count("\n", previous, line.start()) > 1, line.end()
        entry = text[title.end() : line.end()] if title else line[0]
        if title and not entry.strip():
            heading, listed = line.span(), True
            continue
        marker = _ENTRY_NUMBER.match(entry) or _ITEM.match(entry)
        entry = entry[marker.end() :] if marker else entry
        cites = names_work(entry)
        listed &= not _NEXT_SECTION.match(line[0]) and bool(marker or heading or cites)
        noted = marker and (marker[0] in cited or entry.startswith(":"))
        # On a line among others, "Sources: ..." opens a news item.
        titled = title and (
            marker or cites or apart or "---" in text[title.start() - 5 : line.start()]
        )
        if (listed or titled or noted) and (
            cites or is_label(without_markers(entry).strip(" :*_"))
        ):
            yield from filter(None, (heading, line.span()))
        elif not marker:
            cited.update(found[1] for found in _ENTRY_NUMBER.finditer(line[0]))
        heading = None
