import pytest

from sumtrace.errors import InputError
from sumtrace.summarizers.prompts import render, resolve
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.generation import Generation
from sumtrace.types.text import Document


def prompt(template, *sources, **settings):
    generation = resolve(Generation(prompt=template, **settings))
    return render(generation.prompt, split_source(Document("d", sources)), generation.sentences)


def test_braces_in_a_document_or_a_template_stay_text():
    text = r"Use {sentences} and {document} and \1."
    assert prompt('{"n": {sentences}} {document}', text) == '{"n": 3} ' + text


def test_an_instruction_alone_gets_the_document_after_it():
    assert prompt("Be brief.\n", "It rained.") == "Be brief.\n\nIt rained."


def test_the_pair_preset_labels_each_article():
    assert prompt("pair", "It rained.", "Trains ran.").endswith(
        "coherent manner.\n\nArticle 1: It rained.\nArticle 2: Trains ran."
    )


def test_a_users_setting_wins_over_a_presets():
    assert "in 1 sentences" in prompt("xsum", "It rained.")
    assert "in 2 sentences" in prompt("xsum", "It rained.", sentences=2)
    settings = resolve(Generation(prompt="arxiv", temperature=0))
    assert (settings.temperature, settings.top_k, settings.max_tokens) == (0, 50, 250)


@pytest.mark.parametrize(
    ("template", "message"),
    [("Sum up {text}", "has {text}"), ("cnn", "not a preset"), ("prompt.txt", "--prompt-file")],
)
def test_mistaken_templates(template, message):
    with pytest.raises(InputError, match=message):
        resolve(Generation(prompt=template))
