"""The array code against plain loops."""

import numpy as np
import pytest

from sumtrace.attribution.calibration import fast_weights
from sumtrace.attribution.cover import cover, shares_of
from sumtrace.attribution.features import features
from sumtrace.attribution.lexicon import Lexicon
from sumtrace.attribution.matches import match
from sumtrace.attribution.ring import around, read_ring
from sumtrace.backends.static import static_vectors
from sumtrace.text.function_words import FUNCTION_WORDS
from sumtrace.text.stems import term

SOURCE = (
    "The orchard lost 40 trees in the storm.",
    "Its owners will replant with 30 pears.",
    "It was.",
    "The storm also tore the roof from a barn near the orchard.",
)
SUMMARY = ("A gale felled 40 trees, to be replaced with pears.", "The barn lost its rooftop.")


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon(static_vectors(), "en", english_only=True)


def plain_likeness(ours, theirs):
    if term(ours, "en") == term(theirs, "en"):
        return 1
    (first, second), _ = static_vectors().words([ours, theirs])
    alike = np.clip((first @ second - 0.15) / 0.7, 0, 0.95)
    return alike * (0.3 if ours.isdigit() and theirs.isdigit() else 1)


def test_each_word_gets_its_nearest_match(lexicon):
    def content(text):
        return [word for word in lexicon.words(text) if word not in FUNCTION_WORDS]

    def row(word):
        return [max([0, *(plain_likeness(word, w) for w in content(text))]) for text in SOURCE]

    expected = [r for text in SUMMARY for r in [*map(row, content(text)), [0] * len(SOURCE)]]
    found = match(lexicon.read(SUMMARY), lexicon.read(SOURCE))
    assert found.meaning == pytest.approx(np.array(expected), abs=1e-5)


def test_word_pairs_and_letters_are_found_where_they_stand(lexicon):
    found = match(lexicon.read(["the rooftop"]), lexicon.read(["the roof", "top", "the rooftops"]))
    assert found.bigram[0].tolist() == [0, 0, 1]
    # " the", "the ", " roo", "roof", "ooft", "ofto", "ftop", "top "
    assert found.letters[:8].T.tolist() == [
        [1, 1, 1, 1, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0, 1],
        [1, 1, 1, 1, 1, 1, 1, 0],
    ]


def test_cover_equals_the_plain_one():
    rng = np.random.default_rng(0)
    found, weights = rng.random((7, 6), dtype=np.float32) ** 3, rng.random(7)
    owner, sentences = np.array([0, 0, 0, 1, 1, 1, 1]), range(6)
    measured = cover("x", found, shares_of(weights, owner), owner)
    for j in (0, 1):

        def mean(of_word, own=owner == j):
            return np.average([of_word(row) for row in found[own]], weights=weights[own])

        def adds(i, taken):
            return mean(lambda row: max(row[i] - max((row[k] for k in taken), default=0), 0))

        gain, taken = np.zeros(6), []
        for _ in range(4):
            best = max(sentences, key=lambda i: round(adds(i, taken), 5))
            gain[best] += adds(best, taken)
            taken.append(best)
        rooted = {
            "alone": [adds(i, [k for k in sentences if k != i]) for i in sentences],
            "credit": [mean(lambda r, i=i: max(r) * r[i] ** 3 / sum(r**3)) for i in sentences],
            "beyond best": [adds(i, [] if i == taken[0] else taken[:1]) for i in sentences],
            "gain": gain,
        }
        assert measured["x cover"][j] == pytest.approx([adds(i, []) for i in sentences], abs=1e-5)
        for name, values in rooted.items():
            assert measured[f"x {name}"][j] ** 2 - 1e-3 == pytest.approx(values, abs=1e-4), name


def test_neighbours_wrap_around():
    assert around(np.array([[4.0, 0, 0, 0, 8]]), 1).tolist() == [[4, 2, 0, 4, 2]]
    assert around(np.array([[4.0, 0, 0, 0, 8]]), 20).tolist() == [[2, 3, 3, 3, 1]]


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_network_equals_the_plain_one_and_reads_every_feature(lexicon, language):
    known = features(lexicon.read(SUMMARY), read_ring(SOURCE, None, lexicon))
    weights, _ = fast_weights(language)
    for network, named in [(weights.prose, known.pairs), (weights.support, known.rows)]:
        assert network.inputs.keys() == named.keys()
        units = np.array(network.intercepts)
        for name, each in network.inputs.items():
            units += np.clip(named[name][0, 0], each.low, each.high) * np.array(each.slopes)
        plain = units[0] + np.maximum(units[1:], 0) @ network.outputs
        assert network.logits(named)[0, 0] == pytest.approx(plain, abs=1e-3)
