from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumtrace import InputError, Method, ModelError, Runtime
from sumtrace.attribution import lexicon, matches
from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.fast import Fast
from sumtrace.attribution.ordering import ring_source
from sumtrace.backends import static
from sumtrace.backends.tokens import Tokens
from sumtrace.types.attribution import Pairs

SOURCE = (
    "The council closed the old bridge on Monday.",
    "Engineers had found cracks in two of its piers.",
    "It rained.",
    "Repairs will cost four million pounds.",
    "A ferry will carry commuters until the spring.",
    "Engineers had found cracks in two of its piers.",
    "The town's bakery won a prize for its rye bread.",
)
SUMMARY = (
    "Two piers were cracked, inspectors discovered.",
    "Commuters will take a ferry while repairs costing four million pounds are made.",
    "Astronomers photographed a distant galaxy with a new telescope.",
)
SMALL_CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
METHODS = [
    Method("fast"),
    Method("accurate"),
    Method("bigram"),
    Method("bertscore", model="Xenova/all-MiniLM-L6-v2"),
    Method("paper", model=SMALL_CROSS_ENCODER),
]


def attribute(summary=SUMMARY, source=SOURCE, method="fast", cache=False):
    return Attributor(method, cache).attribute([Pairs(summary, source)])[0]


def sources(attribution):
    return [np.flatnonzero(row).tolist() for row in attribution.weights]


@pytest.mark.parametrize("method", ["fast", "accurate"])
def test_a_paraphrase_a_fusion_and_a_claim_from_nowhere(method):
    found = attribute(method=method)
    assert sources(found) == [[1, 5], [3, 4], []]
    assert found.supported == (True, True, False)


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_rotating_the_source_only_rotates_the_result(method):
    attributor = Attributor(method, cache=False)
    turned = [Pairs(SUMMARY, SOURCE[step:] + SOURCE[:step]) for step in (0, 1, 4)]
    plain, *moved = (attributor.attribute([pairs])[0] for pairs in turned)
    for step, found in zip((1, 4), moved, strict=True):
        assert (found.weights == np.roll(plain.weights, -step, axis=1)).all()
        assert (found.scores.pairs == np.roll(plain.scores.pairs, -step, axis=1)).all()
    assert plain.weights[0, 1] == plain.weights[0, 5] > 0


@pytest.mark.parametrize("method", METHODS[2:], ids=lambda method: method.name)
def test_shuffling_the_source_only_permutes_a_baseline(method):
    order = np.random.default_rng(0).permutation(len(SOURCE))
    moved = attribute(source=tuple(SOURCE[i] for i in order), method=method)
    assert (moved.scores.pairs == attribute(method=method).scores.pairs[:, order]).all()


@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=12))
def test_a_ring_opens_at_its_least_rotation(letters):
    ring = ring_source(Pairs((), tuple(letters)))
    assert list(ring.source) == min(letters[k:] + letters[:k] for k in range(len(letters)))
    assert [ring.source[place] for place in ring.places] == letters


def test_a_score_does_not_depend_on_its_batch_mates():
    attributor = Attributor(cache=False)
    alone = attributor.attribute([Pairs(SUMMARY[1:2], SOURCE)])[0].scores
    among = attributor.attribute([Pairs(SOURCE, SUMMARY), Pairs(SUMMARY, SOURCE)])[1].scores
    assert among.pairs[1] == pytest.approx(alone.pairs[0], abs=1e-4)
    assert among.support[1] == pytest.approx(alone.support[0], abs=1e-4)


def test_a_source_read_in_blocks_by_a_full_lexicon_gives_the_same_scores(monkeypatch):
    whole = attribute()
    monkeypatch.setattr(matches, "_CELLS_AT_ONCE", 300)
    monkeypatch.setattr(matches, "_SENTENCES_AT_ONCE", 2)
    monkeypatch.setattr(static, "_MOST_WORDS", 1)
    monkeypatch.setattr(static, "_load", static.StaticVectors)
    attributor = Attributor(cache=False)
    attributor.attribute([Pairs(("Rain.",), ("Snow fell.",))])
    (found,) = attributor.attribute([Pairs(SUMMARY, SOURCE)])
    assert found.scores.pairs == pytest.approx(whole.scores.pairs, abs=1e-4)


def test_threads_that_share_an_attributor_get_what_one_thread_gets():
    asked = [Pairs(SUMMARY, (*SOURCE, f"Ferry {n} has {n * 7} seats.")) for n in range(24)]
    expected = Attributor(cache=False).attribute(asked)
    shared = Attributor()
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda pairs: shared.attribute([pairs])[0], asked))
    for ours, theirs in zip(found, expected, strict=True):
        assert ours.scores.pairs == pytest.approx(theirs.scores.pairs, abs=1e-5)


@pytest.mark.parametrize(
    ("method", "reader", "name"),
    [(METHODS[0], lexicon.Lexicon, "words"), (METHODS[3], Tokens, "ids")],
)
def test_a_second_summary_does_not_read_the_source_again(method, reader, name, monkeypatch):
    attributor, read, plain = Attributor(method, cache=False), [], getattr(reader, name)
    attributor.attribute([Pairs(SUMMARY[:1], SOURCE)])
    monkeypatch.setattr(reader, name, lambda self, text: read.append(text) or plain(self, text))
    attributor.attribute([Pairs(SUMMARY[1:2], SOURCE)])
    assert SUMMARY[1] in str(read)
    assert SOURCE[0] not in str(read)


def test_a_copy_has_one_certain_source():
    found = attribute(("repairs will cost four million pounds",))
    assert found.scores.pairs.tolist() == [[0, 0, 0, 1, 0, 0, 0]]


def test_a_number_tells_two_like_sentences_apart():
    source = (
        "The north mill made 340 tonnes of flour.",
        "The north mill made 915 tonnes of flour.",
    )
    scores = attribute(("Flour output was 915 tonnes.",), (*source, *SOURCE)).scores.pairs[0]
    assert scores.argmax() == 1


def test_a_sentence_longer_than_the_window_is_read_to_its_end():
    long = "and so on, " * 300 + "until a walrus stole the lighthouse keeper's accordion."
    assert sources(attribute(("A walrus took the keeper's accordion.",), (*SOURCE, long))) == [[7]]


def test_text_with_no_tokens_or_with_the_models_markers_is_scored():
    found = attribute(("\u200b", "[SEP] [CLS]", "🙂"), ("[SEP]", "", "..."))
    assert np.isfinite(found.scores.pairs).all()


def test_only_new_sentences_are_scored_again(monkeypatch):
    first, asked, score = attribute(SUMMARY[:2], cache=True), [], Fast.score
    monkeypatch.setattr(Fast, "score", lambda self, b: asked.extend(b) or score(self, b))
    again = attribute(SUMMARY, SOURCE[2:] + SOURCE[:2], cache=True)
    assert [pairs.summary for pairs in asked] == [SUMMARY[2:]]
    assert (again.scores.pairs[:2] == np.roll(first.scores.pairs, -2, axis=1)).all()


GERMAN = (
    "Der Stadtrat hat die alte Brücke am Montag für den gesamten Verkehr gesperrt.",
    "Ingenieure hatten zuvor tiefe Risse in zwei ihrer Pfeiler gefunden.",
    "Bis zum Frühjahr bringt eine Fähre die Pendler über den Fluss.",
    "Die Bäckerei am Markt gewann einen Preis für ihr Roggenbrot.",
)
CHINESE = ("市议会周一关闭了老桥。", "工程师在两个桥墩上发现了裂缝。", "面包店的黑麦面包获了奖。")


@pytest.mark.parametrize(("source", "warns"), [(GERMAN, True), (CHINESE, True), (SOURCE, False)])
def test_text_that_the_model_cannot_read_gets_a_warning_with_the_fix(source, warns):
    attributor = Attributor(cache=False)
    (found,) = attributor.attribute([Pairs(source[:1], source)])
    assert any("--language" in warning for warning in found.warnings) == warns
    assert attributor.attribute([Pairs(SUMMARY, SOURCE)])[0].warnings == ()


def test_other_languages_use_the_multilingual_encoder():
    asked = [Pairs(("Zwei Pfeiler sind rissig.",), GERMAN), Pairs(("桥墩出现裂缝。",), CHINESE)]
    found = Attributor(Method(language="de-AT"), cache=False).attribute(asked, gate=False)
    assert [each.scores.pairs.argmax() for each in found] == [1, 1]


def test_a_source_longer_than_was_validated_says_so():
    assert "more than 2,000 sentences" in attribute(SOURCE[:1], SOURCE * 300).warnings[0]


def test_the_support_threshold_can_be_set():
    lenient, strict = (attribute(method=Method(support=bar)) for bar in (0, 1))
    assert (lenient.supported, lenient.weak) == ((True,) * 3, (False, False, True))
    assert all(sources(lenient))
    assert sources(strict) == [[], [], []]


def test_bigram_asks_for_no_gpu():
    assert sources(attribute(method=Method("bigram", runtime=Runtime(device="cuda"))))[1]


@pytest.mark.parametrize(
    ("method", "error", "message"),
    [
        (Method("quick"), InputError, "Choose fast"),
        (Method("bigram", selector="threshold"), InputError, "Choose elbow"),
        (Method("accurate", language="de"), InputError, "--method fast"),
        (Method(runtime=Runtime(device="cuda")), ModelError, "cuda"),
        (Method("bigram", support=0.5), InputError, "Leave out --support"),
        (Method("paper", model="Xenova/all-MiniLM-L6-v2"), ModelError, "not a cross-encoder"),
    ],
)
def test_bad_settings_name_the_fix(method, error, message):
    with pytest.raises(error, match=message):
        attribute(method=method)


@pytest.mark.parametrize("other", ["It was 1.5%.", "It was -15%.", "It was $15.", "It was 15."])
def test_another_number_is_not_a_copy(other):
    assert sources(attribute(("it was 15 %",), (other, "It was 15%."))) == [[1]]


def test_a_long_summary_is_scored_in_parts_and_too_many_pairs_are_refused():
    summary = tuple(f"Crate {n} left." for n in range(300))
    assert sources(attribute(summary, summary[::-1])) == [[299 - n] for n in range(300)]
    with pytest.raises(InputError, match="limit of 20,000,000 pairs"):
        attribute(summary * 20, summary * 20)


def test_a_name_that_a_speaker_gave_stands_for_all_their_turns():
    call = (
        "Agent: Harbour desk, this is Tobias.",
        "Customer: My crossing was cancelled.",
        "Agent: Sorry to hear that.",
        "Agent: I'll post you a new ticket on Tuesday.",
        "Customer: Thank you.",
    )
    (found,) = Attributor(cache=False).attribute([Pairs(("Tobias to mail pass Tues",), call)])
    assert found.weights[0].nonzero()[0].tolist() == [3]
