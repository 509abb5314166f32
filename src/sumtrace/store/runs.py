"""A saved run: the result in run.json, and an audit's traced documents in documents.sqlite."""

import json
import logging
import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from filelock import FileLock, Timeout
from pydantic import ValidationError

from sumtrace.errors import InputError
from sumtrace.store.atomic import replacing, write_text
from sumtrace.store.migrations import Upgrade, exports_of_format_1, from_format_1
from sumtrace.store.private_paths import path_hider
from sumtrace.store.written import remove_written
from sumtrace.types.base import SAVING, Result, Signature
from sumtrace.types.traced import TracedDocument

FORMAT = 2
RESULT, DOCUMENTS, REPORT = "run.json", "documents.sqlite", "report.html"
LOCK = ".lock"
_UNFINISHED = ".unfinished"  # stands in the folder from just before run.json until the command ends
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    result: Result
    folder: Path
    traced: int  # how many documents were saved with it
    upgrade: Upgrade | None = None  # of each document, in a run of an earlier format

    @property
    def seed(self) -> int:
        signature = dict(self.result).get("signature")
        return signature.seed if isinstance(signature, Signature) else 0

    def shifts(self) -> list[float]:
        """Return for each traced document the largest shift of any system, without its sign."""
        return [shift for (shift,) in self._query("SELECT shift FROM documents ORDER BY number")]

    def documents(self, numbers: Iterable[int] | None = None) -> Iterator[TracedDocument]:
        """Yield all traced documents, or those at `numbers`, one at a time."""
        wanted = json.dumps(list(range(self.traced) if numbers is None else numbers))
        query = "SELECT record FROM json_each(?) JOIN documents ON number = value ORDER BY key"
        for (record,) in self._query(query, wanted):
            try:
                document = TracedDocument.model_validate_json(record)
                yield self.upgrade(document) if self.upgrade else document
            except (ValidationError, IndexError) as error:
                raise _damaged(self.folder / DOCUMENTS, "a record cannot be read") from error

    def has_text(self) -> bool:
        return any(each.text for document in self.documents() for each in document.source)

    def _query(self, query: str, *values: str) -> Iterator[sqlite3.Row]:
        if not self.traced:
            return
        path = self.folder / DOCUMENTS
        try:
            with closing(sqlite3.connect(read_only_uri(path.resolve()), uri=True)) as db:
                if db.execute("SELECT count(*) FROM documents").fetchone() != (self.traced,):
                    raise _damaged(path, f"it does not belong with {RESULT}")
                yield from db.execute(query, values)
        except sqlite3.Error as error:
            if (
                error.sqlite_errorname.startswith(("SQLITE_CANTOPEN", "SQLITE_BUSY"))
                and path.exists()
            ):
                raise InputError(
                    f"{path}: cannot open it ({error}). Check its permissions."
                ) from error
            raise _damaged(path, str(error) if path.exists() else "it is missing") from error


def read_only_uri(path: PurePath) -> str:
    """Return SQLite's name for `path`. It takes no host, so a Windows share's goes in the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri()) + "?mode=ro"


def read_run(run: str | os.PathLike[str], kinds: Iterable[type[Result]]) -> Run:
    """Open the folder that --out named, or its run.json, as one of `kinds`."""
    named = {kind.__name__.lower(): kind for kind in kinds}
    path = Path(run).expanduser()
    path = path / RESULT if path.is_dir() else path
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] > FORMAT:
            raise InputError(
                f"{path}: this run has format {saved['format']}, and this sumtrace reads up to "
                f"{FORMAT}. Upgrade sumtrace."
            )
        opened = Run(Result(), path.parent, int(saved["traced"]))
        kind, fields = saved["kind"], saved["result"]
        upgrade = from_format_1(kind, fields, opened.has_text) if saved["format"] == 1 else None
        return replace(opened, result=named[kind].model_validate(fields), upgrade=upgrade)
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"{path}: cannot read it ({error.strerror}).") from error
    except OSError as error:
        raise InputError(
            f"{path}: there is no saved run here ({error.strerror}). Make one with --out."
        ) from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise _damaged(path, "it is not a run as --out saves it") from error


def _damaged(path: Path, cause: str) -> InputError:
    return InputError(f"{path}: this saved run is damaged ({cause}). Run it again with --out.")


class RunWriter:
    """Takes documents as they come. Nothing in the folder changes until `finish`."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder, self._stack = folder, stack
        self._db: sqlite3.Connection | None = None
        self._count = 0

    def add(self, documents: Iterable[TracedDocument]) -> None:
        with self._writing():
            if self._db is None:
                scratch = self._stack.enter_context(replacing(self.folder / DOCUMENTS))
                self._db = self._stack.enter_context(closing(sqlite3.connect(scratch)))
                self._db.execute("PRAGMA journal_mode = OFF")  # a failed scratch file is discarded
                self._db.execute(
                    "CREATE TABLE documents (number INTEGER PRIMARY KEY, shift REAL, record TEXT)"
                )
            for document in documents:
                shift = max((abs(s.shift or 0) for s in document.summaries.values()), default=0)
                row = self._count, shift, document.model_dump_json(exclude_defaults=True)
                self._db.execute("INSERT INTO documents VALUES (?, ?, ?)", row)
                self._count += 1
            self._db.commit()

    def revise(self, number: int, document: TracedDocument) -> None:
        """Replace the record of a document that was added, once more is known of it."""
        with self._writing():
            assert self._db
            record = document.model_dump_json(exclude_defaults=True)
            self._db.execute("UPDATE documents SET record = ? WHERE number = ?", (record, number))
            self._db.commit()

    def finish(self, result: Result, keep_text: bool = True) -> Run:
        """Replace all that an earlier run wrote here, and return the run as it is saved."""
        fields = result.model_dump(mode="json", context=SAVING)
        if not keep_text:
            hidden = path_hider(fields)
            fields = json.loads(hidden(json.dumps(fields, ensure_ascii=False)))
            result = type(result).model_validate(fields)
            self._rewrite(hidden)
        saved = {"format": FORMAT, "kind": type(result).__name__.lower(), "traced": self._count}
        with replacing(self.folder / RESULT) as scratch:
            write_text(scratch, json.dumps(saved | {"result": fields}))
            (self.folder / _UNFINISHED).touch()
            remove_written(self.folder, exports_of_format_1(self.folder) if self._is_old() else ())
            # A kill from here on leaves no run, rather than parts of two.
            for name in (RESULT, DOCUMENTS, REPORT):
                (self.folder / name).unlink(missing_ok=True)
            self._stack.close()
        return Run(result, self.folder, self._count)

    def _rewrite(self, change: Callable[[str], str]) -> None:
        if self._db:
            with self._writing():
                self._db.create_function("changed", 1, change)
                self._db.execute("PRAGMA secure_delete = ON")  # or free pages would keep the old
                self._db.execute(
                    "UPDATE documents SET record = changed(record) WHERE record != changed(record)"
                )
                self._db.commit()

    def _is_old(self) -> bool:
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            return bool(json.loads((self.folder / RESULT).read_bytes())["format"] == 1)
        return False

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise InputError(f"{self.folder / DOCUMENTS}: cannot write it ({error}).") from error


@contextmanager
def writing_run(folder: Path, overwrite: bool) -> Iterator[RunWriter]:
    """Claim the folder at once, so that no work is done for a run that cannot be saved.

    Write the report inside the block. A run that was stopped before then may be replaced unasked.
    """
    with ExitStack() as claim, ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            claim.enter_context(FileLock(folder / LOCK, timeout=0))
            for name in (RESULT, DOCUMENTS, REPORT):
                for left_by_a_kill in folder.glob(f".{'[0-9a-f]' * 8}*.{name}"):
                    left_by_a_kill.unlink()
        except Timeout as error:
            raise InputError(f"{folder}: another run is saving here. Change --out.") from error
        except OSError as error:
            raise InputError(f"{folder}: cannot save a run here ({error.strerror}).") from error
        unfinished = (folder / _UNFINISHED).exists()
        kept = (REPORT,) if unfinished else (RESULT, REPORT)
        if not overwrite and any((folder / name).exists() for name in kept):
            raise InputError(
                f"{folder}: it already holds a run or a report. Choose another folder, or pass "
                "--overwrite."
            )
        if unfinished and not overwrite:
            log.info("%s: replacing a run that was stopped before it had its report.", folder)
        yield RunWriter(folder, stack)
        (folder / _UNFINISHED).unlink(missing_ok=True)
