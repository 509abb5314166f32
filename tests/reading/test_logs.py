import csv
import json
import logging
from pathlib import Path

import pytest

from sumtrace.errors import InputError
from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.logs import eval_files
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.types.reading import Reading

SAVED = Path(__file__).parent / "logs"
CALLS = {
    "roof": "Ida: The hall roof leaks again.\nMax: I will call a builder on Monday.\n"
    "Ida: Ask for two quotes.",
    "fair": "Noor: The spring fair needs more stalls.\nPiet: The scouts can lend us six tables.\n"
    "Noor: Then we are set.",
    "boiler": "Una: Our boiler failed its inspection.\nVik: A new one costs four thousand.\n"
    "Una: Put it on the agenda.",
}
REPLIES = {key: text.splitlines()[1].replace(": ", " says: ") for key, text in CALLS.items()}
PLAIN = sorted((CALLS[key], REPLIES[key]) for key in CALLS)
SYSTEM = "You write minutes for a village hall."


def said(role, content):
    return {"role": role, "content": content}


def ask(text):
    return f"Sum up what was agreed.\n\n<call>\n{text}\n</call>"


def chat(text):
    return [said("system", SYSTEM), said("user", ask(text))]


def completion(reply):
    return {"model": "m-0613", "choices": [{"message": said("assistant", reply)}]}


def blocks(text, kind="text"):
    return [{"type": kind, "text": text}]


def langchain(kind, text):
    return {"lc": 1, "id": ["langchain", "schema", "messages", kind], "kwargs": {"content": text}}


def bedrock(request, response):
    return {
        "modelId": "m",
        "input": {"inputBodyJson": request},
        "output": {"outputBodyJson": response},
    }


LAYOUTS = {
    "messages": lambda t, r: {"model": "m", "messages": [*chat(t), said("assistant", r)]},
    "messages and reply": lambda t, r: {"model": "m", "messages": chat(t), "response": r},
    "reply twice": lambda t, r: {
        "model": "m",
        "messages": [*chat(t), said("assistant", r)],
        "response": r,
    },
    "examples first": lambda t, r: {
        "model": "m",
        "messages": [
            said("user", ask("A: Hi there.\nB: Bye.")),
            said("assistant", "No."),
            *chat(t),
        ],
        "output": r,
    },
    "second draft": lambda t, r: {
        "model": "m",
        "messages": [
            *chat(t),
            said("assistant", "Hm."),
            said("user", "More"),
            said("assistant", r),
        ],
    },
    "long request for a second draft": lambda t, r: {
        "model": "m",
        "messages": [
            *chat(t),
            said("assistant", "Hm."),
            said("user", "That is too short. Please keep the summary to every name and date."),
            said("assistant", r),
        ],
    },
    "source from a tool": lambda t, r: {
        "model": "m",
        "messages": [
            said("user", "Summarize call 12."),
            said("assistant", [{"type": "tool_use", "input": {"id": 12}}]),
            said("user", [{"type": "tool_result", "content": t}]),
            said("assistant", r),
        ],
    },
    "source after an acknowledgement": lambda t, r: {
        "model": "m",
        "messages": [
            said("user", "A call follows, for notes."),
            said("assistant", "Ready."),
            said("user", t),
            said("assistant", r),
        ],
    },
    "roles under author": lambda t, r: {
        "model": "m",
        "messages": [{"author": each["role"], "content": each["content"]} for each in chat(t)],
        "response": r,
    },
    "bedrock": lambda t, r: {
        "modelId": "m",
        "input": {"inputBodyJson": {"system": SYSTEM, "messages": chat(t)[1:]}},
        "output": {"outputBodyJson": said("assistant", blocks(r)), "outputTokenCount": 9},
    },
    "two user messages": lambda t, r: {
        "model": "m",
        "messages": [said("developer", SYSTEM), said("user", "Take notes."), said("user", t)],
        "completion": r,
    },
    "sharegpt": lambda t, r: {
        "model": "m",
        "conversations": [{"from": "human", "value": ask(t)}, {"from": "gpt", "value": r}],
    },
    "chat completions": lambda t, r: {
        "request": {"model": "m", "messages": chat(t)},
        "response": completion(r),
    },
    "responses": lambda t, r: {
        "request": {"model": "m", "instructions": SYSTEM, "input": ask(t)},
        "response": {
            "object": "response",
            "output": [
                {"type": "reasoning", "summary": blocks("Hm.")},
                {"type": "message", "role": "assistant", "content": blocks(r, "output_text")},
            ],
        },
    },
    "anthropic": lambda t, r: {
        "request": {"model": "m", "system": blocks(SYSTEM), "messages": [said("user", blocks(t))]},
        "response": said("assistant", [{"type": "thinking", "thinking": "Hm."}, *blocks(r)]),
    },
    "gemini": lambda t, r: {
        "model": "m",
        "request": {
            "systemInstruction": {"parts": [{"text": SYSTEM}]},
            "contents": [{"parts": [{"text": ask(t)}]}],
        },
        "response": {"candidates": [{"content": {"role": "model", "parts": [{"text": r}]}}]},
    },
    "bedrock batch": lambda t, r: {
        "modelInput": {"messages": chat(t)},
        "modelOutput": {"model": "m", **said("assistant", blocks(r))},
    },
    "bedrock llama": lambda t, r: bedrock(
        {"prompt": ask(t), "max_gen_len": 9}, {"generation": r, "stop_reason": "stop"}
    ),
    "bedrock titan": lambda t, r: bedrock(
        {"inputText": ask(t), "textGenerationConfig": {"topP": 1}},
        {"results": [{"outputText": r, "completionReason": "FINISH"}]},
    ),
    "bedrock stream": lambda t, r: bedrock(
        {"messages": chat(t)},
        [
            {"type": "content_block_delta", "delta": {"thinking": "Hm."}},
            *({"type": "content_block_delta", "delta": {"text": text}} for text in (r[:9], r[9:])),
        ],
    ),
    "bedrock converse stream": lambda t, r: bedrock(
        {"messages": chat(t)},
        [{"contentBlockDelta": {"delta": {"text": text}}} for text in (r[:9], r[9:])],
    ),
    "cited reply": lambda t, r: {
        "request": {"model": "m", "messages": [said("user", blocks("Take notes.") + blocks(t))]},
        "response": said("assistant", [*blocks(r[:9]), {"text": r[9:], "citations": [{}]}]),
    },
    "responses tool": lambda t, r: {
        "model": "m",
        "input": [
            said("user", "Summarize call 12."),
            {"type": "reasoning", "summary": []},
            {"type": "function_call", "arguments": "{}"},
            {"type": "function_call_output", "output": t},
        ],
        "output": r,
    },
    "responses variables": lambda t, r: {
        "request": {"model": "m", "prompt": {"variables": {"call": blocks(t)[0], "tone": "dry"}}},
        "response": r,
    },
    "litellm spend": lambda t, r: {
        "model": "m",
        "messages": {},
        "proxy_server_request": {"messages": chat(t)},
        "response": completion(r),
    },
    "ollama": lambda t, r: {
        "request": {"model": "m", "system": SYSTEM, "prompt": ask(t)},
        "response": {"response": r, "done": True},
    },
    "prompt and completion": lambda t, r: {"model": "m", "prompt": ask(t), "completion": r},
    "input and output": lambda t, r: {"model": "m", "input": ask(t), "output": r},
    "chat in a wide table": lambda t, r: {"Input": chat(t), "summary_m": r},
    "langfuse": lambda t, r: {
        "type": "GENERATION",
        "traceId": "t",
        "model": "m",
        "input": json.dumps({"messages": chat(t)}),
        "output": json.dumps(said("assistant", r)),
    },
    "langfuse function": lambda t, r: {
        "projectId": "p",
        "metadata": {"model": "m"},
        "input": {"args": [t], "kwargs": {"tone": "dry"}},
        "output": r,
    },
    "langsmith model": lambda t, r: {
        "run_type": "llm",
        "extra": {"metadata": {"ls_model_name": "m"}},
        "inputs": {
            "messages": [[langchain("SystemMessage", SYSTEM), langchain("HumanMessage", t)]]
        },
        "outputs": {"generations": [[{"text": r, "message": langchain("AIMessage", r)}]]},
    },
    "langsmith chain": lambda t, r: {
        "inputs": {"model": "m", "call": t},
        "outputs": {"call": t, "minutes": r},
    },
}


def rows(layout="chat completions"):
    return [{"id": key, **LAYOUTS[layout](CALLS[key], REPLIES[key])} for key in CALLS]


def save(path, found):
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".jsonl":
            file.writelines(json.dumps(row) + "\n" for row in found)
        else:
            cells = [
                [v if isinstance(v, str) else json.dumps(v) for v in r.values()] for r in found
            ]
            csv.writer(file).writerows([found[0], *cells])
    return path


def pairs(documents, system):
    return sorted((d.sources[0], d.summaries[system]) for d in documents)


@pytest.fixture(autouse=True)
def _notes(caplog):
    caplog.set_level(logging.INFO, "sumtrace")


@pytest.mark.parametrize("name", ["log.jsonl", "log.csv"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_log_gives_the_texts_of_a_plain_table(tmp_path, layout, name):
    found = list(read_corpus(save(tmp_path / name, rows(layout))))
    assert [(d.id, d.sources, d.summaries) for d in found] == [
        (key, (CALLS[key],), {"m": REPLIES[key]}) for key in CALLS
    ]


def test_a_log_gives_the_figures_of_a_plain_table():
    import sumtrace

    table = [{"id": key, "document": CALLS[key], "summary_m": REPLIES[key]} for key in CALLS]
    ours, theirs = (sumtrace.audit(c, method="bigram", cache=False) for c in (rows(), table))
    assert ours.systems["m"].position.value == pytest.approx(0.5)
    assert ours.systems == theirs.systems


def test_what_was_taken_off_is_said_and_can_be_kept(caplog):
    list(read_corpus(rows()))
    assert all(text in caplog.text for text in (SYSTEM, "Sum up what was agreed.", "</call>"))
    kept = next(read_corpus(rows(), Reading(keep_instructions=True)))
    assert kept.sources == (ask(CALLS["roof"]),)


@pytest.mark.parametrize("name", ["inspect.eval", "inspect.json.gz"])
def test_inspect_logs(name):
    found = {document.id: document for document in read_corpus(SAVED / name)}
    assert pairs(found.values(), "mockllm/model") == PLAIN
    assert found["boiler"].reference == "The boiler needs replacing."
    assert found["roof"].columns["metadata.team"] == "hall"


@pytest.mark.parametrize("name", ["promptfoo.json.gz", "promptfoo.jsonl.gz"])
def test_promptfoo_results(name):
    found = {document.id: document for document in read_corpus(SAVED / name)}
    assert pairs(found.values(), "mock:minutes@plain") == PLAIN
    assert found["roof"].summaries["mock:minutes@prompt-1"] == REPLIES["roof"]
    assert found["boiler"].endings["mock:minutes@prompt-1"].startswith("the call failed")


def call(text, model="m", system=SYSTEM, **fields):
    request = {"model": model, "messages": [said("system", system), said("user", ask(text))]}
    return {"request": request, "response": completion(f"{model} {system}"), **fields}


def test_model_and_prompt_name_the_system_and_the_source_names_the_document():
    setups = [("m", "Be brief."), ("m", "Be thorough."), ("n", "Be brief.")]
    found = list(read_corpus([call(text, *setup) for setup in setups for text in CALLS.values()]))
    assert [d.sources[0] for d in found] == list(CALLS.values())
    assert found[2].summaries == {
        "m@prompt-1": "m Be brief.",
        "m@prompt-2": "m Be thorough.",
        "n": "n Be brief.",
    }


@pytest.mark.parametrize("system", ["It is 2024-05-{:02}.", "The caller is {:c}."])
def test_a_prompt_that_changes_on_every_row_is_one_system(system):
    log = [call(f"A: It is {n}.\nB: Yes.", system=system.format(n)) for n in range(65, 95)]
    assert {name for document in read_corpus(log) for name in document.summaries} == {"m"}


def test_repeated_calls_are_documents_with_ids_of_their_own():
    assert [d.id for d in read_corpus([call(CALLS["roof"], id="a")] * 2)] == ["a", "a#2"]


def test_rows_that_are_no_call_are_listed(caplog):
    span = {"id": "s", "type": "SPAN", "traceId": "t", "input": "lookup", "output": "found"}
    assert pairs(read_corpus([span, *rows("langfuse")]), "m") == PLAIN
    assert "hold no request: row 0" in caplog.text


def test_a_source_in_the_system_prompt_is_read_only_when_named(caplog):
    log = [
        {"messages": [said("system", ask(t)), said("user", "Summarize it."), said("assistant", r)]}
        for t, r in PLAIN
    ]
    assert {document.sources for document in read_corpus(log)} == {("",)}
    assert "--document-column" in caplog.text
    named = read_corpus(log, Reading(document_columns=("messages[0].content",)))
    assert pairs(named, "output") == PLAIN


@pytest.mark.parametrize("columns", [("messages", "summary"), ("input", "output")])
def test_a_chat_may_itself_be_the_source(columns):
    turns = [said("system", SYSTEM), said("user", "It broke."), said("assistant", "Sorry to hear.")]
    (document,) = read_corpus([dict(zip(columns, (turns, "It broke."), strict=True))])
    assert " ".join(document.sources[0].split()) == "user: It broke. assistant: Sorry to hear."


def batch(key, model="m"):
    return {"custom_id": key, "body": {"model": model, "messages": chat(CALLS[key.lower()])}}


def answer(key):
    body = completion(REPLIES.get(key.lower(), "Other."))
    return {"id": "b", "custom_id": key, "response": {"status_code": 200, "body": body}}


def test_a_batch_is_joined_by_id_and_what_is_left_over_is_listed(tmp_path, caplog):
    failed = {"custom_id": "fair", "response": None, "error": {"code": "batch_expired"}}
    out = save(tmp_path / "out.jsonl", [answer("stray"), answer("ROOF"), answer("roof"), failed])
    requests = [*map(batch, CALLS), batch("ROOF", "n")]
    roof, fair, boiler = read_corpus(requests, Reading(summary_files=(out,)))
    assert roof.summaries == {"m": REPLIES["roof"], "n": REPLIES["roof"]}
    assert [(d.summaries["m"], d.endings) for d in (fair, boiler)] == [
        ("", {"m": "the call failed (batch_expired)"}),
        ("", {}),
    ]
    assert "not in the corpus: stray" in caplog.text
    assert "no summary of these documents: boiler" in caplog.text
    with pytest.raises(InputError, match="--summaries"):
        list(read_corpus(out))


@pytest.mark.parametrize(
    ("name", "row", "system"),
    [
        ("mine.csv", lambda key: {"ID": key, "summary": REPLIES[key]}, "mine"),
        ("a.csv", lambda key: {"id": key, "model": "x", "output": REPLIES[key]}, "x"),
        ("a.jsonl", lambda key: {"doc_id": key, "summaries": {"y": REPLIES[key]}}, "y"),
        ("a.jsonl", lambda key: {"id": key, "response": completion(REPLIES[key])}, "m-0613"),
        ("a.jsonl", answer, "m-0613"),
    ],
)
def test_summaries_in_a_second_file(tmp_path, name, row, system):
    second = save(tmp_path / name, [row(key) for key in reversed(CALLS)])
    table = [{"id": key, "transcript": text} for key, text in CALLS.items()]
    assert pairs(read_corpus(table, Reading(summary_files=(second,))), system) == PLAIN


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ([{"id": "b", "summary": "B."}], r"none of its ids \(b\) is in the corpus \(a\)"),
        ([{"id": "a", "summary": "B."}] * 2, "line 2: duplicate id 'a'"),
        ([{"summary": "B."}], "line 1: it has no id"),
        ([{"id": "a", "score": 3}], "--summary-column"),
        ([{"id": "a", "summaries": {"old": "B."}}], "both have a summary"),
    ],
)
def test_a_second_file_that_does_not_fit(tmp_path, second, message):
    reading = Reading(summary_files=(save(tmp_path / "b.jsonl", second),))
    with pytest.raises(InputError, match=message):
        list(read_corpus([{"id": "a", "document": "A.", "summaries": {"old": "A."}}], reading))


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_every_column_flag_takes_a_path(tmp_path, name):
    row = {
        "call": {"key": 7, "parts": [{"my text": "A."}], "gold": "G.", "facts": ["F."]},
        "run": {"gpt-3.5": {"out": "S."}, "by": "x"},
        "meta": {"team": {"name": "hall"}},
    }
    reading = Reading(
        id_column="call.key",
        document_columns=("call.parts.0.my text",),
        reference_column="call.gold",
        summary_columns=("run.gpt-3.5.out",),
        system_column="run.by",
        key_points_column="call.facts[*]",
    )
    (found,) = read_corpus(save(tmp_path / name, [row]), reading)
    assert (found.id, found.sources, found.reference) == ("7", ("A.",), "G.")
    assert (found.summaries, found.key_points) == ({"x": "S."}, ("F.",))
    assert found.columns["meta.team.name"] == "hall"


def test_a_column_whose_name_holds_a_dot_wins():
    row = {"a.b": "Real.", "a": {"b": "Nested."}}
    assert next(read_corpus([row], Reading(document_columns=("a.b",)))).sources == ("Real.",)


@pytest.mark.parametrize("corpus", [rows(), [{"a": {"b": "A."}}]], ids=["log", "table"])
@pytest.mark.parametrize("path", ["a.c", "a[", "request.nothing"])
def test_a_path_that_finds_nothing(corpus, path):
    with pytest.raises(InputError, match="there is no column"):
        list(read_corpus(corpus, Reading(document_columns=(path,))))


def test_flags_override_a_layout():
    log = [row | {"meta": {"arm": "b", "gold": "G."}} for row in rows()]
    reading = Reading(
        document_columns=("request.messages",),
        system_column="meta.arm",
        reference_column="meta.gold",
    )
    found = list(read_corpus(log, reading))
    assert (pairs(found, "b"), found[0].reference) == (PLAIN, "G.")


def test_a_guessed_system_gets_a_warning(caplog):
    list(read_corpus([{"document": "A.", "summary": "A.", "why": "It reads well to me."}]))
    (warning,) = (record for record in caplog.records if record.levelno == logging.WARNING)
    assert "why" in warning.message
    assert "--summary-column" in warning.message


def test_limits(monkeypatch):
    monkeypatch.setattr("sumtrace.reading.logs.prompts.LOG_SYSTEMS", 2)
    with pytest.raises(InputError, match="over the limit of 2 models"):
        list(read_corpus([call("A.", model) for model in "abc"]))
    monkeypatch.setattr(eval_files, "LINE_CHARACTERS", 10)
    with pytest.raises(InputError, match="over the limit of 10 bytes"):
        list(read_corpus(SAVED / "inspect.eval"))


@pytest.mark.parametrize("who", [{"role": "agent"}, {"role": "user", "name": "Max"}])
def test_peoples_turns_are_no_request(who):
    turns = [said("user", "Hi."), {**who, "content": "Ho."}, said("user", "Bye.")]
    (document,) = read_corpus([{"messages": turns, "summary": "They part."}])
    assert document.sources[0].count(": ") == 3


@pytest.mark.parametrize("key", ["done", "candidates", "choices", "generations", "body"])
def test_an_answer_in_json_is_not_taken_for_a_response(key):
    reply = {key: ["Ida mended the roof."], "next": "Max pays for it."}
    (document,) = read_corpus([{"document": "A.", "summary": reply}])
    texts = split_summary(document.summaries["summary"]).texts
    assert texts == ("Ida mended the roof.", "Max pays for it.")


def test_two_files_from_one_model_are_two_systems(tmp_path):
    files = tuple(save(tmp_path / name, [answer("roof")]) for name in ("old.jsonl", "new.jsonl"))
    (document,) = read_corpus([batch("roof")], Reading(summary_files=files))
    assert list(document.summaries) == ["m-0613", "m-0613@new"]
    log = [call(CALLS["roof"], "m-0613", id="roof")]
    (document,) = read_corpus(log, Reading(summary_files=files[:1]))
    assert list(document.summaries) == ["m-0613", "m-0613@joined"]


def test_a_request_at_the_end_of_a_conversation_is_no_turn():
    turns = [said("user", "It broke."), said("assistant", "I am sorry to hear that it did.")]
    log = [{"messages": [*turns, said("user", "Summarize our chat."), said("assistant", "Bad.")]}]
    (document,) = read_corpus(log)
    assert document.sources == ("user: It broke.\nassistant: I am sorry to hear that it did.",)


def test_a_source_inside_the_system_prompt_gets_a_warning(caplog):
    rows = [
        {"messages": [said("system", text * 3), said("user", "What happened?")], "response": "No."}
        for text in CALLS.values()
    ]
    list(read_corpus(rows))
    assert "--document-column 'messages[0].content'" in caplog.text


@pytest.mark.parametrize(
    "row",
    [
        {"input": CALLS["roof"], "trace_id": "t", "summaries": {"m": REPLIES["roof"]}},
        {"input": CALLS["roof"], "trace_id": "t", "summary_m": REPLIES["roof"]},
        {"input": CALLS["roof"], "epoch": 3, "model": "m", "prediction": REPLIES["roof"]},
        {"body": CALLS["roof"], "custom_id": "c", "summary": REPLIES["roof"]},
    ],
)
def test_a_table_with_a_column_that_logs_have_keeps_its_summaries(row):
    (document,) = read_corpus([row])
    assert (*document.sources, *document.summaries.values()) == (CALLS["roof"], REPLIES["roof"])


def test_a_conversation_with_only_a_reference_is_the_source():
    words = ["My boiler leaks from the lower valve.", "Sorry.", "Thanks.", "Bye."]
    turns = list(map(said, ["user", "assistant"] * 2, words))
    (document,) = read_corpus([{"conversation": turns, "reference": "A boiler leaks."}])
    assert all(each in document.sources[0] for each in words)
    assert not document.summaries


@pytest.mark.parametrize("column", ["sent", "sent.messages[1].content"])
def test_instructions_come_off_a_request_under_any_name(column):
    rows = [{"sent": {"messages": chat(CALLS[key])}, "summary": REPLIES[key]} for key in CALLS]
    documents = read_corpus(rows, Reading(document_columns=(column,)))
    assert [document.sources[0] for document in documents] == list(CALLS.values())
