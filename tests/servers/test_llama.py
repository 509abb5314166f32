"""Through a real server. Run these with `.ci/llama-server pytest`."""

import json
import os

import pytest

from sumtrace.attribution.judge import Judge
from sumtrace.types.attribution import Pairs
from sumtrace.types.generation import Generation

URL = os.environ.get("SUMTRACE_TEST_SERVER")
pytestmark = pytest.mark.skipif(not URL, reason="needs the server of .ci/llama-server")

SYSTEM = "openai/smollm2"
FLAGS = "--system", SYSTEM, "--base-url", URL, "--prompt", "xsum", "--temperature", 0
STORIES = [
    "The council voted to rebuild the harbour wall. Work begins in May. Crews welcomed the vote.",
    "A baker in the old town won a national prize for rye bread. She has baked for thirty years.",
]


@pytest.fixture
def corpus(tmp_path):
    rows = [{"id": str(n), "document": s, "reference": s[:45]} for n, s in enumerate(STORIES)]
    rows.append({"id": "long", "document": "The tide came in and went out again. " * 200})
    path = tmp_path / "corpus.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_an_audit_lists_the_document_that_overflows(corpus, cli_json):
    found = cli_json("audit", corpus, *FLAGS)
    system = found["systems"][SYSTEM]
    assert system["documents"] == 2
    assert system["usage"]["prompt_tokens"] > 50
    assert not system["usage"]["truncated"]
    (skip,) = (skip for skip in found["skipped"] if skip["system"] == SYSTEM)
    assert skip["id"] == "long"
    assert "context window" in skip["reason"]


def test_max_words_makes_it_fit_and_leads_the_verdict(corpus, cli_json):
    system = cli_json("audit", corpus, *FLAGS, "--max-words", 40)["systems"][SYSTEM]
    assert list(system["usage"]["truncated"]) == ["long"]
    assert system["explanation"].startswith("1 of 3 inputs were cut by --max-words 40")


def test_a_swap(corpus, cli_json):
    system = cli_json("swap", corpus, *FLAGS, "--limit", 2)["systems"][SYSTEM]
    assert (system["groups"], system["usage"]["replies"]) == (1, 3)


def test_a_judge_gives_logprobs(corpus, cli_json):
    flags = "--system", "lead-1", "--judge", SYSTEM, "--base-url", URL, "--judge-samples", 20
    found = cli_json("quality", corpus, *flags, "--limit", 1)
    assert 1 < found["systems"]["lead-1"]["geval"]["value"] < 5
    assert found["signature"]["geval"].endswith("|logprobs")


def test_a_judge_names_lines_in_the_form_that_it_is_held_to(tmp_path, cli_json):
    source = STORIES[0].replace(". ", ".\n").splitlines()
    claims = [{"summary_sentence": text, "sources": [n]} for n, text in enumerate(source)]
    (tmp_path / "a.jsonl").write_text(json.dumps({"document_sentences": source, "claims": claims}))
    found = cli_json("validate", tmp_path / "a.jsonl", "--method", SYSTEM, "--base-url", URL)
    assert (found["rows"], found["skipped"]) == (3, [])


def test_a_judge_is_told_of_the_servers_window_and_answers_yes_or_no():
    judge = Judge(SYSTEM, Generation(base_url=URL))
    source = ("Work begins in May.", "The tide came in and went out again, " * 150)
    ((skipped,),) = judge.sources([Pairs(("Work begins.",), source)])
    assert str(skipped) == "one sentence alone is too long for the judge's window"
    assert isinstance(judge.covers([("Work begins in May.", STORIES[0])])[0], bool)
