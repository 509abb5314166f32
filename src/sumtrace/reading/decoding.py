"""Bytes on disk into text, with a message for each way that can fail."""

import gzip
import json
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO, TypeVar

from sumtrace.errors import InputError

LINE_CHARACTERS = 64_000_000  # holds the longest document with every character escaped
BLANK_LINES = 2_000_000  # in a row; a spreadsheet can export about a million
ZIP_BYTES = 1_000_000_000  # a Word or Excel file unpacked, with its pictures

_PEEK_CHARACTERS = 4_000_000

T = TypeVar("T")


def format_of(path: Path) -> str:
    """Return the file name's ending, in lower case without `.gz` or Bedrock's `.out`."""
    name = path.name.lower().removesuffix(".gz")
    return Path(name.removesuffix(".out") if name.endswith(".jsonl.out") else name).suffix


@contextmanager
def readable(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{path}: there is no such file. Check the path.") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{path}: it is not gzip, or is damaged or cut short ({error})."
        ) from error
    except OSError as error:
        raise InputError(f"{path}: cannot read it ({error.strerror or error}).") from error


@contextmanager
def opened(path: Path, encoding: str) -> Iterator[TextIO]:
    """Open a text file. Line ends are left alone, so that offsets count what is in the file."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(
            f"--encoding {encoding}: there is no such encoding. Try cp1252 or utf-16."
        ) from error
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with readable(path), opener(path, "rt", encoding=encoding, newline="") as stream:
            yield stream
    except UnicodeError as error:
        raise _not_text(path, encoding) from error


def read_up_to(limit: int, path: Path, encoding: str) -> str:
    """Return the file's text. It is longer than `limit` only if the file is."""
    with opened(path, encoding) as stream:
        return _checked(stream.read(limit + 1), path, encoding)


def lines(path: Path, encoding: str) -> Generator[str, None, None]:
    with opened(path, encoding) as stream:
        number = blank = 0
        while line := stream.readline(LINE_CHARACTERS + 1):
            number += 1
            blank = blank + 1 if line.isspace() else 0
            if len(line) > LINE_CHARACTERS:
                raise InputError(
                    f"{path}, line {number}: it is over the limit of {LINE_CHARACTERS:,} "
                    "characters. Put each document on its own line."
                )
            if blank > BLANK_LINES:
                raise InputError(
                    f"{path}, line {number}: over the limit of {BLANK_LINES:,} blank lines in a "
                    "row. Remove them."
                )
            yield _checked(line, path, encoding).removeprefix("\ufeff")


def refuse_large_zip(path: Path, xml_limit: int) -> None:
    """Raise InputError if a Word or Excel file would unpack to too many bytes."""
    with zipfile.ZipFile(path) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
    xml = sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels")))
    if xml > xml_limit or sum(sizes.values()) > ZIP_BYTES:
        raise InputError(
            f"{path}: it unpacks to over the limit of {xml_limit:,} bytes of text, or "
            f"{ZIP_BYTES:,} in all. Divide it into smaller files."
        )


def peek(stream: Iterator[T], count: int, size: Callable[[T], int]) -> list[T]:
    """Take the next `count` items, or fewer where they are too long to hold at once."""
    head, total = [], 0
    for item in stream:
        head.append(item)
        total += size(item)
        if len(head) == count or total > _PEEK_CHARACTERS:
            break
    return head


def parse_json(text: str, path: Path, line: int = 1) -> Any:
    """Parse `text`, which starts on `line` of `path`."""
    try:
        return json.loads(text.removeprefix("\ufeff").rstrip(), strict=False)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {line + error.lineno - 1}: it is not valid JSON "
            f"({error.msg.removesuffix(' at')} at column {error.colno}). Mend or remove it."
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError(
            f"{path}, line {line}: its JSON is nested too deeply, or holds a number with "
            "thousands of digits. Remove that value."
        ) from error


def _checked(text: str, path: Path, encoding: str) -> str:
    # UTF-16 with no byte-order mark is valid UTF-8, with a zero beside every letter.
    if "\0" in text and 4 * text.count("\0") > len(text):
        raise _not_text(path, encoding)
    return text


def _not_text(path: Path, encoding: str) -> InputError:
    name = "UTF-8" if encoding.lower().startswith(("utf-8", "utf8")) else encoding
    return InputError(
        f"{path}: it is not {name} text. Save it as UTF-8, or name its encoding, such as "
        "--encoding cp1252 or --encoding utf-16."
    )
