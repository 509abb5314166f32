import json
import subprocess
import sys

import pytest

from sumtrace.text.replies.cleaning import split_summary

CLAIMS = ("The pier is rotten.", "Repairs start in May.")


def split(text):
    summary = split_summary(text)
    assert all(text[s.start : s.end] == s.text for s in summary.sentences)
    return summary


def kinds(summary):
    return sorted({stretch.kind for stretch in summary.set_aside})


@pytest.mark.parametrize(
    "marker",
    [
        *("[1]", "[2][13]", "[1, 4-6]", "[^a]", "[[3]]", "[doc2]", "[Source 1]", "(Source 2)"),
        *("[cite: 4, 5]", "【7:2†minutes.pdf】", "[1](https://example.org/a.b)", "<sup>2</sup>"),
        *("\ue200cite\ue202turn0file1\ue201", "([example.org](https://example.org/x))"),
    ],
)
@pytest.mark.parametrize("form", ["{0}.{1}", "{0}. {1}", "{0} {1}.", "{0}{1}."])
def test_a_marker_stays_with_its_sentence_and_out_of_its_words(marker, form):
    written = [form.format(claim[:-1], marker) for claim in CLAIMS]
    summary = split(" ".join(written))
    assert [sentence.text for sentence in summary.sentences] == written
    assert summary.texts == CLAIMS
    assert kinds(summary) == ["citation marker"]


@pytest.mark.parametrize(
    "text", ["It covers 40 m² [sic] in all.", "He (aged 41) won [2019] twice.", "Use a_b * 3."]
)
def test_other_brackets_are_words(text):
    assert split(text).texts == (text,)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "ending",
    [
        "\n\n### References\n1. Roe, J. (2019). Piers. Harbour Press.\n2. Board minutes",
        "\n**Sources**\n- minutes.pdf\n- Survey of the north pier",
        "\n\nCitations: [1] Survey [2] Minutes",
        "\n\n---\n*Sources: the survey; the minutes*",
        "\n\nSources\n1. The survey.\n\n2. Board minutes.",
        "\nSource: https://example.org/pier",
        "\n\n[^1]: The survey found rot.",
        "\n\n[1] The survey of March.",
        '\n\n[survey]: https://example.org/survey "Survey"',
    ],
)
def test_a_list_of_sources_is_set_aside(ending, newline):
    summary = split(f"The pier is rotten [1]. Repairs start in May.{ending}".replace("\n", newline))
    assert summary.texts == CLAIMS
    assert "list of sources" in kinds(summary)


@pytest.mark.parametrize(
    "text",
    [
        "The pier is rotten.\nSources: repairs start in May",
        "The pier is rotten.\n\nReferences:\n- Both referees praised the new engineer.",
        "[1] The pier is rotten.\n[2] Repairs start in May.",
        "[Ida]: Agreed.\n\n[Max]: No.",
    ],
)
def test_claims_that_look_like_sources_are_kept(text):
    assert len(split(text).sentences) == 2


@pytest.mark.parametrize(
    "table",
    [
        "| Who | What |\n|:--|--:|\n| **Ida** | Call the builder |\n| Max | Pay.<br>File it. |",
        "Who | What\n--- | ---\nIda | Call the builder\nMax | Pay.<br/>File it.",
        "  | Who | What |\r\n  | - | - |\r\n  | Ida | Call the builder |\r\n"
        "  | Max | Pay. | File it. |",
    ],
)
def test_a_table_is_its_body_rows(table):
    summary = split(f"## Actions\nThe pier is rotten.\n{table}\nRepairs start in May.")
    assert summary.texts == (CLAIMS[0], "Ida; Call the builder", "Max; Pay.; File it.", CLAIMS[1])
    assert kinds(summary) == ["heading", "table header"]


def test_emphasis_and_links_are_no_words():
    summary = split("- The **pier** is [rotten](https://example.org/7).\n- *Repairs* start in May.")
    assert summary.texts == CLAIMS


@pytest.mark.parametrize("gap", ["<n>", " <n> ", "<q>", "<br>", " [X_SEP] "])
def test_a_line_break_token(gap):
    assert split(gap.join(["the pier is rotten", "repairs start in May"])).texts == (
        "the pier is rotten",
        "repairs start in May",
    )


@pytest.mark.parametrize(
    "write",
    [
        json.dumps,
        lambda value: json.dumps(value, indent=2, ensure_ascii=False),
        lambda value: f"Here is the summary:\n```json\n{json.dumps(value, indent=1)}\n```",
        lambda value: f"This is the object that you asked me for: {json.dumps(value)}",
        lambda value: f"<think>A list?</think>{json.dumps([value])}",
        lambda value: json.dumps(value)[:-4],  # cut short
    ],
)
def test_a_json_reply_is_its_string_values(write):
    value = {
        "gist": 'The café said "no". It shut 🙁\n- Rent: {due}',
        "mood": "sad",
        "count": 3,
        "sources": ["page three of the lease"],
        "tasks": [{"owner": "Ida", "task": "Repairs start in May."}],
    }
    summary = split(write(value))
    assert summary.texts == ('The café said "no".', "It shut 🙁", "Rent: {due}", CLAIMS[1])
    assert {"label", "list of sources"} <= set(kinds(summary))


def test_a_json_list_of_sentences():
    assert split(json.dumps(CLAIMS)).texts == CLAIMS


@pytest.mark.parametrize(
    "text",
    [
        *("N/A", "n/a.", "None", "null", "NaN", "#VALUE!", "[object Object]", "<empty>", "TODO"),
        *("No summary available.", "Summary: N/A", '{"summary": "N/A"}', "[ERROR]", "TIMEOUT"),
        "Error 502: bad gateway.",
        "ERROR: kaboom",
        "Error generating summary: list index out of range",
        "API Error (529): Overloaded",
        "HTTP 429 Too Many Requests",
        "500 Internal Server Error",
        "503 Server Error: Service Unavailable for url: https://example.org/v1/chat",
        "Error code: 400 - {'error': {'message': 'The pier is too long.'}}",
        '{"error": {"message": "The pier is too long.", "type": "invalid_request_error"}}',
        'Traceback (most recent call last):\n  File "run.py", line 3\nKeyError: 0',
        "TypeError: Cannot read properties of undefined (reading 'text')\n    at go (a.js:3:9)",
        "openai.RateLimitError: You have no seats left on your team.",
        "KeyError: 'choices'",
        "RuntimeError: CUDA out of memory. Tried to allocate 2.00 GiB",
        "<html><head><title>504 Gateway Time-out</title></head></html>",
        "Request timed out.",
        "[Errno 104] The pier hung up",
        "context_length_exceeded",
        "The request timed out after 60 seconds. Please try again later.",
        "An error occurred while processing your request.",
        "Sorry, something went wrong.",
        "Failed to generate summary.",
        "Rate limit exceeded, retry in 20s",
        "This model's maximum context length is 8192 tokens.",
        "You exceeded your current quota, please check your plan and billing details.",
        "upstream connect error or disconnect/reset before headers",
        "Connection reset by peer",
        "2024-05-01 10:00:03,120 ERROR - summarizer crashed",
        ("Error: timeout",),
    ],
)
def test_error_text_is_no_summary(text):
    summary = split_summary(text)
    assert not summary.sentences
    assert "not a summary" in summary.unusable


@pytest.mark.parametrize(
    "text",
    [
        "Error 503 hit the checkout for forty minutes on Tuesday.",
        "Error 503: the team traced the outage to an old certificate, and Ida will write it up.",
        "Error: the invoice listed the wrong amount, so Ida will send a new one.",
        "An error occurred during the migration, and the team rolled it back.",
        "The request timed out, so the customer was charged twice.",
        "A TimeoutError in the billing job delayed payroll.",
        "500 people attended.",
        "404 pages were redesigned.",
        "Rate limits will double in June.",
        "The customer could not log in.",
        "The payment failed.",
        "Human error: the pilot ignored two warnings before landing.",
        "None of the piles is sound.",
        "The user could not access the account.",
        '{"error": null, "summary": "The pier is rotten."}',
        '{"errors": ["The invoice had the wrong date."], "summary": "Ida will resend it."}',
    ],
)
def test_a_summary_about_an_error_is_a_summary(text):
    assert split_summary(text).sentences


def test_a_plain_reply_does_not_load_the_markdown_parser():
    code = (
        "import sys; from sumtrace.text.replies.cleaning import split_summary as split;"
        "split('Rot (bad) was found [1].\\n- Repairs start in May.');"
        "sys.exit('markdown_it' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    "text",
    [
        *("Billing error: customer charged twice.", "Delivery failed: wrong address."),
        *("The client exceeded their credit limit.", "The minister failed to respond."),
        *("500 - 600 people came.", "Terror: two dead."),
    ],
)
def test_a_terse_note_of_a_failure_is_a_summary(text):
    assert split(text).texts == (text,)


@pytest.mark.parametrize(
    "text",
    ["Please paste the call that you want me to summarize.", "It seems you forgot to attach it."],
)
def test_asking_for_the_source_is_no_summary(text):
    assert split(text).unusable == "the model refused"


@pytest.mark.parametrize("stamp", ["(00:02:10)", "(00:45)", "[Ida, 3:10]"])
def test_a_place_in_a_recording_is_a_marker(stamp):
    assert split(f"The pier is rotten {stamp}.").texts == CLAIMS[:1]


def test_a_bold_item_is_a_heading_only_above_something():
    assert split("- **The pier is rotten**\n- **Repairs start in May**").texts == tuple(
        claim[:-1] for claim in CLAIMS
    )
    assert split("- **State of the pier**\n  - The pier is rotten.").texts == CLAIMS[:1]


def test_a_last_paragraph_about_the_source_of_something_is_a_claim():
    assert len(split("It leaks.\n\nSource: the water comes from a cracked pipe.").sentences) == 2
