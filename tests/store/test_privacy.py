"""What --overwrite removes, and what --no-text leaves out."""

import json
import shutil
from pathlib import Path

import pytest

import sumtrace

STORED = Path(__file__).parents[1] / "stored"
QUICK = {"method": "bigram", "limit": 2}


def files(folder):
    return {p.relative_to(folder).as_posix() for p in folder.rglob("[!.]*") if p.is_file()}


def holding(folder, words):
    return [p.name for p in folder.rglob("*") if p.is_file() and words.encode() in p.read_bytes()]


def test_overwrite_removes_every_export_and_no_file_of_the_users(sample, tmp_path):
    sumtrace.audit(sample, out=tmp_path, points_out=tmp_path / "points.jsonl", **QUICK)
    sumtrace.report(tmp_path, tables="csv,md", summary=tmp_path / "summary.md")
    sumtrace.report(tmp_path, tmp_path / "paper.html", tables="md")
    assert {"missed-points.md", "points.jsonl", "paper.html"} <= set(holding(tmp_path, "ferry"))
    own = {"notes.txt", "tables/mine.csv", "tables/positions.md"}  # the last is an edited export
    for name in own:
        (tmp_path / name).write_text("Mine.")
    sumtrace.audit(sample, out=tmp_path, keep_text=False, overwrite=True, **QUICK)
    assert files(tmp_path) == own | {"run.json", "documents.sqlite", "report.html"}
    assert not (tmp_path / "paper-tables").exists()
    assert not holding(tmp_path, "harbour")


@pytest.mark.parametrize("answered", [True, False])
def test_overwrite_keeps_a_sheet_only_if_it_is_answered(sample, tmp_path, answered):
    sumtrace.audit(sample, out=tmp_path, **QUICK)
    sheet = tmp_path / "to-label.csv"
    if answered:
        sheet.write_bytes(sheet.read_bytes().replace(b",,", b",A,", 1))
    sumtrace.quality(sample, limit=2, out=tmp_path, overwrite=True)
    assert sheet.exists() == answered


def test_overwrite_removes_the_exports_of_an_earlier_release(sample, tmp_path):
    folder = shutil.copytree(STORED / "3e79a52" / "audit", tmp_path / "run")
    (folder / "tables").mkdir()
    for name in "missed-points.csv", "mine.csv":
        (folder / "tables" / name).write_text("The harbour ferry.")
    sumtrace.audit(sample, out=folder, keep_text=False, overwrite=True, **QUICK)
    assert holding(folder, "harbour") == ["mine.csv"]


@pytest.mark.parametrize("verb", ["audit", "swap", "quality"])
@pytest.mark.parametrize("inside", [True, False])
def test_a_run_without_text_holds_no_absolute_path(
    sample, tmp_path, monkeypatch, cli, verb, inside
):
    home, run = tmp_path / "acme é", tmp_path / "acme é" / "run"
    model = shutil.copytree(STORED / "3e79a52" / "checkpoint", home / "models" / "small")
    (home / "rows.jsonl").write_text("\n".join(map(json.dumps, sample[:2])))
    (home / "systems.toml").write_text('[first]\nspec = "lead-1"')
    monkeypatch.chdir(home if inside else STORED)
    systems = "--systems", home / "systems.toml", "--system", f"checkpoint/{model}"
    method = ("--method", "bigram") * (verb != "quality")
    done = cli(verb, home / "rows.jsonl", *systems, *method, "--no-text", "--out", run)
    assert done.exit_code == 0, done.output
    sumtrace.report(run, tables="csv")
    assert not holding(run, tmp_path.name)
    assert not holding(run, "acme")
    if verb != "quality":
        assert sumtrace.load(run).corpus_path == ("rows.jsonl" if inside else "FOLDER/rows.jsonl")
