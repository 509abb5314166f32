import errno
import os
import sqlite3
from contextlib import closing

import pytest

from sumtrace import InputError
from sumtrace.store.cache import Cache, digest


def test_keys_never_change_between_releases():
    assert digest("a", [1, None], {"b": 2}).hex() == "d92ad4878f6b6acfe2418307f644e7d4"


def test_a_format_1_cache_opens(own_cache):
    with closing(sqlite3.connect(own_cache / "part.sqlite")) as db:
        db.executescript(
            "CREATE TABLE entries (key BLOB PRIMARY KEY, value BLOB); PRAGMA user_version = 1;"
            "INSERT INTO entries VALUES (x'01', x'02')"
        )
    assert Cache("part").get([b"\x01", b"other"]) == {b"\x01": b"\x02"}


def test_a_damaged_cache_is_rebuilt_and_a_newer_one_is_refused(caplog):
    cache = Cache("part")
    cache.path.write_bytes(b"not a database" * 100)
    cache.put({b"k": b"v"})
    assert cache.get([b"k"]) == {b"k": b"v"}
    assert "rebuilt" in caplog.text
    with closing(sqlite3.connect(cache.path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="Upgrade"):
        cache.get([b"k"])


@pytest.mark.parametrize(
    ("cause", "remedy"), [(errno.EROFS, "read-only"), (errno.ENOSPC, "Free some space")]
)
def test_a_folder_that_cannot_be_written_names_its_cause(monkeypatch, cause, remedy):
    def refuse(*_):
        raise OSError(cause, os.strerror(cause))

    monkeypatch.setattr("sumtrace.store.cache.FileLock", refuse)
    with pytest.raises(InputError, match=remedy):
        Cache("part").put({b"k": b"v"})


def test_a_read_only_database_is_not_a_full_disk(monkeypatch):
    Cache("part").put({b"k": b"v"})
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda p: connect(f"{p.as_uri()}?mode=ro", uri=True))
    with pytest.raises(InputError, match="It is read-only"):
        Cache("part").put({b"new": b"v"})


def test_a_file_in_the_caches_place_is_named(own_cache, monkeypatch):
    (own_cache / "file").touch()
    monkeypatch.setenv("SUMTRACE_CACHE", str(own_cache / "file"))
    with pytest.raises(InputError, match="A file stands"):
        Cache("part").get([b"k"])


def test_the_verb_clears_one_part_and_leaves_other_files(cli_json, own_cache):
    for name in ("attribution", "replies"):
        Cache(name).put({b"k": b"v"})
    (own_cache / "mine.sqlite").write_text("not sumtrace's")
    assert cli_json("cache")["bytes"].keys() == {"attribution", "replies", "models"}
    cli_json("cache", "attribution", "--clear")
    assert cli_json("cache", "attribution", "mine", "--clear")["bytes"] == {}
    assert (own_cache / "mine.sqlite").exists()
    assert (Cache("attribution").count(), Cache("replies").count()) == (0, 1)
