import pytest

from sumtrace.reading.logs.instructions import source_span
from sumtrace.reading.logs.shared_text import SharedText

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
LETTERS = [
    f"Please give {name} the notes. The pier is rotten.\n\nPlease provide a summary of {what}."
    for name, what in (("Ida", "your costs"), ("Max", "the bids"), ("Una", "last year"))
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


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_letter_that_asks_for_notes_keeps_its_words(template):
    assert sources([template.format(text) for text in LETTERS]) == LETTERS


@pytest.mark.parametrize("texts", [CALLS, PROSE], ids=["calls", "prose"])
@pytest.mark.parametrize(
    "template",
    [
        "<|im_start|>system\nIt is day {1}.<|im_end|>\n<|im_start|>user\n{0}<|im_end|>\n"
        "<|im_start|>assistant\n",
        "<|start_header_id|>system<|end_header_id|>\n\nBe dry.<|eot_id|><|start_header_id|>user"
        "<|end_header_id|>\n\nSummarize:\n{0}<|eot_id|>",
        "<s>[INST] <<SYS>>\nBe dry.\n<</SYS>>\n\nSummarize this: {0} [/INST]",
        "System: You take notes.\nUser: Summarize this.\n{0}\nAssistant:",
        "Ticket: T-{1}\nDate: {1} May\n\nWrite notes for the CRM.\n\n{0}",
        "## Role\nClerk of the hall.\n\n## Data\n{0}\n\n## Format\n- Five bullets",
        'Boil this down.\n<call id="{1}">\n{0}\n</call>',
        "{0}\n\nIn two sentences, what is this about?",
        "Summarize.\n{0}\nRemember: no invented facts.",
        '{0}\n\nWrite a summary of the above.\nExample: {{"gist": "..."}}',
    ],
)
def test_chat_templates_fields_and_closing_rules_come_off(template, texts):
    assert sources([template.format(text, n) for n, text in enumerate(texts)]) == texts


def test_a_prompt_with_no_source():
    assert sources(["Summarize the call."] * 3) == [""] * 3
