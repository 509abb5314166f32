"""Real processes, stopped or starved in the ways that real runs are."""

import json
import resource
import signal
import subprocess
import sys
import time

import pytest

from sumtrace.store.cache import Cache
from sumtrace.verbs.saved import load_run

DOCUMENTS = 1200


@pytest.fixture
def command(tmp_path):
    path = tmp_path / "rows.jsonl"
    with path.open("w") as file:
        for n in range(DOCUMENTS):
            source = [f"Crate {n} holds part {i} of the order." for i in range(8)]
            row = {"document_sentences": source, "reference": source[n % 8], "mine": source[n % 3]}
            file.write(json.dumps(row) + "\n")
    flags = ["--summary-column", "mine", "--method", "bigram", "--json"]
    return [sys.executable, "-m", "sumtrace", "audit", str(path), *flags]


def start(command, **options):
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def default_interrupt():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background shell's jobs ignore it


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_keeps_its_work_and_resumes(command, stop, tmp_path, cli_json):
    out = tmp_path / "run"
    process = start([*command, "--out", out], preexec_fn=default_interrupt)
    while not Cache("attribution").count():
        assert process.poll() is None
        time.sleep(0.005)
    process.send_signal(stop)
    _, errors = process.communicate()
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    assert b"Traceback" not in errors
    assert Cache("attribution").count()
    resumed = cli_json(*command[3:-1], "--out", out)
    assert resumed == cli_json(*command[3:-1], "--no-cache")
    assert len(list(load_run(out).documents())) == DOCUMENTS
    assert not list(out.glob(".*.sqlite"))


def test_an_interrupt_during_the_report_is_finished_by_the_same_command(command, tmp_path, cli):
    out = tmp_path / "run"
    same = [*command, "--limit", "40", "--out", out]
    process = start(same, preexec_fn=default_interrupt)
    while not (out / "run.json").exists():
        assert process.poll() is None
        time.sleep(0.002)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert (process.returncode, (out / "report.html").exists()) == (130, False)
    assert cli(*same[3:]).exit_code == 0
    assert (out / "report.html").exists()
    assert "already holds a run" in cli(*same[3:]).stderr


def test_two_runs_share_one_cache(command):
    first, second = (process.communicate()[0] for process in [start(command), start(command)])
    assert json.loads(first)["documents"] == DOCUMENTS
    assert first == second


@pytest.mark.parametrize("flags", [[], ["--no-cache"]])
def test_a_full_disk_gives_a_message_and_keeps_the_earlier_run(command, flags, tmp_path, cli_json):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    out = tmp_path / "run"
    cli_json(*command[3:-1], "--limit", 5, "--out", out)
    process = start([*command, *flags, "--out", out, "--overwrite"], preexec_fn=no_room)
    _, errors = process.communicate()
    assert process.returncode == 2
    assert b"Error: " in errors
    assert b"Traceback" not in errors
    assert len(list(load_run(out).documents())) == 5
    assert Cache("attribution").count() >= 5
