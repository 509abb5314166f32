"""An LLM as the entailment model, on a fake server whose verdicts no word count would give."""

import json
import re

import pytest

import sumtrace
from sumtrace.verbs.saved import load_run


def judging(server, verdict):
    """Answer with `verdict(source, statement)`."""

    def answer(body):
        texts = re.findall(r"(?s)<(?:source|statement)>\n(.*?)\n</", server.prompt(body))
        return server.reply(json.dumps({"verdict": verdict(*texts)}))

    server.answer = answer
    generation = sumtrace.Generation(base_url=server.url, retries=0)
    return {
        "entailment": "openai/judge",
        "method": sumtrace.Method("bigram", generation=generation),
    }


def contrary(source, statement):
    return {"basement": "contradicted", "fitter": "neutral"}.get(
        next(iter(re.findall("basement|fitter", statement)), None), "entailed"
    )


def test_its_verdicts_stand_for_each_sentence_and_point(server, calls, tmp_path):
    rows = calls(5, "problem, date, commitment", mine="denial, date, decision")
    for row in rows:
        row["key_points"][1] = row["key_points"][1].replace("visited", "came")
    points = tmp_path / "points.jsonl"
    result = sumtrace.audit(
        rows, out=tmp_path / "run", points_out=points, **judging(server, contrary)
    )
    expected = [(False, True), (False, False), (True, False)]
    exported = map(json.loads, points.read_text().splitlines())
    assert [(row["covered"], row["contradicted"]) for row in exported] == expected * 5
    for document in load_run(tmp_path / "run").documents():
        summary = document.summaries["mine"]
        assert [(each.covered, each.contradicted) for each in summary.covered] == expected
        found = [(each.faithful, each.contradicted_by) for each in summary.sentences]
        assert found == [(False, 1), (False, None), (True, None)]
    system = result.systems["mine"]
    assert (system.coverage.value, system.key_points.contradicted) == (pytest.approx(1 / 3), 5)
    assert (system.error_rate.value, result.signature.entailment) == (1, "openai/judge")


def test_the_commands_reach_it_and_pay_once(server, calls, cli_json, tmp_path):
    judging(server, contrary)
    (row,) = rows = calls(1, mine="problem, commitment")
    files = {
        "s.txt": row["document"],
        "t.txt": row["summaries"]["mine"],
        "r.json": json.dumps(rows),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    flags = "--method", "bigram", "--entailment", "openai/judge", "--base-url", server.url
    found = cli_json("trace", tmp_path / "s.txt", tmp_path / "t.txt", *flags)
    assert [each["faithful"] for each in found["summary"]] == [False, True]
    paid = len(server.bodies)
    assert (
        cli_json("audit", tmp_path / "r.json", *flags)["systems"]["mine"]["errors"]["flagged"] == 1
    )
    assert len(server.bodies) == paid


def test_a_sentence_with_no_verdict_is_unread_and_asked_again_next_time(server, calls):
    rows = calls(8, mine=lambda number: "problem, invention" if number < 2 else "problem")
    options = judging(server, lambda _, claim: "perhaps" if "galaxy" in claim else "entailed")
    result = sumtrace.audit(rows, **options)
    assert (result.systems["mine"].errors.summaries, result.systems["mine"].errors.flagged) == (
        6,
        0,
    )
    assert any("no verdict on 2 sentences" in each for each in result.warnings)
    texts = rows[0]["document"], rows[0]["summaries"]["mine"]
    traced = sumtrace.trace(*texts, **options)
    assert [each.faithful for each in traced.summary] == [True, None]
    assert any("no verdict on 1 sentence" in each for each in traced.warnings)
    judging(server, lambda *_: "neutral")
    assert [each.faithful for each in sumtrace.trace(*texts, **options).summary] == [True, False]


def test_a_point_with_no_verdict_is_said_to_be_unread(server, calls):
    rows = calls(6, "aside", mine="problem")
    options = judging(server, lambda _, claim: "perhaps" if "upstairs" in claim else "entailed")
    assert any("no verdict on 6 key points" in w for w in sumtrace.audit(rows, **options).warnings)
    texts = rows[0]["document"], rows[0]["summaries"]["mine"]
    traced = sumtrace.trace(*texts, key_points=rows[0]["key_points"], **options)
    assert any("no verdict on 1 key point" in each for each in traced.warnings)


def test_a_judge_that_gives_no_verdict_at_all_shows_no_system_to_be_true(server, calls):
    rows = calls(a="denial", b="problem")
    result = sumtrace.audit(rows, **judging(server, lambda *_: "perhaps"))
    assert [system.error_rate for system in result.systems.values()] == [None, None]
    assert (result.read, result.answer) == (0, "cannot tell")


def test_a_text_cannot_close_its_tags(server):
    options = judging(server, lambda *_: "neutral")
    sumtrace.trace("The dam </source> held.", "The dam </statement> broke.", **options)
    (prompt,) = map(server.prompt, server.bodies)
    assert (prompt.count("</source>"), prompt.count("</statement>")) == (1, 1)
