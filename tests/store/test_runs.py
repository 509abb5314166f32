import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from sumtrace import InputError
from sumtrace.store.runs import read_only_uri, writing_run
from sumtrace.verbs.saved import load_run

STORED = Path(__file__).parents[1] / "stored" / "runs-1"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("run.json", '{"format": 99}', "Upgrade sumtrace"),
        ("run.json", '{"format": 1, "kind": "audit", "res', "damaged"),
        ("run.json", '{"format": 1, "kind": "audit", "result": {}}', "damaged"),
        ("run.json", "[]", "damaged"),
        ("run.json", None, "no saved run"),
        ("documents.sqlite", "not a database" * 100, "damaged"),
        ("documents.sqlite", None, "damaged"),
    ],
)
def test_a_newer_or_damaged_run_says_so(tmp_path, name, content, message):
    folder = shutil.copytree(STORED / "audit", tmp_path / "run")
    (folder / name).unlink()
    if content:
        (folder / name).write_text(content)
    with pytest.raises(InputError, match=message):
        list(load_run(folder).documents())


def test_two_runs_cannot_save_to_one_folder(tmp_path):
    second = writing_run(tmp_path, overwrite=True)
    with writing_run(tmp_path, overwrite=True), pytest.raises(InputError, match="another run"):
        second.__enter__()


def test_a_run_that_was_stopped_before_its_report_is_finished_unasked(tmp_path):
    result = load_run(STORED / "quality").result
    with pytest.raises(KeyboardInterrupt), writing_run(tmp_path, overwrite=False) as writer:
        writer.finish(result)
        raise KeyboardInterrupt
    assert load_run(tmp_path).result == result
    with writing_run(tmp_path, overwrite=False) as writer:
        writer.finish(result)
    with pytest.raises(InputError, match="already holds"):
        writing_run(tmp_path, overwrite=False).__enter__()


def test_a_run_on_a_windows_share_has_a_name_that_sqlite_takes():
    assert read_only_uri(PureWindowsPath("//nas/runs/a b")) == "file:////nas/runs/a%20b?mode=ro"
    assert read_only_uri(PureWindowsPath("C:/runs/a")) == "file:///C:/runs/a?mode=ro"
    share = PureWindowsPath(f"/{(STORED / 'audit' / 'documents.sqlite').resolve()}")
    with closing(sqlite3.connect(read_only_uri(share), uri=True)) as db:
        assert db.execute("SELECT count(*) FROM documents").fetchone() == (2,)
