"""Finished work, kept on disk under a digest of everything that decided it."""

import errno
import hashlib
import json
import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from platformdirs import user_cache_path

from sumtrace.errors import InputError

FORMAT = 1
_DAMAGED = ("SQLITE_NOTADB", "SQLITE_CORRUPT")
_REMEDIES = {
    ("ENOSPC", "EDQUOT", "EFBIG", "SQLITE_FULL"): "Free some space",
    (
        "EROFS",
        "EACCES",
        "EPERM",
        "SQLITE_READONLY",
        "SQLITE_PERM",
    ): "It is read-only: allow writing",
    ("ENOTDIR", "EEXIST"): "A file stands where its folder should be: move that",
    ("SQLITE_CANTOPEN",): "Check that it is a file that you may read and write",
    ("SQLITE_BUSY", "SQLITE_LOCKED"): "Close the program that has it open",
}
_T = TypeVar("_T")
log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return Path(os.environ.get("SUMTRACE_CACHE") or user_cache_path("sumtrace"))


def digest(*parts: object) -> bytes:
    """Return a key for values that JSON can hold."""
    return hashlib.blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=16).digest()


class Cache:
    """Bytes by key, in one SQLite file that threads and processes can share.

    Each `put` is a transaction, so a kill loses only what was not yet put.
    """

    def __init__(self, name: str, *, enabled: bool = True) -> None:
        self.name = name
        self.path = cache_folder() / f"{name}.sqlite"
        self.enabled = enabled
        self._lock = threading.Lock()

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """Return the entries that exist among `keys`."""
        if not self.enabled:
            return {}
        wanted = list(keys)
        query = "SELECT key, value FROM entries WHERE key = ?"
        return self._run(lambda db: dict(row for k in wanted for row in db.execute(query, (k,))))

    def put(self, entries: Mapping[bytes, bytes]) -> None:
        if self.enabled and entries:
            query = "INSERT OR REPLACE INTO entries VALUES (?, ?)"
            self._run(lambda db: db.executemany(query, entries.items()))

    def count(self) -> int:
        return int(self._run(lambda db: db.execute("SELECT count(*) FROM entries").fetchone()[0]))

    def clear(self) -> None:
        try:
            with FileLock(self.path.with_suffix(".lock")):
                for ending in (".sqlite", ".sqlite-journal"):
                    self.path.with_suffix(ending).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"{self.path}: cannot clear it ({error.strerror}).") from error

    @classmethod
    def every(cls) -> list["Cache"]:
        """List the cache's parts. A database with no lock file beside it is someone else's."""
        paths = sorted(cache_folder().glob("*.sqlite"))
        return [cls(path.stem) for path in paths if path.with_suffix(".lock").exists()]

    def _run(self, work: Callable[[sqlite3.Connection], _T]) -> _T:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # The file lock keeps one run from deleting a damaged file that another just rebuilt.
            with self._lock, FileLock(self.path.with_suffix(".lock")):
                try:
                    return self._transact(work)
                except sqlite3.DatabaseError as error:
                    if not error.sqlite_errorname.startswith(_DAMAGED):
                        raise
                    log.warning("The cache %s was damaged, so it is being rebuilt.", self.path)
                    self.path.unlink()
                    return self._transact(work)
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"{self.path}: cannot use the cache ({error}). What it holds is kept. "
                f"{_remedy(error)}, set SUMTRACE_CACHE to another folder, or pass --no-cache."
            ) from error

    def _transact(self, work: Callable[[sqlite3.Connection], _T]) -> _T:
        with closing(sqlite3.connect(self.path)) as db, db:
            (found,) = db.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise InputError(
                    f"{self.path}: this cache has format {found}, and this sumtrace reads up to "
                    f"{FORMAT}. Upgrade sumtrace, or run `sumtrace cache --clear`."
                )
            if not found:
                db.execute("CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)")
                db.execute(f"PRAGMA user_version = {FORMAT}")
            return work(db)


def _remedy(error: OSError | sqlite3.Error) -> str:
    if isinstance(error, OSError):
        cause = errno.errorcode.get(error.errno or 0, "")
    else:
        cause = getattr(error, "sqlite_errorname", "")
    remedies = (remedy for causes, remedy in _REMEDIES.items() if cause.startswith(causes))
    return next(remedies, "Check its disk")
