import numpy as np
import pytest

from sumtrace.attribution.spans import link
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.attribution import Attribution, Scores
from sumtrace.types.text import Document

SOURCE = (
    "Heavy fog closed the harbour on Monday, officials confirmed.",
    "The bakery on the quay has new owners.",
    "Nobody was hurt.",
    "Stranded passengers slept in the school gym overnight.",
)
FUSED = "Thick fog shut the harbour, and exhausted passengers slept in a gym."


def linked(sentence, picks, source=SOURCE, calibrated=True):
    """Link one sentence, for which a method chose `picks`."""
    whole, summary = split_source(Document("source", (source,))), split_summary((sentence,))
    picked = np.isin(np.arange(len(source)), picks)[None].astype(float)
    scores = Scores(0.9 * picked + 0.01, np.ones(1) if calibrated else None)
    attribution = Attribution(scores, picked / max(len(picks), 1), (bool(picks),))
    links = link(summary, whole, attribution)
    shown = [
        (summary.text[s.start : s.end], s.source, whole.text[s.source_start : s.source_end])
        for s in links.spans[0]
    ]
    return links, shown


@pytest.mark.parametrize("picks", [[0, 3], [0], [3]])
def test_each_half_of_a_fused_sentence_finds_its_source_though_it_was_not_picked(picks):
    links, shown = linked(FUSED, picks)
    assert shown == [
        ("Thick fog shut the harbour", 0, "fog closed the harbour"),
        ("and exhausted passengers slept in a gym", 3, "passengers slept in the school gym"),
    ]
    assert links.words[0] == pytest.approx([4, 0, 0, 4], abs=0.05)


def test_a_sentence_is_cut_where_there_is_no_punctuation():
    _, shown = linked("Heavy fog closed the harbour leaving stranded passengers in the gym.", [0])
    assert [source for _, source, _ in shown] == [0, 3]


def test_one_stray_word_adds_no_source():
    links, _ = linked("Heavy fog closed the new harbour.", [0])
    assert links.words.tolist() == [[5, 0, 0, 0]]


def test_a_clause_that_the_source_has_no_word_of_carries_no_weight():
    links, shown = linked("Fog closed the harbour, a point that readers may find curious.", [0])
    assert links.words.sum() == 3
    assert shown[0][0] == "Fog closed the harbour"


@pytest.mark.parametrize(
    ("sentence", "given"),
    [
        ("Fog closed the harbour after the mayor fled abroad.", ["Fog closed the harbour"]),
        ("Fog closed the harbour and ships sank.", ["Fog closed the harbour"]),
        ("Fog closed the harbour on Friday.", ["Fog closed the harbour"]),
        ("Thick fog shut the harbour early.", ["Thick fog shut the harbour early"]),
        ("Fog and a violent dockers' strike closed the harbour.", ["Fog", "closed the harbour"]),
    ],
)
def test_a_span_covers_only_what_its_source_gave(sentence, given):
    _, shown = linked(sentence, [0])
    assert [text for text, _, _ in shown] == given


def test_a_paraphrase_with_no_shared_word_keeps_its_pick():
    links, shown = linked("Everyone escaped injury.", [2])
    assert links.words.tolist() == [[0, 0, 3, 0]]
    assert shown == [("Everyone escaped injury", 2, "Nobody was hurt.")]


def test_an_unsupported_sentence_has_no_words_or_spans():
    links, shown = linked(FUSED, [])
    assert (links.position, shown) == (None, [])


def test_an_uncalibrated_method_keeps_its_sentence_weights_and_its_picks():
    links, shown = linked(FUSED, [0, 1], calibrated=False)
    assert links.words.tolist() == [[0.5, 0.5, 0, 0]]
    assert {source for _, source, _ in shown} <= {0, 1}


@pytest.mark.parametrize("twin", ["Gulls circled the red mast.", "Gulls circled the tall mast."])
@pytest.mark.parametrize("turn", range(5))
def test_a_tie_is_shared_and_rotating_the_source_only_rotates_the_result(twin, turn):
    source = ("Gulls circled the red mast.", *SOURCE[:3], twin)
    sentence = "Fog closed the harbour, and gulls circled the mast."
    plain, before = linked(sentence, [1], source)
    turned, after = linked(sentence, [(1 + turn) % 5], tuple(np.roll(source, turn).tolist()))
    assert plain.words[0, 0] == pytest.approx(plain.words[0, 4])
    assert plain.words[0, 0] > 1
    if twin != source[0]:
        assert turned.candidates[0] == [(index + turn) % 5 for index in plain.candidates[0]]
    assert turned.words == pytest.approx(np.roll(plain.words, turn))
    assert [(source + turn) % 5 for _, source, _ in before] == [source for _, source, _ in after]
