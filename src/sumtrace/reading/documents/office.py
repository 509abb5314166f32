"""Word files into text, with a mark for each section."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sumtrace.errors import InputError
from sumtrace.reading.decoding import refuse_large_zip
from sumtrace.reading.documents.marks import Marked, assembled
from sumtrace.types.text import Mark

DOCX_XML_BYTES = 100_000_000  # unpacked


def docx_text(path: Path) -> Marked:
    """Read paragraphs and table rows in order, as they stand with tracked changes accepted."""
    import docx

    try:
        refuse_large_zip(path, DOCX_XML_BYTES)
        return assembled(_paragraphs(docx.Document(str(path))), "\n\n", path)
    except InputError:
        raise
    except Exception as error:  # the zip, XML and Word layers each have errors of their own
        raise InputError(
            f"{path}: it is not a Word file, or is damaged or has a password ({error}). "
            "Save it again as .docx."
        ) from error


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
    """Return a paragraph's text. python-docx's own lacks insertions and content controls."""
    runs = paragraph.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:r)]")
    return "".join(run.text for run in runs).strip()
