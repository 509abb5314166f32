"""Word and PDF files into text, with a mark for each section or page."""

import logging
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from sumtrace.errors import InputError
from sumtrace.files.transcripts import Marked
from sumtrace.sentences.limits import DOCUMENT_CHARACTERS, refuse_over
from sumtrace.types.text import Mark

DOCX_XML_BYTES = 100_000_000  # unpacked
DOCX_BYTES = 1_000_000_000  # unpacked, with its pictures
PDF_PAGES = 10_000

_log = logging.getLogger(__name__)


def docx_text(path: Path) -> Marked:
    """Paragraphs and table rows in reading order, as they stand with tracked changes accepted."""
    import docx

    try:
        with zipfile.ZipFile(path) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
        xml = sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels")))
        if xml > DOCX_XML_BYTES or sum(sizes.values()) > DOCX_BYTES:
            raise InputError(
                f"{path}: it unpacks to over the limit of {DOCX_XML_BYTES:,} bytes of text, or "
                f"{DOCX_BYTES:,} in all. Divide it into smaller files."
            )
        return _assembled(_paragraphs(docx.Document(str(path))), "\n\n", path)
    except InputError:
        raise
    except Exception as error:  # the zip, XML and Word layers each have errors of their own
        raise InputError(
            f"{path}: it is not a Word file, or is damaged or has a password ({error}). "
            "Save it again as .docx."
        ) from error


def pdf_text(path: Path) -> Marked:
    from pypdf import PdfReader

    # pypdf reports each oddity that it repairs; with no handler, those would reach stderr.
    if not (library_log := logging.getLogger("pypdf")).handlers:
        library_log.addHandler(logging.NullHandler())
    try:
        with PdfReader(path) as reader:
            if reader.is_encrypted and not reader.decrypt(""):
                raise InputError(f"{path}: it has a password. Save a copy without one.")
            if len(reader.pages) > PDF_PAGES:
                raise InputError(f"{path}: it is over the limit of {PDF_PAGES:,} pages. Divide it.")
            pages, size = [], 0
            for page in reader.pages:
                pages.append(page.extract_text().strip())
                size += len(pages[-1])
                refuse_over(DOCUMENT_CHARACTERS, size, f"{path}: its text")
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail anywhere in the parser
        raise InputError(f"{path}: it is not a PDF, or is damaged ({error}).") from error
    pages = _without_furniture(pages)
    blank = [str(number) for number, page in enumerate(pages, 1) if not page]
    if len(blank) == len(pages):
        raise InputError(
            f"{path}: it has no text layer, so it is probably scanned. Run OCR on it first, "
            "for example with ocrmypdf."
        )
    if blank:
        _log.warning("%s: no text on page %s (blank or scanned).", path, ", ".join(blank))
    marked = ((page, Mark(0, page=number)) for number, page in enumerate(pages, 1))
    return _assembled(marked, "\n", path)  # one line break, since sentences run over pages


def _paragraphs(document: Any) -> Iterator[tuple[str, Mark]]:
    styles = {style.style_id: style.name or "" for style in document.styles}
    section = None
    outermost = ".//w:p[not(ancestor::w:tr or ancestor::w:p)] | .//w:tr[not(ancestor::w:tr)]"
    for element in document.element.body.xpath(outermost):
        if element.tag.endswith("}tr"):
            cells = element.xpath(".//w:p[not(ancestor::w:p)]")
            yield " | ".join(filter(None, map(_words, cells))), Mark(0, section=section)
            continue
        text = _words(element)
        if text and styles.get(element.style, "").lower().startswith(("heading", "title")):
            section = text
        yield text, Mark(0, section=section)


def _words(paragraph: Any) -> str:
    """python-docx's own `text` leaves out tracked insertions and content controls."""
    runs = paragraph.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:r)]")
    return "".join(run.text for run in runs).strip()


def _without_furniture(pages: list[str]) -> list[str]:
    """Running headers, footers and page numbers would break the sentences that cross a page."""
    lines = [page.splitlines() for page in pages]
    for edge in (0, -1, 0, -1):
        shapes = [
            re.sub(r"\d+", "0", page[edge].strip()) if len(page) > 1 else "" for page in lines
        ]
        counts = Counter(shapes)
        for page, shape in zip(lines, shapes, strict=True):
            repeated = counts[shape] >= max(3, len(pages) / 2) and not shape.endswith(".")
            repeated = repeated and not (edge == 0 and page is lines[0])  # there, it is the title
            if shape and (repeated or re.fullmatch(r"(?i)(page |- )?0( of 0| ?/ ?0| -)?", shape)):
                del page[edge]
    return ["\n".join(page).strip() for page in lines]


def _assembled(pieces: Iterable[tuple[str, Mark]], gap: str, path: Path) -> Marked:
    texts, marks, length = [], [], 0
    for text, mark in pieces:
        if text:
            texts.append(text)
            marks.append(replace(mark, start=length))
            length += len(text) + len(gap)
            refuse_over(DOCUMENT_CHARACTERS, length, f"{path}: its text")
    return gap.join(texts), tuple(marks)
