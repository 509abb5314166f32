"""PDF files into text in reading order, with a mark for each page.

pdfminer.six finds the lines and the columns. What is left is to undo the typesetting.
"""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from sumtrace.errors import InputError
from sumtrace.reading.documents.marks import Marked, assembled
from sumtrace.reading.notes import listed
from sumtrace.text.limits import DOCUMENT_CHARACTERS, refuse_over
from sumtrace.text.splitting.layout import starts_item
from sumtrace.text.splitting.speakers import turns
from sumtrace.types.text import Mark, plain_letters

PDF_PAGES = 10_000

_log = logging.getLogger(__name__)
_UNMAPPED = re.compile(r"\(cid:\d+\)")  # pdfminer's name for a glyph of no known letter
_UNMAPPED_BULLET = re.compile(r"^\(cid:\d+\) (?=\w)")
_NO_LETTER = "\ufffd"
_PAGE_NUMBER = re.compile(r"(?i)(page |- )?0( of 0| ?/ ?0| -)?")
_BROKEN_WORD = re.compile(r"([^\W\d_]{1,40})[-‐]$")
_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"(?<![^\W\d_])(?=([^\W\d_]{1,40}-[^\W\d_]{1,40}))")
_FINISHED = re.compile(r"""[.!?:。]["'”’)]{0,2}$""")
_INDENT = 25  # points by which the lines of one column may differ on the left
_NARROWEST = 25  # characters in a line that fills its column


class _PrintedLine(NamedTuple):
    text: str
    left: float
    right: float
    top: int
    height: float
    box: int  # lines that pdfminer takes for one paragraph share it


def pdf_text(path: Path) -> Marked:
    """Read a PDF with a paragraph on each line, whole words, and no running headers."""
    pages = _without_furniture(_legible(_read_pages(path), path), path)
    blank = [str(number) for number, page in enumerate(pages, 1) if not page]
    if len(blank) == len(pages):
        raise InputError(
            f"{path}: it has no text layer, so it is probably scanned. Run OCR on it first, "
            "for example with ocrmypdf."
        )
    if blank:
        _log.warning("%s: no text on page %s (blank or scanned).", path, ", ".join(blank))
    return assembled(_reflowed(pages), "", path)


def _read_pages(path: Path) -> list[list[_PrintedLine]]:
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams
    from pdfminer.pdfdocument import PDFPasswordIncorrect
    from pdfminer.pdfpage import PDFPage

    # pdfminer reports each oddity that it repairs; with no handler, those would reach stderr.
    if not (library_log := logging.getLogger("pdfminer")).handlers:
        library_log.addHandler(logging.NullHandler())
    pages, size = [], 0
    try:
        with path.open("rb") as file:
            if list(islice(PDFPage.get_pages(file), PDF_PAGES, PDF_PAGES + 1)):
                raise InputError(f"{path}: it is over the limit of {PDF_PAGES:,} pages. Divide it.")
        for page in extract_pages(path, laparams=LAParams(all_texts=True)):
            pages.append(list(_lines(page)))
            size += sum(len(line.text) for line in pages[-1])
            refuse_over(DOCUMENT_CHARACTERS, size, f"{path}: its text")
    except InputError:
        raise
    except PDFPasswordIncorrect as error:
        raise InputError(f"{path}: it has a password. Save a copy without one.") from error
    except Exception as error:  # a damaged file can fail anywhere in the parser
        raise InputError(f"{path}: it is not a PDF, or is damaged ({error}).") from error
    return pages


def _legible(pages: list[list[_PrintedLine]], path: Path) -> list[list[_PrintedLine]]:
    """Remove what is set in a font with no Unicode map, and refuse a file that is mostly so."""
    texts = ["".join(line.text for line in page) for page in pages]
    damaged = [str(number) for number, text in enumerate(texts, 1) if _NO_LETTER in text]
    if damaged and _is_garbled("".join(texts)):
        raise InputError(
            f"{path}: it has no readable text, as its fonts do not say which letters they draw. "
            "Run OCR on it first, for example with ocrmypdf --force-ocr."
        )
    if damaged:
        shown = listed(damaged, len(damaged))
        _log.warning("%s: some text on page %s is in a font that cannot be read.", path, shown)
    return [[line for line in page if not _is_garbled(line.text)] for page in pages]


def _is_garbled(text: str) -> bool:
    return text.count(_NO_LETTER) > sum(map(str.isalnum, text))


def _lines(container: Any) -> Iterator[_PrintedLine]:
    from pdfminer.layout import LTContainer, LTTextLine

    for part in container:
        if isinstance(part, LTTextLine):
            written = _UNMAPPED.sub(_NO_LETTER, _UNMAPPED_BULLET.sub("• ", part.get_text().strip()))
            # A soft hyphen is drawn only where a word is broken.
            if text := " ".join(plain_letters(re.sub("\xad$", "-", written)).split()):
                yield _PrintedLine(
                    text, part.x0, part.x1, round(part.y1), part.height, id(container)
                )
        elif isinstance(part, LTContainer):
            yield from _lines(part)


def _without_furniture(pages: list[list[_PrintedLine]], path: Path) -> list[list[_PrintedLine]]:
    """Remove running headers, footers and page numbers, which break sentences that cross a page."""

    def shape(line: _PrintedLine) -> str:
        # Numbered sentences differ, though numbered headers are one.
        return line.text if line.text.endswith(".") else re.sub(r"\d+", "0", line.text)

    removed: dict[str, str] = {}
    # Odd and even pages may have a header each.
    needed = max(2, min(3, len(pages) - 1), 0.3 * len(pages))
    for outermost in (max, min) * 2:
        edges = []
        for page in pages:
            edge = outermost((line.top for line in page), default=0)
            row = [line for line in page if abs(line.top - edge) <= 2]
            edges.append(row if len(row) < len(page) else [])
        counts = Counter(each for row in edges for each in set(map(shape, row)))
        for page, row in zip(pages, edges, strict=True):
            for line in row:
                if counts[shape(line)] >= needed or _PAGE_NUMBER.fullmatch(shape(line)):
                    removed.setdefault(shape(line), line.text)
                    page.remove(line)
    if removed:
        shown = ", ".join(repr(text[:60]) for text in islice(removed.values(), 5))
        _log.info("%s: left out its running headers, footers and page numbers: %s.", path, shown)
    return pages


def _reflowed(pages: Sequence[Sequence[_PrintedLine]]) -> Iterator[tuple[str, Mark]]:
    """Yield each line with what joins it to the next: nothing, a space or a line break."""
    numbered = [(number, line) for number, page in enumerate(pages, 1) for line in page]
    whole = "\n".join(line.text for _, line in numbered).lower()
    words, compounds = Counter(_WORD.findall(whole)), set(_COMPOUND.findall(whole))
    spoken = turns([line.text for _, line in numbered])
    for index, (number, line) in enumerate(numbered, 1):
        text = line.text
        if index < len(numbered):
            after = numbered[index][1]
            broken, rest = _BROKEN_WORD.search(text[-41:]), _WORD.match(after.text)
            if broken and rest:
                text = text if _has_hyphen(broken[1], rest[0], words, compounds) else text[:-1]
            else:
                runs_on = not spoken[index] and _runs_on(line, after, pages[number - 1])
                text += " " if runs_on else "\n"
        yield text, Mark(0, page=number)


def _has_hyphen(first: str, second: str, words: Counter[str], compounds: set[str]) -> bool:
    """Return whether a word that is broken at a hyphen has one of its own, by the other words."""
    if second[0].isupper() and not first.isupper():
        return True
    first, second = first.lower(), second.lower()
    if words[first + second]:
        return False
    both_words = min(len(first), len(second)) > 3 and min(words[first], words[second]) > 2
    return both_words or f"{first}-{second}" in compounds


def _runs_on(line: _PrintedLine, after: _PrintedLine, page: Sequence[_PrintedLine]) -> bool:
    if starts_item(after.text):
        return False
    finished = _FINISHED.search(line.text[-3:])
    if after.text[0].islower() and not finished:
        return True
    margin = max(other.right for other in page if abs(other.left - line.left) < _INDENT)
    full = len(line.text) >= _NARROWEST and line.right - line.left > 0.8 * (margin - line.left)
    alike = abs(line.height - after.height) < 0.1 * line.height
    return full and alike and (not finished or line.box == after.box)
