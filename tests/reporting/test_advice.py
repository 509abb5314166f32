"""Each next step suits its system, and its command runs."""

import html
import json
import re
import shlex
from pathlib import Path
from typing import get_args

import pytest

import sumtrace
from sumtrace.reporting.markdown import page_markdown
from sumtrace.reporting.outline import outline
from sumtrace.reporting.terminal import page_text
from sumtrace.verbs.audit.decision.result import Action, Advice


def findings(result):
    return {finding.name: finding for finding in outline(result).findings}


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Drawing takes longer than all the rest, and no command depends on it.
    monkeypatch.setattr("sumtrace.reporting.drawing.inline_svg", lambda f, _: [""] * len(f.panels))

    def run(command, passes=True):
        program, *words = shlex.split(command)
        done = cli(*words)
        assert program == "sumtrace"
        assert done.exit_code == 0 or (not passes and done.exit_code != 2), done.output
        return words

    return run


def printed(result):
    """Every command in the terminal and in the summary."""
    page = outline(result)
    text = page_text(page, 100, details=True) + "\n" + page_markdown(page)
    return set(re.findall(r"(?m)^    (sumtrace .*)", text))


def offered(folder):
    """Every command in a saved run's page, which has those of the terminal too."""
    page = Path(folder, "report.html").read_text("utf-8")
    boxes = re.findall(r'class="command"><code>(.*?)</code>', page)
    commands = {html.unescape(re.sub("<.*?>", "", box)) for box in boxes}
    assert printed(sumtrace.load(folder)) <= commands
    return commands


@pytest.mark.parametrize("private", ["", "--no-text"])
def test_every_command_that_an_audit_offers_runs(calls, run, private):
    rows = calls[3:7]  # one of which `fibber` skips
    Path("my calls.jsonl").write_text("\n".join(map(json.dumps, rows)))
    Path("mine.py").write_text("def opening(text):\n    return text.splitlines()[0]\n")
    systems = "--system python/mine.py:opening --max-words 30 --method bigram"
    run(f"sumtrace audit 'my calls.jsonl' {systems} {private} --out run")
    label = {"id": rows[0]["id"], "system": "front", "sentence": 0, "sources": [0]}
    Path("labels.jsonl").write_text(json.dumps(label))
    audit, commands = sumtrace.load("run"), offered("run")
    for action in get_args(Action):
        advice = dict.fromkeys(audit.systems, Advice(action=action, finding="So.", step="Do it."))
        commands |= printed(audit.model_copy(update={"advice": advice}))
    wanted = "check ", "report ", "--export", "swap ", "balanced/python", "repaired/python"
    assert [word for word in wanted if not any(word in each for each in commands)] == []
    for command in sorted(commands):
        # Four documents are too few for a gate to pass.
        run(command + " --overwrite" * ("--out" in command), passes="check" not in command)


@pytest.mark.parametrize("private", ["", "--no-text"])
def test_every_command_that_a_swap_offers_runs(calls, run, private):
    Path("calls.jsonl").write_text("\n".join(map(json.dumps, calls)))
    systems = "--system lead-2 --system balanced/lead-2 --system textrank --method bigram"
    run(f"sumtrace swap calls.jsonl --sections {systems} --repeats 0 {private} --out run")
    commands = offered("run")
    assert {command.split()[1] for command in commands} == {"swap", "check"}
    for command in commands:
        run(command)
    words = calls[0]["key_points"][0].encode()
    assert any(words in path.read_bytes() for path in Path("run").glob("*.*")) != bool(private)


def test_the_gate_holds_what_the_run_shows(judged):
    audit = sumtrace.load(judged)
    gate = findings(audit)["whole"].step.command
    assert "--max-errors 0.13 --min-coverage 0." in gate and "--max-shift" not in gate
    assert gate.endswith("--min-kind commitment=0.8 --min-kind amount=0.8")


def test_no_repair_is_offered_for_a_system_that_takes_no_instructions(judged):
    advice = {"tail-3": Advice(action="repair", finding="So.", step="Repair it.")}
    assert not printed(sumtrace.load(judged).model_copy(update={"advice": advice}))


def test_a_cut_comes_before_the_verdict_and_is_mended_first(audited, run):
    corpus, cut = sumtrace.load(audited).corpus_path, sumtrace.Generation(max_words=30)
    audit = sumtrace.audit(corpus, ["textrank"], generation=cut, limit=3, method="bigram")
    page = outline(audit)
    (caveat,) = (each for each in page.caveats if each.system == "textrank")
    assert caveat.words.startswith("3 of 3 inputs were cut") and "Remove the cut" in caveat.words
    assert "cut" not in page.sections[0].findings[-1].words
    assert sum("not calibrated" in each.words for each in page.caveats) == 1
    again = sumtrace.load(run(caveat.command)[-1])
    assert (again.documents, again.signature.method) == (3, "bigram")
    assert not again.systems["balanced/textrank"].usage.truncated


def test_skipped_rows_come_first(calls):
    rows = [*calls[4:6], calls[0] | {"document": ""}]
    audit = sumtrace.audit(rows, method="bigram", cache=False)
    said = [each.sentence for each in outline(audit).caveats]
    assert said[0] == "Skipped in 1 of 3 rows: empty document."
    assert any(words.startswith("fibber: 1 of its 2 summaries") for words in said)


def test_a_second_round_of_labels_keeps_the_first(audited):
    audit = sumtrace.load(audited).model_copy(update={"label_files": ("labels.jsonl",)})
    sample = outline(audit).browsing.label_sample
    assert f"--labels labels.jsonl --labels {sample.file} " in sample.command
    assert sample.file != "labels.jsonl"


def test_a_name_stays_one_word_of_a_command(judged):
    audit, name = sumtrace.load(judged), "a b; $(c) 'd'"
    renamed = {field: {name: getattr(audit, field)["whole"]} for field in ("systems", "advice")}
    assert name in shlex.split(findings(audit.model_copy(update=renamed))[name].step.command)
