"""A temporary database, in which rows wait so that memory does not grow with a file."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from sumtrace.errors import InputError
from sumtrace.types.text import Document, Mark


@contextmanager
def spool(*statements: str) -> Iterator[sqlite3.Connection]:
    """Open a database that is deleted when it closes, with the tables that `statements` create."""
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as database:
            for statement in statements:
                database.execute(statement)
            yield database
    except sqlite3.Error as error:
        raise InputError(
            f"Cannot hold the corpus's rows in a temporary file ({error}). Free some disk "
            "space, or set TMPDIR to another folder."
        ) from error


def stored(where: str, document: Document) -> str:
    """Return a row's place and document as JSON, for `restored`."""
    fields = {name: getattr(document, name) for name in Document.__slots__}
    marks = [[getattr(mark, name) for name in Mark.__slots__] for mark in document.marks]
    return json.dumps([where, fields | {"marks": marks}])


def restored(row: str) -> tuple[str, Document]:
    where, fields = frozen(json.loads(row))
    return where, Document(**fields | {"marks": tuple(Mark(*mark) for mark in fields["marks"])})


def frozen(value: Any) -> Any:
    """Return parsed JSON with tuples for its lists."""
    if isinstance(value, dict):
        return {key: frozen(item) for key, item in value.items()}
    return tuple(map(frozen, value)) if isinstance(value, list) else value
