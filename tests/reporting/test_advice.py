"""Each next step suits its system, and its command runs."""

import shlex

import pytest

import sumtrace
from sumtrace.reporting.outline import outline


def findings(result):
    return {finding.name: finding for finding in outline(result).findings}


def changed(audit, name, **fields):
    system = audit.systems[name].model_copy(update=fields)
    return audit.model_copy(update={"systems": audit.systems | {name: system}})


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        program, *words = shlex.split(command)
        done = cli(*words)
        assert (program, done.exit_code) == ("sumtrace", 0), done.output
        return words

    return run


def test_each_system_has_a_step_of_its_own(audited, run):
    found = findings(sumtrace.load(audited))
    assert "no source" in found["fibber"].next_step
    assert "--method accurate" in found["fibber"].command
    assert "filter=missed-" in found["front"].link
    assert run(found["front"].command)[-2:] == ["--export", "swap-front.jsonl"]
    assert run(found["whole"].command)[0] == "check"
    assert {"tail-3", "debiased"} <= set(sumtrace.load(run(found["tail-3"].command)[-1]).systems)


def test_a_cut_comes_before_the_verdict_and_is_mended_first(audited, run):
    corpus, cut = sumtrace.load(audited).corpus_path, sumtrace.Generation(max_words=30)
    audit = sumtrace.audit(corpus, ["textrank"], generation=cut, limit=3, method="bigram")
    page, found = outline(audit), findings(audit)["textrank"]
    (caveat,) = (each for each in page.caveats if each.system == "textrank")
    assert caveat.words.startswith("3 of 3 inputs were cut") and "cut" not in found.words
    assert sum("not calibrated" in each.words for each in page.caveats) == 1
    assert found.next_step.startswith("Remove the cut")
    again = sumtrace.load(run(found.command)[-1])
    assert (again.documents, again.signature.method) == (3, "bigram")
    assert not again.systems["balanced/textrank"].usage.truncated


@pytest.mark.parametrize(
    ("needs", "words", "flag"),
    [
        ({"documents_needed": 100, "labels_needed": 20}, "Add about 77 documents", "calls.jsonl"),
        ({"labels_needed": 20}, "Label about 20 documents", "--labels"),
        ({"documents_needed": 50, "labels_needed": 5, "labelled": 20}, "5 more", "--labels"),
        ({"documents_needed": 9023}, "Short of adding 9,000 documents", "--min-coverage"),
        ({}, "Label a sample", "--labels"),
    ],
)
def test_an_inconclusive_verdict_has_one_remedy(audited, needs, words, flag):
    audit = changed(sumtrace.load(audited), "whole", verdict="inconclusive", **needs)
    found = findings(audit)["whole"]
    assert words in found.next_step and flag in found.command


def test_length_is_ruled_out_before_order_is_blamed(audited):
    audit = changed(sumtrace.load(audited), "front", key_points=None, length_matched_shift=None)
    assert findings(audit)["front"].next_step.startswith("Length may be the cause")
    audit = changed(audit, "front", length_matched_shift=audit.systems["front"].shift)
    assert findings(audit)["front"].command.startswith("sumtrace swap")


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


def test_a_name_stays_one_word_of_a_command(audited):
    audit, name = sumtrace.load(audited), "a b; $(c) 'd'"
    audit = audit.model_copy(update={"systems": {name: audit.systems["whole"]}})
    assert name in shlex.split(findings(audit)[name].command)
