"""Word files into text, with a mark for each section.

The XML is read as a stream, because its tree takes twenty times its size in memory.
"""

import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from xml.parsers import expat

from sumtrace.errors import InputError
from sumtrace.reading.decoding import refuse_large_zip
from sumtrace.reading.documents.marks import Marked, assembled
from sumtrace.types.text import Mark

DOCX_XML_BYTES = 100_000_000  # unpacked

_DEEPEST = 1_000  # elements inside one another
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_Event = tuple[str, str, dict[str, str]]  # "start" or "end" with a tag, or "text" with the text


def docx_text(path: Path) -> Marked:
    """Read paragraphs and table rows in order, as they stand with tracked changes accepted."""
    try:
        refuse_large_zip(path, DOCX_XML_BYTES)
        with zipfile.ZipFile(path) as archive:
            links = (fields for _, _, fields in _events(archive, "_rels/.rels"))
            main = next(link for link in links if link.get("Type", "").endswith("/officeDocument"))
            body = PurePosixPath(main["Target"].lstrip("/"))
            headings = _heading_styles(archive, str(body.with_name("styles.xml")))
            return assembled(_paragraphs(_events(archive, str(body)), headings), "\n\n", path)
    except InputError:
        raise
    except Exception as error:  # the zip and XML layers each have errors of their own
        raise InputError(
            f"{path}: it is not a Word file, or is damaged or has a password ({error}). "
            "Save it again as .docx."
        ) from error


def _events(archive: zipfile.ZipFile, member: str) -> Iterator[_Event]:
    """Yield a part's XML, with Word's own names bare of their namespace."""
    found: list[_Event] = []
    depth = 0

    def bare(name: str) -> str:
        return name.rpartition(" ")[2] if "wordprocessingml" in name else name

    def start(tag: str, fields: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > _DEEPEST:
            raise ValueError(f"its XML is nested over {_DEEPEST:,} levels")
        found.append(("start", bare(tag), {bare(name): value for name, value in fields.items()}))

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        found.append(("end", bare(tag), {}))

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: found.append(("text", text, {}))
    parser.buffer_text = True
    with archive.open(member) as stream:
        while chunk := stream.read(1 << 16):
            parser.Parse(chunk)
            yield from found
            found.clear()
    parser.Parse(b"", True)
    yield from found


def _heading_styles(archive: zipfile.ZipFile, member: str) -> set[str]:
    """Return the ids of the styles of headings. Ids are translated, but names are not."""
    headings, style = set(), ""
    for _, tag, fields in _events(archive, member) if member in archive.namelist() else ():
        style = fields.get("styleId", style)
        if tag == "name" and fields.get("val", "").lower().startswith(("heading", "title")):
            headings.add(style)
    return headings


def _paragraphs(events: Iterator[_Event], headings: set[str]) -> Iterator[tuple[str, Mark]]:
    inside = Counter[str]()
    words: list[str] = []
    cells: list[str] = []
    section, is_heading = None, False
    for kind, name, fields in events:
        if kind != "text":
            inside[name] += 1 if kind == "start" else -1
        # A run inside another is in a text box.
        if inside["r"] == 1 and inside["p"] == 1 and not (inside["del"] or inside["moveFrom"]):
            if kind == "text" and inside["t"]:
                words.append(name)
            elif kind == "start" and name in _CHARACTERS:
                words.append(_CHARACTERS[name])
        elif kind == "start" and name == "pStyle" and inside["p"] == 1 and not inside["pPrChange"]:
            is_heading = fields.get("val") in headings
        elif kind == "end" and name in ("p", "tr") and not inside["p"]:
            if text := "".join(words).strip():
                cells.append(text)
            if cells and not inside["tr"]:
                section = text if is_heading and name == "p" else section
                yield " | ".join(cells), Mark(0, section=section)
                cells = []
            words, is_heading = [], False
