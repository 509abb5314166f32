"""A folder of files as a corpus."""

import logging
from collections.abc import Iterator
from pathlib import Path

from sumtrace.errors import InputError
from sumtrace.reading.decoding import format_of, readable
from sumtrace.reading.documents.sources import SOURCE_FORMATS, marked_text, read_text
from sumtrace.reading.notes import Notes
from sumtrace.reading.tables.cells import as_label
from sumtrace.types.reading import Reading
from sumtrace.types.text import REFERENCE, Document

_log = logging.getLogger(__name__)


def folder_documents(
    folder: Path, reading: Reading, notes: Notes
) -> Iterator[tuple[str, Document]]:
    """Yield each file as a document, whose id is its name without the ending.

    Beside a subfolder `documents`, `references` holds the references and `summaries/NAME` a
    system's summaries, in files with the same ids.
    """
    with readable(folder):
        inside = {path.name.lower(): path for path in folder.iterdir() if path.is_dir()}
    beside: dict[str, dict[str, Path]] = {}
    if "documents" in inside:
        folder = inside["documents"]
        if "references" in inside:
            beside[REFERENCE] = _files(inside["references"])
        if "summaries" in inside:
            for key, path in _files(inside["summaries"]).items():
                system, nested, name = key.partition("/")
                beside.setdefault(system if nested else "summary", {})[name or key] = path
    sources = _files(folder)
    if not sources:
        raise InputError(f"{folder}: it holds no file that ends in {', '.join(SOURCE_FORMATS)}.")
    for files in beside.values():
        if strays := files.keys() - sources.keys():
            raise InputError(
                f"{files[min(strays)]}: {folder} has no document of this name. Rename or remove it."
            )
    _log.info("Reading each of the %d files in %s as a source.", len(sources), folder)
    for key, path in sources.items():
        text, marks = marked_text(path, reading.encoding, notes, reading.turns)
        texts = {
            name: read_text(files[key], reading.encoding)
            for name, files in beside.items()
            if key in files
        }
        reference = texts.pop(REFERENCE, None)
        yield str(path), Document(key, (text,), reference, texts, marks=marks)


def _files(folder: Path) -> dict[str, Path]:
    """Return the files by id. Hidden files and Word's lock files are nobody's documents."""
    found: dict[str, Path] = {}
    others = []
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        if not path.is_file() or any(part.startswith((".", "~$")) for part in relative.parts):
            continue
        if format_of(path) not in SOURCE_FORMATS:
            others.append(path)
            continue
        name = relative.as_posix()
        key = as_label(name[: name.lower().rindex(format_of(path))]) or name
        if key in found:
            raise InputError(
                f"{path}: duplicate id {key!r}, also used by {found[key]}. Rename one."
            )
        found[key] = path
    if others and found:
        _log.warning("Left out %d files of other formats, such as %s.", len(others), others[0])
    return found
