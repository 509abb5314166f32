import csv
import json
import re
import shutil
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import sumtrace
from sumtrace.reporting.escaping import one_line
from sumtrace.reporting.exports import as_latex, as_markdown
from sumtrace.reporting.tables import COUNT, P_VALUE, PERCENT, Number, Table

awkward = st.text("\\`*_[]<>|&~$^%#{}!()=-+ \n\x1ba;/", min_size=1).filter(str.strip)


@given(awkward)
def test_a_markdown_cell_reads_back_as_its_text(text):
    table = Table("t", "Title", ({"name": text, "p": Number(0, P_VALUE)},))
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(as_markdown(table))
    *_, name, p = (token.children for token in tokens if token.type == "inline")
    assert [(child.type, child.content) for child in name] == [("text", one_line(text))]
    assert p[0].content == "<0.001"


@given(awkward)
def test_a_latex_cell_has_no_live_special(text):
    row = as_latex(Table("t", "Title", ({"name": text},))).splitlines()[5].removesuffix(r" \\")
    inert = r"\\[&%$#_{}]|\\text(backslash|asciitilde|asciicircum|less|greater|bar)\{\}|\{[][*]\}"
    assert not set(re.sub(inert, "", row)) & set("\\&%$#_{}~^<>|[*\x1b")


def test_latex_numbers():
    row = {"n": Number(1200, COUNT), "share": Number(0.5, PERCENT, (0.25, 0.75))}
    line = r"$1{,}200$ & $50.0\%$ {\scriptsize $[25.0\%, 75.0\%]$} \\"
    assert line in as_latex(Table("t", "Title", (row,))).splitlines()


def test_hostile_names_stay_text_in_every_export(hostile, cli, tmp_path):
    folder, name, _ = hostile
    flags = "--figures", "svg,png", "--figures", "PDF", "--tables", "csv, markdown,latex"
    done = cli("report", folder, "--out", tmp_path / "report.html", *flags, "--json")
    written = json.loads(done.stdout)
    assert {str(path) for path in tmp_path.rglob("*.*")} == {
        written["page"],
        *written["figures"],
        *written["tables"],
    }
    assert "the font lacks some letters" in done.stderr
    figures = tmp_path / "figures"
    assert (figures / "density.png").read_bytes().startswith(b"\x89PNG")
    assert (figures / "density.pdf").read_bytes().startswith(b"%PDF")
    labels = list(ElementTree.parse(figures / "shifts.svg").getroot().itertext())
    assert any(label.startswith("=1+1 $a_b$") for label in labels)
    for path in [*(tmp_path / "tables").iterdir(), tmp_path / "report.html"]:
        assert "\x1b" not in path.read_text(encoding="utf-8")
    with (tmp_path / "tables/shifts.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert row["system"].startswith("'=1+1")
    assert float(row["shift"]) == sumtrace.load(folder).systems[name].shift.value < 0


def test_dataframes_are_unrounded_and_cover_every_summary(audited):
    audit, frames = sumtrace.load(audited), sumtrace.dataframes(audited)
    shifts, documents = frames["shifts"].set_index("system"), frames["documents"]
    for name, system in audit.systems.items():
        found = shifts.loc[name, ["shift", "shift_low", "shift_high"]]
        assert list(found) == [system.shift.value, system.shift.low, system.shift.high]
        own = documents[documents.system == name]
        assert own.raw_position.mean() == pytest.approx(system.raw_position.value, abs=1e-5)
        assert own.unsupported.sum() == system.unsupported
    assert frames.keys() - sumtrace.dataframes(audit).keys() == {"documents", "missed-points"}


def test_a_moved_run_gives_the_same_page_again(hostile, cli, tmp_path):
    moved = shutil.copytree(hostile[0], tmp_path / "moved")
    (moved / "report.html").unlink()
    assert cli("report", moved).stdout == f"Report: {moved / 'report.html'}\n"
    assert (moved / "report.html").read_bytes() == (hostile[0] / "report.html").read_bytes()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--out", "run.json"], "ends in .html"),
        (["--out", "."], "ends in .html"),
        (["--summary", "run.json"], "ends in .md"),
        (["--figures", "gif"], "svg, png, pdf"),
        (["--tables", "xlsx"], "md, tex, csv"),
    ],
)
def test_bad_flags_write_nothing(hostile, cli, tmp_path, monkeypatch, flags, words):
    monkeypatch.chdir(tmp_path)
    done = cli("report", hostile[0], *flags)
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert words in done.stderr


def test_a_missing_or_damaged_run_is_named(hostile, cli, tmp_path):
    assert "no saved run here" in cli("report", tmp_path).stderr
    shutil.copy(hostile[0] / "run.json", tmp_path)
    done = cli("report", tmp_path)
    assert done.exit_code == 2
    assert "documents.sqlite" in done.stderr


def test_the_missed_key_points_are_exported(audited, calls, tmp_path):
    audit, missed = sumtrace.load(audited), sumtrace.dataframes(audited)["missed-points"]
    for name, system in audit.systems.items():
        assert sum(missed.system == name) == system.key_points.missed
    dropped = missed[(missed.system == "front") & (missed.id == "call-0")]
    assert list(dropped.text) == calls[0]["key_points"][1:]
    written = sumtrace.report(audited, tmp_path / "report.html", tables="md,tex,csv").tables
    assert {path.suffix for path in written if path.stem == "missed-points"} == {".md", ".csv"}
