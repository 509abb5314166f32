"""Through a real server. Run these with `.ci/llama-server pytest`."""

import json
import os

import pytest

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
