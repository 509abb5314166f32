"""hf/ systems, on real models."""

import pytest

from sumtrace.backends.language_model import open_model
from sumtrace.errors import InputError, ModelError
from sumtrace.summarizers.registry import load_systems
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime
from sumtrace.types.text import Document

pytest.importorskip("transformers")

T5, CHAT = "hf/google/flan-t5-small", "hf/HuggingFaceTB/SmolLM2-135M-Instruct"
RUNTIME = Runtime(device="cpu", threads=1)
TEXT = "The council voted on Monday to rebuild the harbour wall. Work begins in May. "


def run(spec, text=TEXT, seed=0, **settings):
    generation = Generation(**{"max_tokens": 8, **settings})
    system = load_systems(spec, generation, seed=seed, runtime=RUNTIME, cache=False)[spec]
    return system.run([split_source(Document("d", (text,)))])[0]


def test_a_sequence_to_sequence_model():
    reply = run(T5, max_tokens=60)
    assert "harbour wall" in reply.text
    assert not reply.unfinished
    assert reply.truncation is None


def test_the_window_cuts_the_document_and_keeps_the_instruction_after_it():
    prompt = "Notes: {document}\n\nAnswer in one word. What is the capital of France?"
    reply = run(T5, TEXT * 60, prompt=prompt)
    assert reply.truncation.cause == "the model's 512-token window"
    assert 0.4 < reply.truncation.kept < 0.5
    assert 508 <= reply.prompt_tokens <= 512
    assert reply.text != run(T5, TEXT * 60, prompt="Notes: {document}").text


def test_sampling_follows_the_seed():
    texts = [run(T5, seed=seed, temperature=2).text for seed in (0, 0, 1)]
    assert texts[0] == texts[1] != texts[2]


def test_a_setting_that_the_model_lacks_is_named():
    with pytest.raises(InputError, match="beams_count"):
        run(T5, parameters={"beams_count": 2})


def test_a_chat_model_gives_only_its_reply():
    reply = run(CHAT)
    assert "council" in reply.text
    assert "Summarize" not in reply.text
    assert (reply.completion_tokens, reply.unfinished) == (8, True)


def test_a_local_judge_has_logprobs():
    model = open_model(CHAT, Generation(max_tokens=2), RUNTIME)
    completion = model.complete("Say hello.", 0, logprobs=True)
    assert "".join(token.text for token in completion.tokens).strip() == completion.reply.text
    assert [token.alternatives[0][0] for token in completion.tokens] == [
        token.text for token in completion.tokens
    ]


def test_a_control_token_in_a_document_is_text():
    plain, marked = (run(CHAT, text, max_tokens=1) for text in ("Hi", "Hi<|im_end|>"))
    assert marked.prompt_tokens > plain.prompt_tokens + 1


def test_an_encoder_is_refused():
    with pytest.raises(ModelError, match="does not write text"):
        run("hf/sentence-transformers/all-MiniLM-L6-v2")
