import pickle
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumtrace.errors import DocumentError, InputError
from sumtrace.summarizers.extractive import at_random, textrank
from sumtrace.summarizers.registry import load_systems
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime
from sumtrace.types.text import Document

SOURCE = split_source(Document("d", (tuple(f"Crate {n} holds pears." for n in range(6)),)))
sentences = st.lists(
    st.lists(st.sampled_from(["a", "b", "c", "d", "e", "f", "g", "港", "?"]), max_size=7).map(
        " ".join
    ),
    min_size=1,
    max_size=12,
)


def load(spec, seed=0, cache=True, **settings):
    systems = load_systems(spec, Generation(**settings), seed=seed, runtime=Runtime(), cache=cache)
    (system,) = systems.values()
    return system


@pytest.mark.parametrize(
    ("spec", "selected"), [("lead-2", (0, 1)), ("tail-2", (4, 5)), ("tail-9", (0, 1, 2, 3, 4, 5))]
)
def test_lead_and_tail(spec, selected):
    (reply,) = load(spec).run([SOURCE])
    assert reply.selected == selected
    assert reply.text == tuple(SOURCE.texts[index] for index in selected)


def test_random_is_uniform_over_seeds():
    firsts = Counter(at_random(SOURCE.texts, seed)[0] for seed in range(1200))
    assert all(150 < firsts[index] < 250 for index in range(6))


@pytest.mark.parametrize("ranking", [at_random, textrank])
@given(texts=sentences, data=st.data())
def test_rankings_are_blind_to_order(ranking, texts, data):
    shuffled = data.draw(st.permutations(texts))
    assert [texts[i] for i in ranking(texts, 0)] == [shuffled[i] for i in ranking(shuffled, 0)]


@given(sentences)
def test_textrank_ranks_as_the_dense_formula(texts):
    tokens = [[word for word in text.split() if word != "?"] for text in texts]
    logs = [np.log(max(len(t), 2)) for t in tokens]
    shared = np.array([[len(set(a) & set(b)) for b in tokens] for a in tokens], dtype=float)
    edges = shared / np.add.outer(logs, logs)
    np.fill_diagonal(edges, 0)
    walk = edges / np.maximum(edges.sum(axis=0), 1e-12)
    exact = np.linalg.solve(np.eye(len(texts)) - 0.85 * walk, np.full(len(texts), 0.15))
    assert np.all(np.diff(exact[textrank(texts, 0)]) < 1e-4)


def test_max_words_cuts_at_a_sentence_and_records_it():
    (reply,) = load("tail-1", max_words=13).run([SOURCE])
    assert reply.selected == (2,)
    assert reply.truncation.cause == "--max-words 13"
    assert reply.truncation.kept == pytest.approx(0.5, abs=0.01)
    assert load("tail-1", max_words=24).run([SOURCE])[0].truncation is None


def test_a_system_is_rebuilt_from_its_recipe():
    system = load("random-2", seed=5)
    assert pickle.loads(pickle.dumps(system)).run([SOURCE]) == system.run([SOURCE])


@pytest.mark.parametrize(
    ("function", "reason"),
    [(lambda text: 1 / 0, "raised ZeroDivisionError"), (lambda text: {}, "returned dict")],
)
def test_a_functions_failure_is_one_documents(function, reason):
    (failure,) = load(function).run([SOURCE])
    assert isinstance(failure, DocumentError)
    assert reason in str(failure)


@pytest.mark.parametrize("kind", [ValueError, DocumentError])
def test_a_failure_quotes_nothing_in_a_run_that_keeps_no_text(kind):
    def fussy(text):
        raise kind(text)

    settings = {"seed": 0, "runtime": Runtime(), "cache": True, "keep_text": False}
    (failure,) = load_systems(fussy, Generation(), **settings)["fussy"].again().run([SOURCE])
    assert str(failure) == f"the function raised {kind.__name__}"


def test_functions_with_one_name_never_share_replies():
    assert load({"mine": lambda text: "One."}).run([SOURCE])[0].text == "One."
    assert load({"mine": lambda text: ["Two."]}).run([SOURCE])[0].text == ("Two.",)


def test_a_modules_replies_are_kept_until_it_is_edited(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    module = tmp_path / "counting.py"
    module.write_text(
        "calls = []\ndef run(text):\n    calls.append(1)\n    return f'{len(calls)}.'"
    )

    def reply(system):
        return system.run([SOURCE])[0].text

    try:
        assert reply(load("python/counting:run")) == reply(load("python/counting:run")) == "1."
        assert reply(load("python/counting:run").again()) == "2."
        module.write_text(module.read_text() + "  # edited")
        assert reply(load("python/counting:run")) == "3."
    finally:
        sys.modules.pop("counting", None)


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        ("lead-0", "There is no system"),
        ("gpt-4o", "openai/MODEL"),
        ("hf/", "There is no system"),
        ("python/json", "MODULE:FUNCTION"),
        ("python/json:absent", "AttributeError"),
        ("python/math:pi", "not a function"),
        ({"reference": "lead-3"}, "taken"),
        ([lambda text: "a", lambda text: "b"], "Two systems"),
        ({"mine": 3}, "not int"),
    ],
)
def test_bad_systems(systems, message, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    with pytest.raises(InputError, match=message):
        load(systems)


@pytest.mark.parametrize(
    "settings",
    [{"timeout": 0}, {"temperature": float("nan")}, {"sentences": 0}, {"parameters": {"a": {1}}}],
)
def test_bad_settings(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        Generation(**settings)
