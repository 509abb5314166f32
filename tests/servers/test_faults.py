import json
import threading
import time
from email.utils import formatdate

import pytest

from sumtrace.backends.server.replies import silent_cut
from sumtrace.errors import DocumentError, InputError, ModelError
from sumtrace.summarizers.registry import load_systems
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime
from sumtrace.types.text import Document

KEY = "sk-invented-0123456789"
TEXTS = [f"Ferry {n} leaves at noon." for n in range(3)]


def load(url, cache=True, **settings):
    generation = Generation(base_url=url, **{"retries": 0, **settings})
    return load_systems("openai/m", generation, seed=0, runtime=Runtime(), cache=cache)["openai/m"]


def run(server, texts=TEXTS, **settings):
    return load(server.url, **settings).run([split_source(Document("d", (t,))) for t in texts])


def test_replies_keep_their_order_and_are_paid_for_once(server):
    assert [reply.text for reply in run(server)] == TEXTS
    assert [reply.text for reply in run(server, concurrency=2)] == TEXTS
    assert len(server.bodies) == 3


@pytest.mark.parametrize(
    "change",
    [
        {"prompt": "Be brief. {document}"},
        {"temperature": 1},
        {"parameters": {"top_p": 0.5}},
        {"sentences": 1},
        {"max_tokens": 9},
        {"system_prompt": "Be terse."},
        {"cache": False},
    ],
)
def test_a_changed_setting_asks_again(server, change):
    run(server)
    run(server, **change)
    assert len(server.bodies) == 6


def test_requests_overlap(server):
    together = threading.Barrier(3, timeout=20)
    server.answer = lambda body: server.reply(str(together.wait()))
    assert sorted(reply.text for reply in run(server, concurrency=3)) == ["0", "1", "2"]


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_is_waited_for(server, monkeypatch, as_date):
    slept = []
    monkeypatch.setattr("time.sleep", slept.append)
    wait = formatdate(time.time() + 300, usegmt=True) if as_date else "300"
    answers = [server.reply("Done."), server.error(429, headers={"Retry-After": wait})]
    server.answer = lambda body: answers.pop()
    assert run(server, TEXTS[:1], retries=1)[0].text == "Done."
    assert 200 < max(slept) <= 300


def test_a_wait_of_hours_stops_the_run(server):
    server.answer = lambda body: server.error(429, headers={"Retry-After": "7200"})
    with pytest.raises(ModelError, match="a wait of 120 minutes"):
        run(server, TEXTS[:1], retries=1)
    assert len(server.times) == 1


def test_retry_after_is_honoured(server):
    answers = [server.reply("Done."), server.error(429, headers={"Retry-After": "1"})]
    server.answer = lambda body: answers.pop()
    assert run(server, TEXTS[:1], retries=1)[0].text == "Done."
    assert server.times[1] - server.times[0] >= 1


def test_the_rate_limit_spaces_requests(server):
    system = load(server.url, requests_per_minute=240)
    began = time.monotonic()
    system.run([split_source(Document("d", (text,))) for text in TEXTS])
    assert server.times[-1] - began >= 0.5


@pytest.mark.parametrize("fault", ["500", "429", "timeout", "too long", "refusal", "not json"])
def test_one_failure_loses_one_document_and_is_tried_again(server, fault):
    healthy = server.answer

    def answer(body):
        if TEXTS[1] not in server.prompt(body):
            return healthy(body)
        if fault == "timeout":
            time.sleep(3)
        return {
            "too long": server.error(400, "too big", type="exceed_context_size_error"),
            "refusal": server.reply(None, "content_filter"),
            "not json": (200, b"<html>", {}),
            "429": server.error(429),
        }.get(fault, server.error(500))

    server.answer = answer
    first, failed, last = run(server, timeout=2)
    assert (first.text, last.text) == (TEXTS[0], TEXTS[2])
    assert isinstance(failed, DocumentError)
    assert {"timeout": "--timeout", "too long": "--max-words"}.get(fault, "") in str(failed)
    server.answer = healthy
    assert [reply.text for reply in run(server)] == TEXTS
    assert len(server.bodies) == 4


@pytest.mark.parametrize(
    ("status", "fields"), [(401, {}), (403, {}), (404, {}), (429, {"code": "insufficient_quota"})]
)
def test_a_bad_account_stops_at_once_without_showing_the_key(server, monkeypatch, status, fields):
    monkeypatch.setenv("OPENAI_API_KEY", KEY + "\n")
    server.answer = lambda body: server.error(status, f"Bad key {KEY}", **fields)
    with pytest.raises(ModelError, match="OPENAI_API_KEY") as raised:
        run(server, concurrency=1)
    assert not isinstance(raised.value, DocumentError)
    assert KEY not in str(raised.value)
    assert server.keys == [f"Bearer {KEY}"]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ([{"error": {"code": 400, "message": "API key not valid. Pass a valid one."}}], "the key"),
        ({"error": {"message": "Your credit balance is too low to go on."}}, "credit balance"),
    ],
)
def test_a_bad_account_that_comes_as_a_400_stops_at_once(server, monkeypatch, body, reason):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.answer = lambda _: (400, body, {})
    with pytest.raises(ModelError, match=reason):
        run(server, concurrency=1)
    assert len(server.bodies) == 1


def test_a_document_that_the_server_echoes_is_not_taken_for_a_bad_account(server):
    call = "The caller said that the screen shows invalid API key whenever she signs in."
    server.answer = lambda body: server.error(400, f"Cannot parse: {server.prompt(body)}")
    assert isinstance(run(server, [call])[0], DocumentError)


def test_the_reason_in_a_list_is_quoted(server):
    server.answer = lambda _: (400, [{"error": {"message": "Region closed."}}], {})
    assert str(run(server, TEXTS[:1])[0]) == "the server answered 400: Region closed."


@pytest.mark.parametrize(
    "fields", [{"message": "Your input was flagged"}, {"metadata": {"flagged_input": "top_k"}}]
)
def test_one_flagged_input_does_not_stop_the_run(server, fields):
    healthy, flagged = server.answer, server.error(403, **fields)
    server.answer = lambda body: flagged if TEXTS[1] in server.prompt(body) else healthy(body)
    _, failed, last = run(server, concurrency=1, top_k=5)
    assert "filter" in str(failed)
    assert (last.text, server.bodies[-1]["top_k"]) == (TEXTS[2], 5)


@pytest.mark.parametrize("where", ["body", "choice", "finish_reason"])
def test_an_error_inside_a_200_is_an_error(server, where):
    error = {"code": 502, "message": "The provider went away."}
    broken = {
        "body": (200, {"error": error}, {}),
        "choice": server.reply("The fer", "error", error=error),
        "finish_reason": server.reply("The fer", "error"),
    }[where]
    server.answer = lambda _: broken
    (failed,) = run(server, TEXTS[:1])
    assert ("midway" if where == "finish_reason" else "went away") in str(failed)
    answers = [server.reply("Whole."), broken]
    server.answer = lambda _: answers.pop()
    assert run(server, TEXTS[:1], retries=1)[0].text == "Whole."


def test_a_reply_that_trickles_is_stopped_by_the_timeout(server):
    def trickle(stream, data):
        for byte in data:
            stream.write(bytes([byte]))
            time.sleep(0.05)

    server.send = trickle
    assert "--timeout" in str(run(server, TEXTS[:1], timeout=1)[0])


def test_a_reply_that_is_dropped_midway_is_named_so_and_tried_again(server):
    server.send = lambda stream, data: stream.write(data if len(server.bodies) > 2 else data[:20])
    assert "closed the connection" in str(run(server, TEXTS[:1])[0])
    assert run(server, TEXTS[:1], retries=1)[0].text == TEXTS[0]


@pytest.mark.parametrize("path", ["", "/", "/chat/completions"])
def test_a_query_in_the_base_url_stays_a_query(server, monkeypatch, path):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    load(f"{server.url}{path}?api-version=2024-10-21").run([split_source(Document("d", ("A.",)))])
    assert server.requests[0].path == "/v1/chat/completions?api-version=2024-10-21"
    assert server.requests[0].headers["api-key"] == KEY


def test_only_openrouter_is_told_not_to_cut_the_middle(server, monkeypatch):
    run(server, TEXTS[:1])
    monkeypatch.setattr("sumtrace.backends.server.address._host", lambda url: "openrouter.ai")
    run(server, TEXTS[1:2])
    assert "plugins" not in server.bodies[0]
    assert server.bodies[1]["plugins"] == [{"id": "context-compression", "enabled": False}]


def test_the_system_prompt_is_a_message_of_its_own(server):
    run(server, TEXTS[:1], system_prompt="Be terse.")
    assert server.bodies[0]["messages"][0] == {"role": "system", "content": "Be terse."}


def test_a_dead_server_stops_the_run_and_keeps_what_arrived(server):
    texts = [f"Ferry {n} is late." for n in range(60)]
    healthy = server.answer
    server.answer = lambda body: healthy(body) if len(server.bodies) <= 5 else server.error(503)
    with pytest.raises(ModelError, match="in a row"):
        run(server, texts, concurrency=1)
    server.answer, server.bodies = healthy, []
    assert [reply.text for reply in run(server, texts)] == texts
    assert len(server.bodies) == 55


def test_many_rejected_documents_do_not_stop_a_run(server):
    server.answer = lambda body: server.error(400, "The prompt was filtered.")
    failures = run(server, [f"Ferry {n} is late." for n in range(30)])
    assert {str(f) for f in failures} == {"the server answered 400: The prompt was filtered."}


@pytest.mark.parametrize("body", [{}, [], {"choices": []}, {"choices": [3]}, {"choices": [{}]}])
def test_a_malformed_completion_is_one_documents_failure(server, body):
    server.answer = lambda _: (200, body, {})
    assert "other than a chat completion" in str(run(server, TEXTS[:1])[0])


def test_half_an_emoji_is_stored(server):
    server.answer = lambda body: server.reply("On time \ud83d")
    assert run(server, TEXTS[:1])[0].text.startswith("On time")


def test_a_server_that_is_not_there_is_named(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(ModelError, match=f"127.0.0.1:{server.server_port} could not be reached"):
        run(server)


def test_a_missing_key_or_a_bad_address_is_refused_when_the_system_is_built():
    with pytest.raises(ModelError, match="Set OPENAI_API_KEY"):
        load(None)
    with pytest.raises(InputError, match="--base-url"):
        load("localhost:8000")


def test_empty_replies(server):
    answers = [server.reply(None), server.reply("", "length"), server.reply("The fer", "length")]
    server.answer = lambda body: answers.pop(0)
    null, spent, unfinished = run(server, concurrency=1)
    assert null.text == ""
    assert "--max-tokens" in str(spent)
    assert unfinished.unfinished


def test_a_setting_that_the_server_refuses_is_left_out_from_then_on(server, caplog):
    refusals = {
        "top_k": "Unrecognized request argument supplied: top_k",
        "temperature": "Unsupported value: 'temperature' does not support 0.3 with this model.",
        "max_tokens": "'max_tokens' is not supported. Use 'max_completion_tokens' instead.",
    }

    def answer(body):
        refused = [message for name, message in refusals.items() if name in body]
        return server.error(400, refused[0]) if refused else server.reply("Fine.")

    server.answer = answer
    assert [reply.text for reply in run(server, prompt="xsum", concurrency=1)] == ["Fine."] * 3
    first, last = server.bodies[0], server.bodies[-1]
    assert (first["top_k"], first["temperature"], first["max_tokens"]) == (50, 0.3, 50)
    assert "max_completion_tokens" not in first
    assert last["max_completion_tokens"] == 50
    assert len(server.bodies) == 6
    assert "does not take temperature" in caplog.text


@pytest.mark.parametrize(
    ("words", "counted", "cut"),
    [
        (3000, 2050, True),
        (1900, 2051, True),
        (1900, 2060, False),
        (3600, 4096, True),
        (3000, 3900, False),
        (3000, 4096, False),
        (3000, 3000, False),
        (3000, 0, False),
        (3000, None, False),
    ],
)
def test_a_silent_cut_shows_in_the_token_count(words, counted, cut):
    assert bool(silent_cut("word " * words, counted)) == cut


@pytest.mark.parametrize("line", ["[00:14:07] Ana: ok, $1,250.00 ", "Паром отходит от причала. "])
def test_a_silent_cut_of_text_that_takes_many_tokens_a_word(line):
    assert 0 < silent_cut(line * 350, 2051).kept < 1
    assert not silent_cut(line * 350, 5000)


def test_a_silent_cut_of_text_without_spaces():
    assert silent_cut("港口的渡轮中午出发。" * 2000, 2050)
    assert not silent_cut("港口的渡轮中午出发。" * 2000, 12_000)


@pytest.fixture
def corpus(tmp_path):
    rows = [
        {"id": str(n), "document": f"Ferry {n} sails at dawn. " * 30 + f"Pier {n} is closed."}
        for n in range(4)
    ]
    path = tmp_path / "corpus.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def swap_through(server, corpus, *more):
    return (
        "swap",
        corpus,
        "--system",
        "openai/m",
        "--base-url",
        server.url,
        "--method",
        "bigram",
        *more,
    )


def test_a_silent_cut_leads_the_verdict(server, corpus, cli_json):
    server.answer = lambda body: server.reply(server.prompt(body)[-17:], prompt_tokens=64)
    found = cli_json(*swap_through(server, corpus))["systems"]["openai/m"]
    assert found["explanation"].startswith("6 of 6 inputs were cut by the server's context window")
    assert found["usage"]["prompt_tokens"] == 6 * 64
    assert len(found["usage"]["truncated"]) == 6


@pytest.mark.parametrize("keep_text", [True, False])
def test_what_reaches_a_file(server, corpus, cli, own_cache, tmp_path, monkeypatch, keep_text):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    healthy, echo = server.answer, server.error(422, f"{KEY} sent: Pier 0 is closed")
    server.answer = lambda body: echo if len(server.bodies) == 1 else healthy(body)
    out = tmp_path / "run"
    flags = "--concurrency", 1, "--out", out, *["--no-text"] * (not keep_text)
    result = cli(*swap_through(server, corpus, *flags))
    written = b"".join(p.read_bytes() for p in [*out.iterdir(), *own_cache.glob("*.sqlite")])
    assert b"answered 422" in written
    assert KEY.encode() not in written + result.output.encode()
    assert (b"is closed" in written) == keep_text


def test_a_system_that_fails_on_everything_exits_3(server, corpus, cli):
    server.answer = lambda body: server.error(500, "out of memory")
    result = cli(*swap_through(server, corpus, "--retries", 0))
    assert result.exit_code == 3
    assert "out of memory" in result.stderr
