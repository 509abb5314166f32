"""Several systems, and systems that make several calls, against the fake server."""

import json
import shlex
import threading

import pytest

import sumtrace
from sumtrace.errors import ModelError
from sumtrace.store.cache import Cache, digest
from sumtrace.types.text import Reply

WORDS = "ferry orchard choir engine market bridge teacher harbour quarry bakery tower meadow"


def text(number, sentences=18):
    words = WORDS.split()
    return " ".join(
        f"The {words[(n + number) % 12]} at gate{n}x{number} passed lane{number}y{n} in the rain."
        for n in range(sentences)
    )


@pytest.fixture
def leading(server):
    """The server answers with the first sentence of the text."""

    def answer(body):
        document = body["messages"][-1]["content"].split("\n\n")[1]
        return server.reply(document.split(". ")[0].rstrip(".") + ".", prompt_tokens=900)

    server.answer = answer
    return server


@pytest.fixture
def corpus(tmp_path):
    rows = [{"id": str(n), "document": text(n), "reference": text(n, 1)} for n in range(4)]
    (path := tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.fixture
def listed(tmp_path, leading):
    (tmp_path / "terse.txt").write_text("Be terse.")
    (path := tmp_path / "systems.toml").write_text(
        f"[a]\nspec = 'openai/m'\nprompt_file = 'terse.txt'\nbase_url = '{leading.url}'\n"
        f"[b]\nspec = 'openai/m'\nsystem_prompt = 'You clerk.'\nbase_url = '{leading.url}'\n"
    )
    return path


def summarize(server, source, spec="openai/m", **settings):
    return sumtrace.summarize(source, sumtrace.System(spec, base_url=server.url, **settings))


@pytest.mark.parametrize("verb", ["audit", "swap", "quality"])
def test_one_run_compares_two_prompts(verb, leading, corpus, listed, cli_json):
    method = () if verb == "quality" else ("--method", "bigram")
    found = cli_json(verb, corpus, "--systems", listed, "--system", "lead-1", *method)
    assert {"a", "b", "lead-1"} <= found["systems"].keys()
    openings = {tuple(m["content"][:9] for m in body["messages"]) for body in leading.bodies}
    assert openings == {("Be terse.",), ("You clerk", "Summarize")}


def test_the_command_that_swap_prints_runs_and_takes_the_effect_out(corpus, listed, cli, cli_json):
    first = "swap", corpus, "--systems", listed, "--method", "bigram", "--repeats", 0
    command = cli_json(*first)["systems"]["a"]["balanced_command"]
    systems = cli_json(*shlex.split(command)[1:])["systems"]
    assert systems["a"]["order_effect"]["value"] == 1
    assert systems["balanced/a"]["order_effect"]["value"] == 0
    assert systems["balanced/a"]["usage"]["calls"] > 2 * systems["a"]["usage"]["calls"]


def test_a_stopped_balanced_summary_asks_only_for_its_missing_pieces(leading):
    working = leading.answer
    leading.answer = lambda body: leading.error(401) if len(leading.bodies) == 3 else working(body)
    with pytest.raises(ModelError, match="401"):
        summarize(leading, text(0), "balanced/openai/m", concurrency=1)
    usage = summarize(leading, text(0), "balanced/openai/m").usage
    assert len(leading.bodies) == usage.calls + 1
    assert usage.prompt_tokens == 900 * usage.calls


def test_the_pieces_of_one_source_are_asked_for_at_once(leading):
    working, together = leading.answer, threading.Barrier(3, timeout=20)

    def answer(body):
        if body in leading.bodies[:3]:
            together.wait()
        return working(body)

    leading.answer = answer
    assert summarize(leading, text(0), "balanced/openai/m", retries=0).usage.calls >= 3


def test_balanced_finds_a_window_that_only_a_refusal_shows(leading):
    working, refusal = leading.answer, leading.error(400, "exceeds the available context size")
    leading.answer = lambda body: refusal if len(leading.prompt(body)) > 200 else working(body)
    result = summarize(leading, text(0), "balanced/openai/m", sentences=2)
    assert len(result.summary.split("\n")) == 2
    assert not result.usage.truncated


def test_an_empty_reply_is_asked_for_again(server):
    server.answer = lambda body: server.reply("" if len(server.bodies) == 1 else "A ferry left.")
    with pytest.raises(ModelError, match="empty"):
        summarize(server, text(0))
    assert summarize(server, text(0)).summary == summarize(server, text(0)).summary
    assert len(server.bodies) == 2


@pytest.mark.parametrize(("stored", "summary"), [("Stored.", "Stored."), (" ", "Asked.")])
def test_a_reply_that_the_last_release_stored_is_used_unless_empty(server, stored, summary):
    identity = (server.url, "m", {"temperature": 0.0}, {}, 0), None, None
    entry = Reply(text=stored).model_dump_json(exclude={"calls"}).encode()
    Cache("replies").put({digest(identity, None, text(0), 1): entry})
    server.answer = lambda body: server.reply("Asked.")
    assert summarize(server, text(0), temperature=0).summary == summary


def test_an_instruction_survives_a_server_that_keeps_only_the_tail(server):
    def answer(body):
        tail = body["messages"][-1]["content"][-8000:]
        obeyed = "List the gates" in tail and "You clerk" in tail
        return server.reply("The gates." if obeyed else "What is this?", prompt_tokens=2050)

    server.answer = answer
    result = summarize(server, text(0, 400), prompt="List the gates.", system_prompt="You clerk.")
    assert (result.summary, result.usage.calls) == ("The gates.", 2)
    assert result.usage.truncated
