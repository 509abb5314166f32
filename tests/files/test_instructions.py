import pytest

from sumtrace.files.instructions import source_span
from sumtrace.files.shared_text import SharedText

CALLS = [
    f"Agent: Thank you for calling. How can I help?\nCustomer: {words}\nAgent: Take care."
    for words in ("My boiler leaks.", "Please summarize my bill.", "I moved house.", "No heat!")
]
CHATS = [
    f"User: {words}\nAssistant: Sorry to hear it.\nUser: Thanks.\nAssistant: Bye."
    for words in ("It broke.", "It is late.", "I lost it.")
]
HEADED = [
    f"Ida  0:00\nThanks for joining.\n\nMax  0:09\n{words}\n\nIda  0:30\nTake care."
    for words in ("It broke.", "It is late.", "I lost it.")
]
LEASES = [
    f"LEASE\n\nThe parties agree as follows:\n\n1. Rent is {rent}.\n\nSigned in two copies."
    for rent in ("ten pounds", "due weekly", "fixed")
]
PROSE = [
    "Please find the survey attached. The pier is rotten.\n\nPlease send me a summary by Friday.",
    "You are invited to the fair. Bring a chair.\n\nWhat a day it will be!",
    "The council met on Monday. It approved a bridge.",
]
TEMPLATES = [
    "{}",
    "Summarize this call:\n\n{}",
    "Summarise the following: {}",
    "Write three bullet points. Do not use names.\n\n{}",
    "You work for a plumber. Our clients are busy.\n\nRules:\n- be brief\n- no names\n\n"
    "Transcript:\n{}\n\nSummary:",
    "<instructions>Give me the gist.</instructions>\n<transcript>\n{}\n</transcript>\nBe brief.",
    'Condense the text below.\n"""{}"""',
    "Here is a document.\n```\n{}\n```\nWhat was decided? Answer in JSON.",
    "{}\n\nSummarize the above in two sentences.",
    "{}\n\n---\nKeep it under 50 words.",
    "{}\n\nTL;DR:",
    "### Instruction:\nTake minutes.\n\n### Input:\n{}\n\n### Response:\n",
    "Maak hiervan een korte samenvatting.\n\n{}",
    "Meeting notes needed for the CRM:\n{}",
    "Example\nTranscript:\nA: Hi.\nB: Bye.\nSummary: They part.\n\nTranscript:\n{}\nSummary:",
    "Summarize the call.\r\n\r\n{}\r\n",
]


def sources(prompts):
    shared = SharedText(prompts)
    return [prompt[slice(*source_span(prompt, shared))] for prompt in prompts]


@pytest.mark.parametrize("texts", [CALLS, CHATS, HEADED, LEASES, PROSE], ids=lambda t: t[0][:5])
@pytest.mark.parametrize("template", TEMPLATES)
def test_instructions_come_off_and_a_shared_greeting_stays(template, texts):
    assert sources([template.format(text) for text in texts]) == texts


@pytest.mark.parametrize("texts", [CALLS, PROSE], ids=["calls", "prose"])
def test_many_prompts_on_the_same_sources(texts):
    prompts = [template.format(text) for template in TEMPLATES for text in texts]
    assert sources(prompts) == texts * len(TEMPLATES)


@pytest.mark.parametrize("text", [CALLS[0], PROSE[2]])
@pytest.mark.parametrize(
    "template",
    [
        "Summarize the call of 3 May with Ida:\n{}",
        "Please write a summary of this call. Keep it short.\n\n{}",
        "Transcript:\n{}\n\nNow summarize it.",
    ],
)
def test_a_plain_request_comes_off_though_no_row_shares_it(template, text):
    assert sources([template.format(text)]) == [text]


def test_a_prompt_with_no_source():
    assert sources(["Summarize the call."] * 3) == [""] * 3
