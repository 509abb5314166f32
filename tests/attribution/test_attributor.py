import numpy as np
import pytest

from sumtrace import InputError, Method, ModelError, Runtime
from sumtrace.attribution import matches
from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.fast import Fast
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
def test_shuffling_the_source_only_permutes_the_result(method):
    attributor = Attributor(method, cache=False)
    (plain,) = attributor.attribute([Pairs(SUMMARY, SOURCE)])
    order = np.random.default_rng(0).permutation(len(SOURCE))
    (moved,) = attributor.attribute([Pairs(SUMMARY, tuple(SOURCE[i] for i in order))])
    assert (moved.weights == plain.weights[:, order]).all()
    assert moved.scores.pairs == pytest.approx(plain.scores.pairs[:, order], abs=1e-5)
    assert plain.weights[0, 1] == plain.weights[0, 5] > 0


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_a_score_does_not_depend_on_its_batch_mates(precision):
    attributor = Attributor(Method(runtime=Runtime(precision=precision)), cache=False)
    alone = attributor.attribute([Pairs(SUMMARY[1:2], SOURCE)])[0]
    among = attributor.attribute([Pairs(SOURCE, SUMMARY), Pairs(SUMMARY, SOURCE)])[1]
    assert among.scores.pairs[1] == pytest.approx(alone.scores.pairs[0], abs=1e-4)


@pytest.mark.parametrize("precision", ["float16", "int8"])
def test_lower_precision_finds_the_same_sources(precision):
    found = attribute(method=Method(runtime=Runtime(precision=precision)))
    assert sources(found) == [[1, 5], [3, 4], []]
    assert 0 < abs(found.scores.pairs - attribute().scores.pairs).max() < 0.1


def test_a_source_read_in_blocks_gives_the_same_scores(monkeypatch):
    whole = attribute()
    monkeypatch.setattr(matches, "_CHARACTERS_IN_A_BLOCK", 60)
    monkeypatch.setattr(matches, "_CHARACTERS_AT_ONCE", 300)
    assert attribute().scores.pairs == pytest.approx(whole.scores.pairs, abs=1e-4)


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
    again = attribute(SUMMARY, SOURCE[::-1], cache=True)
    assert [pairs.summary for pairs in asked] == [SUMMARY[2:]]
    assert (again.scores.pairs[:2] == first.scores.pairs[:, ::-1]).all()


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
    attributor.attribute([Pairs(source[:1], source)])
    assert any("--language" in warning for warning in attributor.warnings) == warns


def test_other_languages_use_the_multilingual_encoder():
    asked = [Pairs(("Zwei Pfeiler sind rissig.",), GERMAN), Pairs(("桥墩出现裂缝。",), CHINESE)]
    found = Attributor(Method(language="de-AT"), cache=False).attribute(asked, gate=False)
    assert [each.scores.pairs.argmax() for each in found] == [1, 1]


def test_a_source_longer_than_was_validated_says_so():
    attributor = Attributor(cache=False)
    attributor.attribute([Pairs(SOURCE[:1], SOURCE * 72)])
    assert "more than 500 sentences" in attributor.warnings[0]


@pytest.mark.parametrize(
    ("method", "error", "message"),
    [
        (Method("quick"), InputError, "Choose fast"),
        (Method("bigram", selector="threshold"), InputError, "Choose elbow"),
        (Method("accurate", language="de"), InputError, "--method fast"),
        (Method(runtime=Runtime(device="cuda")), ModelError, "onnxruntime-gpu"),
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
