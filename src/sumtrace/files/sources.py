"""One file as one document."""

import os
from pathlib import Path

from sumtrace.errors import InputError
from sumtrace.files.decoding import format_of, parse_json, read_up_to, readable
from sumtrace.files.office import docx_text, pdf_text
from sumtrace.files.transcripts import Marked, captions, spoken_turns
from sumtrace.sentences.limits import DOCUMENT_CHARACTERS, refuse_over
from sumtrace.types.reading import UTF8
from sumtrace.types.text import Document

SOURCE_FORMATS = (".txt", ".md", ".markdown", ".text", ".docx", ".pdf", ".vtt", ".srt", ".json")

_UNREAD_FORMATS = (".doc", ".odt", ".rtf", ".pages", ".pptx", ".xls", ".xlsx", ".epub")


def read_source(path: str | os.PathLike[str], encoding: str = UTF8) -> Document:
    """Text, Markdown, DOCX, PDF, VTT, SRT or a JSON transcript. The id is the file's name."""
    path = Path(path).expanduser()
    text, marks = marked_text(path, encoding)
    if not text.strip():
        raise InputError(f"{path}: it is empty: there is no text to read.")
    return Document(path.name, (text,), marks=marks)


def read_text(path: str | os.PathLike[str], encoding: str = UTF8) -> str:
    """The text of a file in any format that a source may have. It may be empty."""
    return marked_text(Path(path).expanduser(), encoding)[0]


def marked_text(path: Path, encoding: str) -> Marked:
    kind = format_of(path)
    if kind in _UNREAD_FORMATS:
        raise InputError(f"{path}: {kind} files cannot be read. Save it as .docx, .pdf or .txt.")
    try:
        if kind in (".docx", ".pdf"):
            with readable(path):
                path.open("rb").close()
            return docx_text(path) if kind == ".docx" else pdf_text(path)
        text = read_up_to(DOCUMENT_CHARACTERS, path, encoding)
        refuse_over(DOCUMENT_CHARACTERS, len(text), f"{path}: its text")
        if text.strip() and kind in (".vtt", ".srt"):
            return captions(text, path)
    except ImportError as error:
        raise InputError(
            f"{path}: reading {kind} files needs the `office` extra. "
            "In a clone of sumtrace, run: pip install '.[office]'"
        ) from error
    if text.strip() and kind == ".json":
        return spoken_turns(parse_json(text, path), str(path))
    return text, ()
