"""What users' scripts rely on."""

import dataclasses
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import sumtrace
from sumtrace.cli.main import main
from sumtrace.summarizers.flags import reading_flags


def test_audit_keys(cli_json, samples, tmp_path):
    result = cli_json("audit", samples / "sample.jsonl", "--out", tmp_path / "run")
    assert {"format", "signature", "documents", "skipped"} <= result.keys()
    assert {"value", "low", "high"} <= result["reference"]["position"].keys()
    system = result["systems"]["front-loader"]
    assert (system["documents"], system["verdict"]) == (32, "earlier")
    assert sum(system["thirds"]) == pytest.approx(1)
    for key in ("shift", "middle_shift"):
        assert (
            system[key]["low"] < system[key]["value"] < system[key]["high"] < 0 < system[key]["p"]
        )
    assert (tmp_path / "run" / "report.html").exists()


def test_the_table_reads_without_the_docs(cli, samples):
    shown = cli("audit", samples / "sample.jsonl", "--details", "--by", "topic", "--quality").stdout
    for words in (
        "It draws from earlier",
        "raw shift",
        "pooled tests",
        "topic",
        "rouge1",
    ):
        assert words in shown.replace("Pooled", "pooled")


@pytest.mark.parametrize("method", ["fast", "bigram"])
def test_trace_keys_and_offsets(cli_json, samples, method):
    paths = {"source": samples / "article.txt", "summary": samples / "summary.txt"}
    result = cli_json("trace", *paths.values(), "--method", method)
    for key, path in paths.items():
        assert all(path.read_text()[s["start"] : s["end"]] == s["text"] for s in result[key])
    assert 9 in result["summary"][2]["sources"]
    last = result["summary"][-1]
    assert last["supported"] is (False if method == "fast" else None)
    assert bool(last["sources"]) == (method == "bigram")


def test_terminal_codes_in_a_text_stay_text(cli, tmp_path):
    (tmp_path / "a.txt").write_text("The \x1b]0;title\x07 valve \x1b[2J leaked [red]badly[/red].")
    shown = cli("trace", tmp_path / "a.txt", tmp_path / "a.txt").stdout
    assert "\x1b" not in shown
    assert r"valve \x1b[2J leaked [red]badly[/red]" in shown


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["audit", "missing.jsonl"], 2, "missing.jsonl"),
        (["audit", "sample.jsonl", "--margin", "0"], 2, "margin"),
        (["audit", "sample.jsonl", "--out", "article.txt"], 2, "cannot save"),
        (["audit", "sample.jsonl", "--workers", "2"], 2, "--engine ray"),
        (["audit", "sample.jsonl", "--model", "."], 3, "config.json"),
        (["trace", "article.txt", "missing.txt"], 2, "missing.txt"),
        (["validate", "sample.jsonl"], 2, "line 1, field document_sentences"),
    ],
)
def test_bad_input_gets_one_message(cli, samples, monkeypatch, arguments, status, message):
    monkeypatch.chdir(samples)
    result = cli(*arguments, "--json")
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr.splitlines()[-1]


def test_a_terminal_that_lacks_a_character_still_gets_the_trace(tmp_path, monkeypatch):
    path = tmp_path / "a.txt"
    path.write_text("The tower 塔 fell.", encoding="utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [sys.executable, "-m", "sumtrace", "trace", path, path, "--method", "bigram"]
    assert rb"tower \u5854 fell" in subprocess.run(command, capture_output=True).stdout


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "sumtrace", *map(str, arguments)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_help_and_trace_import_only_what_they_need(samples):
    assert not imported_by("--help") & {"numpy", "onnxruntime", "tokenizers"}
    assert not imported_by("audit", "--help") & {"onnxruntime", "tokenizers"}
    tracing = imported_by("trace", samples / "article.txt", samples / "summary.txt")
    assert "onnxruntime" in tracing
    assert not tracing & {"torch", "scipy.stats", "pyarrow", "openai", "matplotlib"}


def test_every_public_name_loads():
    assert all(getattr(sumtrace, name) for name in sumtrace.__all__)
    assert (
        sumtrace.trace("Owls hunt mice. Bees make honey.", ["Honey is made by bees."]).position
        == 0.75
    )


def test_a_system_that_never_replies_exits_3_with_the_others_figures(cli, samples, tmp_path):
    (tmp_path / "quits.py").write_text("def run(text):\n    raise SystemExit(0)\n")
    systems = "--system", "lead-1", "--system", f"python/{tmp_path / 'quits.py'}:run"
    result = cli("audit", samples / "sample.jsonl", *systems, "--limit", 2, "--json")
    assert result.exit_code == 3
    assert "lead-1" in json.loads(result.stdout)["systems"]


def test_a_files_name_is_not_traced_as_text(samples):
    with pytest.raises(sumtrace.InputError, match="Pass Path"):
        sumtrace.trace(str(samples / "article.txt"), "Tides.")


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_output_that_cannot_be_written_is_no_failed_gate(flags):
    run = Path(__file__).parents[1] / "stored" / "runs-1" / "audit"
    command = [sys.executable, "-m", "sumtrace", "check", run, "--max-shift", "1", *flags]
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        done = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "")


@pytest.mark.parametrize("flag", ["--prompt-file", "--prompt", "--base-url", "--out", "--method"])
def test_no_flag_replaces_its_own_earlier_value(cli, flag):
    result = cli("audit", "sample.jsonl", flag, "a", f"{flag}=b")
    assert result.exit_code == 2
    assert f"{flag} was given two values" in result.stderr


def test_a_result_fits_a_screen(sample):
    result = sumtrace.audit(sample, ["lead-3"], method="bigram")
    for shown in map(repr, (result, result.systems["lead-3"])):
        assert len(shown.splitlines()) <= 20
        assert max(map(len, shown.splitlines())) <= 120
    assert "verdict='earlier'" in shown


def test_a_run_records_reading_flags_that_exist():
    reading = {field.name: ("x",) for field in dataclasses.fields(sumtrace.Reading)}
    turns = {field.name: "x" for field in dataclasses.fields(sumtrace.TurnPaths)}
    reading["turns"] = sumtrace.TurnPaths(**turns)
    flags = set(reading_flags(sumtrace.Reading(**reading))) - {"x"}
    assert len(flags) == len(reading) - 1 + len(turns)
    assert flags <= {flag for each in main.get_command(None, "audit").params for flag in each.opts}
