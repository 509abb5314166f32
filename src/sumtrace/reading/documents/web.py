"""HTML into text, with its headings, lists, tables and quotations as Markdown has them."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sumtrace.errors import InputError, missing_extra
from sumtrace.reading.decoding import read_up_to
from sumtrace.reading.notes import Notes
from sumtrace.text.limits import DOCUMENT_CHARACTERS, refuse_over
from sumtrace.types.reading import UTF8

_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)[\s>]", re.IGNORECASE)
_UNSEEN = (
    "head, script, style, noscript, template, svg, iframe, select, button, rt, rp, [hidden],"
    " [style*='display:none' i], [style*='display: none' i]"
)
_AROUND = "nav, [role=navigation], [role=banner], [role=contentinfo], [role=dialog], body > footer"
_CONVERTED = "p div section article br h1 h2 h3 h4 h5 h6 ul ol li blockquote"
_ON_THEIR_OWN = (
    "address aside caption center dd dt figcaption footer form header main pre summary table tr"
)
_LAYS_OUT = ("table", "h1", "h2", "h3", "blockquote", "ul", "ol")
_TAGS = 100_000
_DEEPEST = 200  # elements inside one another
_NOT_LETTERS = re.compile(r"[\W\d_]+")


def is_page(text: str) -> bool:
    return bool(_PAGE.match(text))


def read_html(path: Path, encoding: str) -> str:
    """Read a file in the encoding that the user names, or else in the one that it declares."""
    from bs4.dammit import EncodingDetector

    if encoding == UTF8 and path.is_file():
        start = read_up_to(4096, path, "latin-1")
        encoding = EncodingDetector.find_declared_encoding(start, is_html=True) or UTF8
    return read_up_to(DOCUMENT_CHARACTERS, path, encoding)


def page_text(page: str, where: str, notes: Notes) -> str:
    """Return a page's main text, without the menus and footers around it.

    trafilatura says where that text starts and ends. It also drops paragraphs by the names of
    their classes, so everything between those two places is kept, whatever it made of it.
    """
    try:
        from trafilatura import extract

        soup = _visible(page, where, f"{_UNSEEN}, {_AROUND}")
        extracted = extract(str(soup)) or ""
        # What the page itself calls its title or its main part is kept too.
        named = (html_text(str(tag), where) for tag in _outermost(soup, ("h1", "main", "article")))
        sure = {_letters(line) for text in named for line in text.splitlines()} - {""}
        lines = _markdown(soup).splitlines()
    except ImportError as error:
        raise InputError(missing_extra(f"{where}: reading HTML", "office")) from error
    main = {_letters(line) for line in extracted.splitlines()} - {""}
    found = [number for number, line in enumerate(lines) if _letters(line) in main]
    if 2 * len(found) <= len(main):  # the two readings disagree, and in doubt text is kept
        return "\n".join(lines)
    found += [number for number, line in enumerate(lines) if _letters(line) in sure]
    first, end = min(found), max(found) + 1
    while end < len(lines) and (not lines[end] or _prose(lines[end : end + 1])):
        end += 1
    kept, around = lines[first:end], [*lines[:first], *lines[end:]]
    if _prose(around) > _prose(kept):
        return "\n".join(lines)
    if any(around):
        notes.once(where, "the lines before and after the page's main text are left out")
    return "\n".join(kept).strip()


def _prose(lines: list[str]) -> int:
    """Return the length of the lines that end as sentences do, but for a notice of copyright."""
    return sum(len(line) for line in lines if line.endswith(tuple(".!?。")) and "©" not in line)


def _outermost(tag: Any, names: tuple[str, ...]) -> Iterator[Any]:
    for child in tag.contents:
        if child.name:
            yield from [child] if child.name in names else _outermost(child, names)


def html_text(html: str, where: str) -> str:
    """Return all the text that a browser would show."""
    return _markdown(_visible(html, where, _UNSEEN))


def _visible(html: str, where: str, unwanted: str) -> Any:
    from bs4 import BeautifulSoup

    refuse_over(DOCUMENT_CHARACTERS, len(html), f"{where}: its HTML")
    refuse_over(_TAGS, html.count("<") - html.count("</"), f"{where}: its HTML", "tags")
    with warnings.catch_warnings(action="ignore"):  # of XHTML, and of text that looks like a path
        soup = BeautifulSoup(html.removeprefix("\ufeff"), "lxml")
    level: list[Any] = [soup]
    for _ in range(_DEEPEST + 1):
        level = [child for tag in level for child in tag.contents if child.name]
    if level:
        raise InputError(
            f"{where}: its HTML is nested over the limit of {_DEEPEST} levels. Save it as text."
        )
    for tag in soup.select(unwanted):
        tag.extract()
    return soup


def _markdown(soup: Any) -> str:
    from markdownify import MarkdownConverter

    for cell in soup.find_all(["td", "th"]):
        inner = [tag.name for tag in cell.descendants if tag.name in (*_LAYS_OUT, "p", "div", "br")]
        if len(inner) > 1 or set(inner) & set(_LAYS_OUT):  # its table only lays out the page
            cell.name = "div"
            continue
        for tag in cell.find_all(True):
            tag.name = "span"
        if cell.find_next_sibling(["td", "th"]):
            cell.append(" | ")
        cell.name = "span"
    for text in list(soup.strings):  # a line break in the file is only a space
        if "\n" in text and not text.find_parent("pre"):
            text.replace_with(re.sub(r"[ \t\r\n]+", " ", text))
    for tag in soup.find_all(_ON_THEIR_OWN.split()):
        tag.name = "div"
    converter = MarkdownConverter(
        convert=_CONVERTED.split(),
        heading_style="atx",
        bullets="-",
        escape_asterisks=False,
        escape_underscores=False,
    )
    written: str = converter.convert_soup(soup).replace("\xa0", " ")
    return "\n".join(line.rstrip() for line in written.splitlines()).strip()


def _letters(line: str) -> str:
    return _NOT_LETTERS.sub("", line)
