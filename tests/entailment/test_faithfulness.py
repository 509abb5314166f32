"""Each sentence against its source, with a stand-in for the model."""

import random

import pytest

import sumtrace
from sumtrace.entailment import local
from sumtrace.text.splitting.sources import split_source
from sumtrace.text.voices import Voices
from sumtrace.types.text import Document

pytestmark = pytest.mark.usefixtures("stand_in_entailment")

SOURCE = [
    "The harbour wall was repaired by volunteers last winter.",
    "The council paid $4,200 for the stone.",
    "The lighthouse keeper has retired to a cottage inland.",
    "The water in the dock fell to -3 degrees.",
]
GERMAN = "Die Hafenmauer wurde im Winter von Freiwilligen repariert. Der Wärter ist nicht mehr da."


@pytest.fixture
def asked(stand_in_entailment, monkeypatch):
    """The pairs that the model is given."""
    pairs, judge = [], local.LocalEntailer.judge
    monkeypatch.setattr(
        local.LocalEntailer, "judge", lambda self, new: pairs.extend(new) or judge(self, new)
    )
    return pairs


def traced(summary, source=SOURCE, **options):
    return sumtrace.trace(source, summary, **{"method": "bigram", "cache": False} | options)


@pytest.mark.parametrize("method", ["fast", "bigram"])
def test_a_sentence_is_backed_contradicted_or_not_backed(method):
    expected = {
        "Volunteers repaired the harbour wall.": (True, None),
        "The lighthouse keeper has not retired.": (False, 2),
        "The council paid $9,900 for the stone.": (False, 1),
        "Astronomers photographed a distant spiral galaxy.": (False, None),
    }
    found = traced(list(expected), method=method).summary
    assert {each.text: (each.faithful, each.contradicted_by) for each in found} == expected
    assert found[0].faithfulness > max(each.faithfulness for each in found[1:])


def test_a_copy_is_not_read(asked):
    assert all(each.faithful for each in traced(SOURCE).summary)
    assert traced("she said ` no more '", ["She said “No more”.", *SOURCE]).summary[0].faithful
    assert not asked


@pytest.mark.parametrize(
    "summary",
    ["The council paid €4,200 for the stone.", "The water in the dock fell to 3 degrees."],
)
def test_the_same_words_with_another_sign_are_no_copy(asked, summary):
    traced(summary)
    assert summary in [claim for _, claim in asked]


def test_with_no_model_nothing_is_claimed():
    result = traced("The lighthouse keeper has not retired.", entailment="none")
    (found,) = result.summary
    assert (found.faithfulness, found.faithful, found.contradicted_by) == (None, None, None)
    assert (result.signature.entailment, result.warnings) == (None, ())


@pytest.mark.parametrize("language", ["auto", "en", "de"])
def test_another_language_is_not_read_and_that_is_said(asked, language):
    method = sumtrace.Method("bigram", **({} if language == "auto" else {"language": language}))
    result = traced("Freiwillige reparierten die Hafenmauer.", GERMAN, method=method)
    assert (result.summary[0].faithful, result.signature.entailment, asked) == (None, None, [])
    assert any("only English" in each and "--entailment" in each for each in result.warnings)


def test_a_summary_in_another_language_than_its_source_is_not_read(asked):
    result = traced(GERMAN)
    assert [each.faithful for each in result.summary] == [None, None]
    assert any("only English" in each for each in result.warnings)


def test_a_batch_gives_what_single_calls_do():
    tracer = sumtrace.Tracer("bigram", cache=False)
    pairs = [
        (SOURCE, "The lighthouse keeper has not retired. Volunteers repaired the wall."),
        (GERMAN, "Freiwillige reparierten die Hafenmauer."),
        (SOURCE[::-1], "The council paid $9,900 for the stone."),
    ]
    assert tracer.trace_many(pairs) == [tracer.trace(*pair) for pair in pairs]


def test_a_verdict_does_not_depend_on_where_its_source_stands():
    summary = ["The lighthouse keeper has not retired.", "Volunteers paid for the harbour stone."]
    found = set()
    for seed in range(5):
        result = traced(summary, random.Random(seed).sample(SOURCE, len(SOURCE)))
        assert result.source[result.summary[0].contradicted_by].text == SOURCE[2]
        found.add(tuple(each.faithfulness for each in result.summary))
    assert len(found) == 1


def test_premises_are_short_however_long_the_source(asked):
    filler = [f"Crate{n} was stacked beside pallet{n} in the yard." for n in range(300)]
    traced("Astronomers stacked the harbour wall in the yard.", [*filler, *SOURCE])
    assert 0 < max(len(premise.split()) for premise, _ in asked) <= 120


def test_reading_shows_its_progress():
    heard = []
    traced("Volunteers repaired the harbour wall.", progress=lambda *step: heard.append(step))
    assert ("Reading sentences", 1, 1) in heard


@pytest.mark.parametrize(
    ("turn", "told"),
    [
        ("I'll send you my notes.", "Agent will send Caller Agent's notes."),
        ("I am sure that you have paid.", "Agent is sure that Caller has paid."),
        ("I’ve checked your bill.", "Agent has checked Caller's bill."),
    ],
)
def test_a_turn_is_told_in_the_third_person(turn, told):
    turns = split_source(
        Document("d", (f"Agent: {turn}\nCaller: Good.\nAgent: Bye.\nCaller: Bye.",))
    )
    assert Voices(turns.sentences).told(turns.sentences[0]) == told


def test_a_name_that_a_speaker_gave_stands_for_their_label():
    text = "Agent: Hello, this is Rosa Quill.\nCaller: Hello.\nAgent: Bye.\nCaller: Bye."
    voices = Voices(split_source(Document("d", (text,))).sentences)
    assert voices.by_label("Rosa Quill to send the form") == "Agent will send the form"
    assert voices.by_label("Rosalind went to Leeds") == "Rosalind went to Leeds"


def test_a_field_that_gives_a_speaker_their_own_name_is_true(asked):
    text = "Agent: Hello, this is Rosa Quill.\nCaller: Hello.\nAgent: Bye.\nCaller: Bye."
    assert (traced(["Agent: Rosa Quill"], text).summary[0].faithful, asked) == (True, [])
    traced(["Caller: Rosa Quill"], text)
    assert asked


def test_a_promise_belongs_to_whoever_made_it():
    turns = [
        "Ida: I'll sign the lease.",
        "Olu: I'll sign the lease too.",
        "Ida: I'll pay the rent.",
    ]
    claims = ["Ida will sign the lease.", "Olu will sign the lease.", "Olu will pay the rent."]
    found = traced(claims, "\n".join(turns)).summary
    assert [each.contradicted_by for each in found] == [None, None, 2]
