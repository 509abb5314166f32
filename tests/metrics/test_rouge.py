import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from sumtrace.metrics.rouge import KINDS, Rouge

WORDS = [
    "The",
    "ferries",
    "ferry",
    "running",
    "ran",
    "was",
    "dying",
    "café",
    "U.S.",
    "3.5",
    "don't",
    "skies",
    "generously",
]
texts = st.lists(st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join), max_size=4)


@given(texts, texts)
def test_it_equals_rouge_score(reference, summary):
    stock = RougeScorer(KINDS, use_stemmer=True).score("\n".join(reference), "\n".join(summary))
    assert Rouge().compare(reference, summary) == {kind: stock[kind].fmeasure for kind in KINDS}


def test_only_lsum_forgives_the_order_of_sentences():
    scores = Rouge().compare(["Fog came.", "Ships\nwaited."], ["Ships waited.", "Fog came."])
    assert (scores["rougeL"], scores["rougeLsum"]) == (0.5, 1)


@pytest.mark.parametrize(
    ("language", "reference", "summary"),
    [
        ("en", "渡轮晚点", "渡轮停航"),
        ("en", "Паром опоздал", "паром ушёл"),
        ("hi", "नौका देरी", "नौका रुकी"),
        ("de", "Fähre verspätet", "Fähre versäumt"),
    ],
)
def test_other_languages_are_scored_by_their_own_words(language, reference, summary):
    assert Rouge(language).compare([reference], [summary])["rouge1"] == 0.5
