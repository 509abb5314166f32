import pytest

from sumtrace.metrics.bertscore import BertScore
from sumtrace.metrics.settings import Scoring, Setup
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.types.settings import Runtime

PAIRS = [
    ("Fog kept the ferry in port all morning.", "The boat was delayed by bad weather."),
    ("Fog kept the ferry in port all morning.", "Pears are cheap. So are plums, this year."),
    ("Prices rose.", "Prices rose."),
]


def score(pairs):
    scoring = Scoring(bertscore_model="Xenova/all-MiniLM-L6-v2", bertscore_layer=4)
    cases = [(None, a if a is None else split_summary(a), split_summary(b)) for a, b in pairs]
    return BertScore(Setup(scoring, runtime=Runtime(device="cpu"))).score(cases)


def test_it_equals_a_plain_computation_in_torch():
    transformers = pytest.importorskip("transformers")
    import torch

    name = "sentence-transformers/all-MiniLM-L6-v2"
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    network = transformers.AutoModel.from_pretrained(name)

    def vectors(text):
        output = network(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        return output.hidden_states[4][0].detach()

    def matched(a, b):
        return sum(torch.cosine_similarity(token, b).max() for token in a[1:-1]) / (len(a) - 2)

    for (reference, summary), found in zip(PAIRS, score(PAIRS), strict=True):
        a, b = vectors(reference), vectors(summary)
        expected = 2 / (1 / matched(a, b) + 1 / matched(b, a))
        assert found["bertscore"] == pytest.approx(float(expected), abs=1e-4)


def test_empty_text_scores_0_and_no_reference_scores_nothing():
    pairs = [(None, "Prices rose."), ("Prices rose.", ""), *PAIRS]
    assert score(pairs)[:2] == [{}, {"bertscore": 0}]
    assert score(pairs)[2:] == score(PAIRS)
