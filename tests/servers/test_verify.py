"""`audit --verify`, with a fake judge whose labels are known, and with a real server."""

import json
import os
import re

import pytest

import sumtrace
from sumtrace.verbs.saved import load_run

URL = os.environ.get("SUMTRACE_TEST_SERVER")
SOURCE = "Kiln {0} cracked overnight. Bricks for bay {0} cost more. Shipment {0} leaves on Friday."


def rows(count):
    """Word overlap places `mine` at the start, though it restates the last sentence."""
    return [
        {
            "id": str(n),
            "document": SOURCE.format(f"k{n}"),
            "reference": f"Kiln k{n} cracked overnight.",
            "summaries": {"mine": f"Kiln k{n} goods depart at the end of the week."},
        }
        for n in range(count)
    ]


def knowing(server, garbled=()):
    def answer(body):
        prompt = server.prompt(body)
        if "covered" in prompt:
            return server.reply('{"covered": false}')
        if any(f"Kiln k{n} goods" in prompt for n in garbled):
            return server.reply("Probably the second or third one.")
        wanted = "Shipment" if "depart" in prompt else "Kiln"
        return server.reply(json.dumps({"sources": re.findall(rf"\[(\d)\] {wanted}", prompt)}))

    server.answer = answer
    return sumtrace.Generation(base_url=server.url)


def test_a_judges_labels_correct_the_verdict_and_are_named_so(server):
    options = {"verify": "openai/judge", "verify_documents": 20, "generation": knowing(server)}
    assert sumtrace.audit(rows(40), method="bigram").systems["mine"].verdict == "equivalent"
    result = sumtrace.audit(rows(40), method="bigram", **options)
    system = result.systems["mine"]
    assert (system.verdict, system.labelled, result.labelled_by) == ("later", 20, "openai/judge")
    assert system.shift.value == pytest.approx(2 / 3)
    assert "20 model-labelled documents" in system.explanation
    assert (system.key_points.verified, system.coverage.value) == (20, 0)


def test_a_malformed_reply_is_skipped_and_said(server):
    generation = knowing(server, garbled=(0, 1))
    result = sumtrace.audit(rows(10), method="bigram", verify="openai/judge", generation=generation)
    assert (result.systems["mine"].labelled, result.reference.labelled) == (8, 10)
    assert any("left 2 of 20 summaries without labels" in each for each in result.warnings)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"verify": "lead-3"}, "openai/MODEL or hf/MODEL"),
        ({"verify": "openai/judge", "verify_documents": 1}, "5 or more"),
        ({"verify": "openai/judge", "labels": "labels.csv"}, "Choose one"),
    ],
)
def test_a_judge_that_cannot_help_is_refused_at_once(options, message):
    with pytest.raises(sumtrace.InputError, match=message):
        sumtrace.audit(rows(2), **options)


def labelling(server, covered):
    """Answer each question on a key point with `covered(prompt)`."""

    def answer(body):
        prompt = server.prompt(body)
        return server.reply(covered(prompt) if '"covered"' in prompt else '{"sources": [1]}')

    server.answer = answer
    generation = sumtrace.Generation(base_url=server.url)
    return {"verify": "openai/judge", "generation": generation, "method": "bigram"}


def test_its_verdicts_reach_each_point_in_the_run_and_the_export(server, calls, tmp_path):
    options = labelling(server, lambda prompt: json.dumps({"covered": "$" in prompt}))
    corpus, points = calls(8, "problem, amount", mine="problem"), tmp_path / "points.jsonl"
    result = sumtrace.audit(
        corpus, verify_documents=5, out=tmp_path / "run", points_out=points, **options
    )
    exported = [json.loads(line)["covered"] for line in points.read_text().splitlines()]
    saved = [
        [each.covered for each in document.summaries["mine"].covered]
        for document in load_run(tmp_path / "run").documents()
    ]
    assert sorted(saved) == [[False, True]] * 5 + [[True, False]] * 3
    assert exported == [each for own in saved for each in own]
    assert result.systems["mine"].key_points.verified == 5


def test_a_figure_is_kept_without_the_rest_of_its_sentence(server, calls):
    options = labelling(server, lambda prompt: '{"covered": false}')
    system = sumtrace.audit(calls(5, mine="all"), **options).systems["mine"]
    assert system.coverage.value == pytest.approx(3 / 8)  # the other five points are sentences


def test_a_summary_with_a_malformed_answer_does_not_correct_the_coverage(server, calls):
    options = labelling(server, lambda prompt: "Hmm." if "$110" in prompt else '{"covered": true}')
    result = sumtrace.audit(calls(12, "problem, amount", mine="problem"), **options)
    system = result.systems["mine"]
    assert (system.key_points.verified, system.coverage.value) == (11, 1)
    assert any("key points of 1 summaries were malformed" in each for each in result.warnings)


def test_a_failing_judge_does_not_leave_a_sample_of_skipped_summaries(server, calls):
    corpus = calls(20, "amount", mine=lambda number: "amount" if number % 2 else "-all")
    result = sumtrace.audit(corpus, **labelling(server, lambda prompt: "Hmm."))
    assert result.systems["mine"].coverage.value == 0.5


@pytest.mark.skipif(not URL, reason="needs the server of .ci/llama-server")
def test_a_real_server_labels_the_sample(tmp_path, cli_json):
    path = tmp_path / "rows.json"
    path.write_text(json.dumps(rows(8)))
    flags = "--verify", "openai/smollm2", "--verify-documents", 5, "--judge-base-url", URL
    found = cli_json("audit", path, *flags)
    assert (found["labelled_by"], found["quality"]) == ("openai/smollm2", None)
    assert not any("without labels" in each for each in found["warnings"])
    assert found["systems"]["mine"]["key_points"]["verified"] == 5
