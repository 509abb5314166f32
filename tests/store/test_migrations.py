"""What earlier releases stored opens whole. They wrote these files: never write them again."""

import csv
import json
import shutil
import socket
from pathlib import Path

import pytest

import sumtrace
from sumtrace.store.migrations import from_format_1
from sumtrace.verbs.saved import load_run

STORED = Path(__file__).parents[1] / "stored"
FIRST, SECOND = STORED / "runs-1", STORED / "3e79a52"  # the first is e9b7d4b's
RUNS = sorted(path.parent for path in STORED.glob("*/*/run.json"))


def name(folder):
    return f"{folder.parent.name}/{folder.name}"


def differences(now, then, path=""):
    if isinstance(then, dict):
        for key, value in then.items():
            yield from differences(now.get(key, "(gone)"), value, f"{path}.{key}")
    elif isinstance(then, list) and len(now) == len(then):
        for ours, theirs in zip(now, then, strict=True):
            yield from differences(ours, theirs, path)
    elif now != then:
        yield path


@pytest.mark.parametrize("folder", RUNS, ids=name)
def test_a_run_loses_and_changes_nothing_but_what_the_migration_mends(folder):
    saved = json.loads((folder / "run.json").read_text())
    run = load_run(folder)
    assert type(run.result).__name__.lower() == saved["kind"]
    now = run.result.model_dump(mode="json", context="saving")
    if saved["kind"] == "validation":  # it repeated position_error
        del (
            saved["result"]["raw_position_error"],
            saved["result"]["intervals"]["raw_position_error"],
        )
    widened = (".unsupported_rate.high", ".unsupported_rate.error") * (folder == FIRST / "audit")
    assert not [path for path in differences(now, saved["result"]) if not path.endswith(widened)]
    assert len(list(run.documents())) == len(run.shifts()) == saved["traced"]


@pytest.mark.parametrize("folder", RUNS, ids=name)
def test_a_run_has_a_report(folder, tmp_path):
    report = sumtrace.report(folder, tmp_path / "report.html", tables="csv")
    assert report.tables
    assert "</html>" in report.page.read_text()


@pytest.mark.parametrize(
    "folder", [r for r in RUNS if r.name in ("audit", "no-text", "swap")], ids=name
)
def test_a_run_is_checked(folder, cli):
    limit = "--max-order-effect" if folder.name == "swap" else "--max-shift"
    done = cli("check", folder, limit, 1, "--against", folder, "--allow-inconclusive")
    assert done.exit_code == 0, done.output


@pytest.mark.parametrize("folder", [FIRST / "audit", SECOND / "audit"], ids=name)
def test_an_audit_is_audited_again(folder):
    old, new = sumtrace.load(folder), sumtrace.audit(folder, method="bigram")
    assert (new.documents, new.margin) == (old.documents, old.margin)
    assert (new.systems.keys(), new.breakdowns.keys()) == (
        old.systems.keys(),
        old.breakdowns.keys(),
    )


def test_a_sheet_still_labels_its_run(tmp_path):
    with (SECOND / "audit" / "to-label.csv").open(encoding="utf-8-sig") as file:
        rows = [row | {"sources": "A"} for row in csv.DictReader(file)]
    audit = sumtrace.audit(SECOND / "audit", method="bigram", labels=rows)
    assert audit.systems["openai/stored"].labelled == 2


def test_a_cache_answers_without_its_server(own_cache, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("A server was asked."))
    shutil.copytree(SECOND / "cache", own_cache, dirs_exist_ok=True)
    usage = sumtrace.load(SECOND / "audit").systems["openai/stored"].usage
    server = sumtrace.Generation(base_url=usage.flags[usage.flags.index("--base-url") + 1])
    scores = sumtrace.quality(SECOND / "corpus.jsonl", [usage.spec], generation=server, seed=3)
    assert scores.usage[usage.spec].prompt_tokens == usage.prompt_tokens


def test_a_checkpoint_gives_the_summary_that_it_gave(samples, cli):
    done = cli("summarize", samples / "article.txt", "--system", f"checkpoint/{SECOND}/checkpoint")
    assert done.stdout == (SECOND / "checkpoint-summary.txt").read_text()


def test_settings_become_flags():
    audit, swap = (sumtrace.load(SECOND / kind) for kind in ("audit", "swap"))
    assert audit.run_flags == {"--seed": ("3",), "--selector": ("elbow",)}
    assert audit.verb_flags == {"--margin": ("0.1",), "--by": ("topic",)}
    assert swap.run_flags | swap.verb_flags == {"--seed": ("3",), "--margin": ("0.1",)}


def test_what_the_first_release_did_not_save_is_derived():
    saved = json.loads((FIRST / "audit" / "run.json").read_text())["result"]
    saved["skipped"] = [{"id": "x", "system": "well-read", "reason": "empty"}]
    upgrade = from_format_1("audit", saved, has_text=lambda: False)
    audit = sumtrace.Audit.model_validate(saved)
    system = audit.systems["well-read"]
    assert (audit.keep_text, audit.signature.weighting) == (False, "by sentences")
    assert (system.summaries, [each.kind for each in system.caveats]) == (3, ["skipped"])
    assert system.unsupported_rate.high > 0.5

    (document,) = load_run(FIRST / "audit").documents([0])
    speakers = ["Ada"] * (len(document.source) - 1) + ["Bo"]
    source = [
        s.model_copy(update={"speaker": who})
        for s, who in zip(document.source, speakers, strict=True)
    ]
    spoken = upgrade(document.model_copy(update={"source": source}))
    assert spoken.summaries["front-loader"].left_out == ("Bo",)
    assert sumtrace.load(FIRST / "audit").keep_text
