"""Calls that failed or were cut, and logs that cannot be read whole."""

import json

import pytest

import sumtrace
from sumtrace.errors import InputError
from sumtrace.reading.corpus import read_corpus
from sumtrace.types.reading import Reading

TEXTS = [
    f"The {place} shuts in May. Its roof needs slates. A builder will price the {place} soon."
    for place in ("hall", "school", "chapel")
]
REPLY = "Its roof needs slates."
CUT = "... (litellm_truncated skipped 900 chars. See callbacks (OTEL, etc.). Set a limit.) ..."


def openai(text=REPLY, stop="stop"):
    message = {"role": "assistant", "content": text}
    return {"model": "m", "choices": [{"message": message, "finish_reason": stop}]}


def gemini(stop="STOP"):
    answer = {"content": {"role": "model", "parts": [{"text": REPLY}]}, "finishReason": stop}
    return {"candidates": [answer], "modelVersion": "m"}


def log(**first):
    rows = [
        {"request": {"messages": [{"role": "user", "content": text}]}, "response": openai()}
        for text in TEXTS
    ]
    rows[0] |= first
    return rows


def audit(rows, **more):
    return sumtrace.audit(rows, method="bigram", cache=False, **more)


@pytest.mark.parametrize(
    ("first", "reason"),
    [
        ({"response": {}, "error_str": "RateLimitError: sk-1"}, "the call failed (RateLimitError)"),
        ({"response": {}, "status": "Bad Request: {quota}"}, "the call failed (Bad Request)"),
        ({"response": None, "error": {"code": 503}}, "the call failed (503)"),
        (
            {"response": openai("Its", "content_filter")},
            "the service's filter stopped the reply (content_filter)",
        ),
        ({"response": gemini("RECITATION")}, "the service's filter stopped the reply (recitation)"),
        (
            {"response": {"promptFeedback": {"blockReason": "SAFETY"}}},
            "the service's filter stopped the reply (safety)",
        ),
        ({"response": openai(f"Its roof {CUT} slates.")}, "the logger cut the reply"),
    ],
)
def test_a_failed_call_is_a_skipped_summary_with_its_reason(first, reason):
    result = audit(log(**first))
    assert [(skip.id, skip.system, skip.reason) for skip in result.skipped] == [("0", "m", reason)]
    assert list(result.systems) == ["m"]


@pytest.mark.parametrize(
    "response",
    [
        openai(stop="length"),
        gemini("MAX_TOKENS"),
        {
            "object": "response",
            "model": "m",
            "incomplete_details": {"reason": "max_output_tokens"},
            "output": [{"type": "message", "content": [{"type": "output_text", "text": REPLY}]}],
        },
    ],
)
def test_a_reply_at_its_limit_is_said_before_the_verdict(response):
    system = audit(log(response=response)).systems["m"]
    assert system.explanation.startswith("1 of 3 replies stopped at the token limit")


def test_a_reply_that_only_speaks_of_a_limit_is_whole():
    system = audit(log(response=openai(f'{REPLY} "finish_reason": "length"'))).systems["m"]
    assert system.usage is None


@pytest.mark.parametrize("marker", [CUT, "... (litellm_truncated 900 chars)"])
def test_a_source_that_the_logger_cut_is_a_cut_input(marker):
    rows = log(request={"messages": [{"role": "user", "content": f"{TEXTS[0]} {marker} It ends."}]})
    first, *others = read_corpus(rows)
    assert first.sources[0].split() == f"{TEXTS[0]} It ends.".split()
    assert (first.kept, others[0].kept) == (pytest.approx(0.09, abs=0.01), 1)
    for system in audit(rows, systems=["lead-1"]).systems.values():
        assert system.explanation.startswith("1 of 3 inputs were cut by the logger")


def test_gemini_batches_join_by_key_and_system_instructions_name_systems(tmp_path):
    requests = [
        {
            "key": f"{style}{number}",
            "request": {
                "model": "m",
                "contents": [{"parts": [{"text": text}]}],
                "system_instruction": {"parts": [{"text": f"Be {style}."}]},
            },
        }
        for style in ("brief", "full")
        for number, text in enumerate(TEXTS)
    ]
    answers = [{"key": row["key"], "response": gemini()} for row in requests]
    answers[0]["response"] = gemini("MAX_TOKENS")
    path = tmp_path / "out.jsonl.out"
    path.write_text("\n".join(map(json.dumps, reversed(answers))))
    found = list(read_corpus(requests, Reading(summary_files=(path,))))
    assert [d.summaries for d in found] == [{"m@prompt-1": REPLY, "m@prompt-2": REPLY}] * 3
    assert [d.endings for d in found] == [{"m@prompt-1": "unfinished"}, {}, {}]


def bedrock(request=None, response=None):
    return {
        "modelId": "m",
        "input": request or {"inputBodyJson": log()[0]["request"]},
        "output": response or {"outputBodyJson": openai()},
    }


def test_bedrock_bodies_that_are_kept_elsewhere(caplog):
    rows = [bedrock({"inputBodyS3Path": "s3://a"}), bedrock(None, {"outputBodyS3Path": "s3://b"})]
    (document,) = read_corpus(rows)
    assert document.sources == (TEXTS[0],)
    assert document.endings == {"m": "the call failed (its reply is in S3)"}
    assert "no request: row 0" in caplog.text


def test_an_unknown_bedrock_body_is_refused_with_the_flag_that_reads_it():
    rows = [bedrock(None, {"outputBodyJson": {"said": REPLY, "trace": "a b c"}})]
    with pytest.raises(InputError, match=r"row 0.*--summary-column"):
        list(read_corpus(rows))
    (document,) = read_corpus(rows, Reading(summary_columns=("output.outputBodyJson.said",)))
    assert document.summaries == {"m": REPLY}


def test_promptfoos_csv_is_refused():
    with pytest.raises(InputError, match=r"promptfoo's CSV.*results\.json"):
        list(read_corpus([{"document": TEXTS[0], "[m] Sum up": f"[FAIL] (0.00)\n\n{REPLY}"}]))


def test_an_older_inspect_log(tmp_path):
    sample = {"id": 1, "input": TEXTS[0], "output": openai(), "transcript": {"events": []}}
    path = tmp_path / "log.json"
    path.write_text(json.dumps({"eval": {"model": "m"}, "samples": [sample]}))
    (document,) = read_corpus(path)
    assert (document.sources, document.summaries) == ((TEXTS[0],), {"m": REPLY})


@pytest.mark.parametrize("pack", [lambda value: value, json.dumps])
def test_nesting_has_a_limit(pack):
    def nested(depth):
        content = json.loads("[" * depth + '"It rains."' + "]" * depth)
        return [{"messages": pack([{"role": "user", "content": content}]), "response": "Rain."}]

    assert next(read_corpus(nested(97))).sources == ("It rains.",)
    with pytest.raises(InputError, match=r"row 0.*limit of 100 levels"):
        list(read_corpus(nested(98)))
