"""One file, or one argument of a public function, as one document."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from sumtrace.errors import InputError, missing_extra
from sumtrace.reading.decoding import format_of, parse_json, read_up_to, readable
from sumtrace.reading.documents.captions import caption_text
from sumtrace.reading.documents.mail import mail_text
from sumtrace.reading.documents.marks import Marked
from sumtrace.reading.documents.office import docx_text
from sumtrace.reading.documents.pdf import pdf_text
from sumtrace.reading.documents.transcripts import spoken_turns
from sumtrace.reading.documents.web import html_text, is_page, page_text, read_html
from sumtrace.reading.logs.chats import reply_in
from sumtrace.reading.notes import Notes
from sumtrace.reading.tables.cells import refuse_deep
from sumtrace.reading.tables.records import read_json_text, read_records
from sumtrace.text.limits import DOCUMENT_CHARACTERS, refuse_over
from sumtrace.types.reading import UTF8, TurnPaths
from sumtrace.types.text import Document, Text

SOURCE_FORMATS = (
    *(".txt", ".md", ".markdown", ".text", ".docx", ".pdf", ".html", ".htm", ".xhtml", ".eml"),
    *(".vtt", ".srt", ".json"),
)

_UNREAD_FORMATS = (
    *(".doc", ".odt", ".rtf", ".pages", ".ppt", ".pptx", ".odp", ".xls", ".xlsx", ".ods", ".epub"),
    *(".msg", ".mbox", ".mht", ".mhtml", ".xml", ".ttml", ".ass", ".ssa", ".ipynb", ".zip"),
)
_SIGNATURES = {"%PDF-": "PDF", "{\\rtf": "RTF", "PK\x03\x04": "a zip archive"}

TextInput: TypeAlias = str | os.PathLike[str] | Sequence[str]
SourceInput: TypeAlias = (
    TextInput
    | Sequence[Mapping[str, Any]]
    | Sequence[tuple[str, str]]
    | Mapping[Any, Any]
    | Document
)


def source_document(source: SourceInput, encoding: str = UTF8) -> Document:
    """Read the `source` argument of a public function.

    Args:
        source: The text itself; the path of a file (a string is never a path); a list of
            sentences; a list of turns, each {"speaker", "text", "start"} or (speaker, text); a
            speech-to-text result; or {id: text}, whose sentences carry their key as `source_id`.
        encoding: The encoding of a source that is a file.
    """
    if isinstance(source, Document):
        return source
    if isinstance(source, os.PathLike):
        return read_source(source, encoding)
    given: Any = source.tolist() if hasattr(source, "tolist") else source
    is_mapping = isinstance(given, Mapping) and given.keys() != {"text", "language"}  # Whisper's
    if is_mapping and all(map(_is_text, given.values())):
        texts = tuple(text if isinstance(text, str) else tuple(text) for text in given.values())
        return Document("source", texts or ("",), source_ids=tuple(map(str, given)))
    if _is_text(given):
        return Notes().of_bibliography(Document("source", (_given_text(given, "source"),)))
    if isinstance(given, Sequence) and all(map(_is_spoken_pair, given)):
        given = [{"speaker": speaker, "text": words} for speaker, words in given]
    if isinstance(given, Sequence) and isinstance(given[0], Mapping):
        given = list(given)
    elif not isinstance(given, Mapping):
        raise InputError(
            "The source must be text, a Path, a list of sentences, a list of turns or {id: text}."
        )
    text, marks = spoken_turns(given, "The source", Notes())
    return Document("source", (text,), marks=marks)


def summary_text(summary: TextInput, encoding: str = UTF8) -> Text:
    """Read the `summary` argument of a public function: text, a path or a list of sentences."""
    if isinstance(summary, os.PathLike):
        return read_text(summary, encoding)
    given: Any = summary.tolist() if hasattr(summary, "tolist") else summary
    if not _is_text(given):
        raise InputError("The summary must be text, a list of sentences or a Path.")
    return _given_text(given, "summary")


def read_source(
    source: str | os.PathLike[str] | Mapping[str, Any] | list[Any],
    encoding: str = UTF8,
    turns: TurnPaths = TurnPaths(),
) -> Document:
    """Read a source once, for any function that takes one. Use it to give a transcript's paths.

    Args:
        source: The path of a file, or a transcript's parsed JSON.
        encoding: The file's encoding.
        turns: Where a transcript in JSON keeps its turns, if its layout is not a known one.
    """
    notes = Notes()
    if not isinstance(source, str | os.PathLike):
        text, marks = spoken_turns(source, "The source", notes, turns)
        return Document("source", (text,), marks=marks)
    path = Path(source).expanduser()
    text, marks = marked_text(path, encoding, notes, turns)
    if not text.strip():
        raise InputError(f"{path}: it is empty: there is no text to read.")
    return notes.of_bibliography(Document(path.name, (text,), marks=marks))


def read_text(path: str | os.PathLike[str], encoding: str = UTF8) -> str:
    """Read a summary, which may be empty, from a file in any format that a source may have.

    JSON is a model's reply, or the response that holds one.
    """
    path = Path(path).expanduser()
    if format_of(path) != ".json":
        return marked_text(path, encoding, Notes(), whole=True)[0]
    text = _plain_text(path, encoding)
    parsed = parse_json(text, path) if text.strip() else text
    refuse_deep(parsed, str(path))
    reply = reply_in(parsed)
    return reply if isinstance(reply, str) else text


def marked_text(
    path: Path, encoding: str, notes: Notes, turns: TurnPaths = TurnPaths(), *, whole: bool = False
) -> Marked:
    """Read a source file's text, with what its format knows of pages, times and speakers.

    `whole`: keep all of a web page, and not only its main text.
    """
    kind = format_of(path)
    if kind in _UNREAD_FORMATS:
        raise InputError(f"{path}: {kind} files cannot be read. Save it as .docx, .pdf or .txt.")
    try:
        match kind:
            case ".docx" | ".pdf":
                with readable(path):
                    path.open("rb").close()
                return docx_text(path) if kind == ".docx" else pdf_text(path)
            case ".html" | ".htm" | ".xhtml":
                html, where = read_html(path, encoding), str(path)
                return html_text(html, where) if whole else page_text(html, where, notes), ()
            case ".eml":
                return mail_text(path, notes), ()
            case ".jsonl" | ".ndjson":  # a turn on each line
                rows = [row for _, row in read_records(path, encoding)]
                return spoken_turns(rows, str(path), notes, turns)
        # A time for each word makes speech-to-text JSON far longer than its text.
        text = read_json_text(path, encoding) if kind == ".json" else _plain_text(path, encoding)
        if text.strip() and kind in (".vtt", ".srt"):
            return caption_text(text, path, notes)
    except ImportError as error:
        raise InputError(missing_extra(f"{path}: reading {kind} files", "office")) from error
    if text.strip() and kind == ".json":
        return spoken_turns(parse_json(text, path), str(path), notes, turns)
    for start, name in _SIGNATURES.items():
        if text.startswith(start):
            raise InputError(f"{path}: it is {name}, not text. Give it the ending of its format.")
    return (page_text(text, str(path), notes) if is_page(text) and not whole else text), ()


def _plain_text(path: Path, encoding: str) -> str:
    text = read_up_to(DOCUMENT_CHARACTERS, path, encoding)
    refuse_over(DOCUMENT_CHARACTERS, len(text), f"{path}: its text")
    return text


def _is_text(value: object) -> bool:
    """Return whether `value` is a string or a list of sentences."""
    return isinstance(value, Sequence) and (
        isinstance(value, str) or all(isinstance(item, str) for item in value)
    )


def _is_spoken_pair(value: object) -> bool:
    return isinstance(value, tuple | list) and len(value) == 2 and isinstance(value[1], str)


def _given_text(given: Sequence[str], name: str) -> Text:
    if not isinstance(given, str):
        return tuple(given)
    if os.path.isfile(given):  # noqa: PTH113 - Path.is_file raises on a name that is too long
        raise InputError(f"The {name} {given!r} is the name of a file. Pass Path({given!r}).")
    return given
