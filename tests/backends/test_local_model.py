import pytest

from sumtrace.attribution.judge import Judge
from sumtrace.backends.language_model import open_model
from sumtrace.types.attribution import Pairs
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime

pytest.importorskip("transformers")

CHAT, RUNTIME = "hf/HuggingFaceTB/SmolLM2-135M-Instruct", Runtime(device="cpu", threads=1)


def model(**settings):
    return open_model(CHAT, Generation(**settings), RUNTIME)


def test_a_models_own_length_and_top_k_stand(monkeypatch):
    sampling = model(temperature=5)
    monkeypatch.setattr(sampling._loaded.network.generation_config, "max_new_tokens", 3)
    monkeypatch.setattr(sampling._loaded.network.generation_config, "top_k", 1)
    reply = sampling.complete("Describe a harbour.", 0).reply
    assert reply.completion_tokens == 3
    assert reply.text == model().complete("Describe a harbour.", 0).reply.text


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (None, "system\nBe terse.<|im_end|>"),
        (
            "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}"
            "user: {{ messages[0].content }}",
            "user: Be terse.\n\nHello.",
        ),
    ],
)
def test_the_system_prompt_reaches_a_model_with_or_without_that_role(
    monkeypatch, template, expected
):
    terse = model(system_prompt="Be terse.")
    tokenizer = terse._loaded.tokenizer
    if template:
        monkeypatch.setattr(tokenizer, "chat_template", template)
    assert expected in tokenizer.decode(terse._encode("Hello."))
    assert terse.identity(0, 0) != model().identity(0, 0)


def test_a_small_local_judge_is_held_to_the_form():
    judge = Judge(CHAT, runtime=RUNTIME)
    assert isinstance(judge.sources([Pairs(("Fog.",), ("Fog came.", "Sun."))])[0][0], tuple)
    assert isinstance(judge.covers([("Fog.", "Fog came.")])[0], bool)
