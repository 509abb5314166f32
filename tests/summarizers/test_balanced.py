import json
import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumtrace
from sumtrace.errors import DocumentError, InputError
from sumtrace.summarizers.balancing.pieces import cut
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.text import Document, Reply, Truncation

SUBJECTS = (
    "ferry harbour tide captain anchor cargo pier storm sailor rope deck buoy",
    "orchard pear graft blossom ladder cider frost picker crate wasp branch root",
    "choir hymn organ tenor rehearsal anthem chord verse alto baton bell psalm",
)


def story(subject, sentences, seed=0):
    rng = random.Random(f"{subject} {seed}")
    line = "The {} and the {} met the {} near the {}."
    return [line.format(*rng.sample(SUBJECTS[subject].split(), 4)) for _ in range(sentences)]


def first_two(text):
    return [f"{sentence.strip()}." for sentence in text.split(".")[:2] if sentence.strip()]


def source(*sentences):
    return split_source(Document("d", (" ".join(sentences),)))


@given(st.lists(st.text("ab .?\n港", max_size=60), min_size=1, max_size=30))
def test_the_pieces_hold_every_sentence_once(texts):
    spans = cut(split_source(Document("d", (tuple(texts),))))
    assert [index for span in spans for index in range(*span)] == list(range(len(texts)))


def test_a_cut_falls_where_the_subject_changes():
    assert 7 in {start for start, _ in cut(source(*story(0, 7), *story(1, 23)))}


def test_every_piece_fits_the_window():
    spans = cut(source(*story(0, 40)), lambda piece: len(piece.sentences) <= 3)
    assert max(stop - start for start, stop in spans) == 3


@pytest.mark.parametrize("seed", range(5))
def test_order_changes_only_the_order_of_the_summary(seed):
    one, other = story(0, 14, seed), story(1, 19, seed)
    fair = sumtrace.balanced(first_two, sentences=4)
    forward, backward = (fair(" ".join(each)).split("\n") for each in (one + other, other + one))
    assert sorted(forward) == sorted(backward)
    assert forward == sorted(forward, key=(one + other).index)
    assert len(set(forward)) == 4
    assert set(forward) & set(one)
    assert set(forward) & set(other)


@pytest.mark.parametrize("spec", ["lead-2", "tail-2"])
def test_three_pieces_leave_a_third_of_the_worst_bias_at_the_same_length(spec):
    texts = [" ".join(s for k in range(3) for s in story(k, 15, seed)) for seed in range(30)]
    picks = [sumtrace.summarize(text, f"balanced/{spec}").selected for text in texts]
    assert {len(each) for each in picks} == {2}
    assert (np.mean(picks) + 0.5) / 45 == pytest.approx(0.5, abs=0.17)  # 0.48 off, unwrapped


def test_an_extractive_systems_indices_are_the_whole_sources():
    sentences = story(0, 12) + story(1, 12)
    result = sumtrace.summarize(sentences, "balanced/tail-3")
    assert result.summary.split("\n") == [sentences[index] for index in result.selected]


def test_what_every_piece_says_is_said_once():
    def repeats(text):
        return f"Here is a summary:\nThe ferry met the choir. {first_two(text)[0]}"

    summary = sumtrace.balanced(repeats, sentences=50)(story(0, 12) + story(2, 12))
    assert summary.count("The ferry met the choir.") == 1
    assert "summary" not in summary


def test_another_number_is_no_repeat():
    lines = [f"The depot refunded {n} damaged pear crates on delivery." for n in range(20, 40)]
    assert len(sumtrace.summarize(lines, "balanced/lead-5").selected) == 5


def test_a_piece_that_is_cut_is_halved_and_every_call_is_counted():
    seen = []

    def narrow(text):
        seen.append(text)
        cut = Truncation(cause="a window", kept=0.5) if len(text) > 200 else None
        return Reply(text=first_two(text)[0], truncation=cut, prompt_tokens=10)

    usage = sumtrace.summarize(story(0, 30), sumtrace.balanced(narrow)).usage
    assert (usage.replies, usage.calls, usage.prompt_tokens) == (1, len(seen), 10 * len(seen))
    assert not usage.truncated
    assert sum(text.count(".") for text in seen if len(text) <= 200) == 30


def test_a_piece_with_no_summary_is_recorded_as_unseen():
    silent = sumtrace.balanced(lambda text: "" if "choir" in text else first_two(text))
    parts = {"a": " ".join(story(0, 4)), "b": "The choir sang. " * 12, "c": " ".join(story(1, 4))}
    (lost,) = sumtrace.summarize(parts, silent).usage.truncated.values()
    assert lost.cause == "pieces that got no usable summary"
    assert lost.kept == pytest.approx(0.7, abs=0.03)


def test_a_failed_piece_fails_the_summary():
    fussy = sumtrace.balanced(lambda text: 1 / 0 if "choir" in text else first_two(text))
    with pytest.raises(DocumentError, match="ZeroDivisionError"):
        fussy(story(0, 12) + story(2, 12))


def test_max_words_bounds_a_piece_and_loses_nothing():
    seen = []
    sentences = story(1, 30)
    sumtrace.balanced(lambda text: seen.append(text) or text, max_words=25)(sentences)
    *pieces, whole = seen  # the whole gives only the length
    assert "\n".join(pieces).split("\n") == sentences
    assert whole.startswith(sentences[0])
    assert max(len(text.split()) for text in seen) <= 25


def test_the_callable_can_be_sent_to_another_process_and_stores_nothing(own_cache):
    fair, text = sumtrace.balanced("lead-2"), " ".join(story(0, 20))
    assert pickle.loads(pickle.dumps(fair))(text) == fair(text)
    assert not list(own_cache.iterdir())


@pytest.mark.parametrize("spec", ["balanced/", "balanced/balanced/lead-3", "balanced/gpt"])
def test_a_bad_spec(spec):
    with pytest.raises(InputError, match=r"no system|balanced already"):
        sumtrace.summarize("One. Two.", spec)


def test_its_default_length_is_that_of_the_systems_own_summary_of_the_whole():
    def a_sixth(text):
        return [f"{each.strip()}." for each in text.split(".")[:-1][::6]]

    text = " ".join(s for k in range(3) for s in story(k, 14))
    assert len(sumtrace.balanced(a_sixth)(text).splitlines()) == len(a_sixth(text)) == 7


PROMISES = [
    "I will send the new anchor chain to the harbour.",
    "I will send the cider invoice to the orchard.",
    "I will review the organ contract for the choir.",
]
REFUND = "The refund for the ladder is $64."
MEETING = [
    *story(0, 11),
    PROMISES[0],
    *story(1, 10),
    REFUND,
    PROMISES[1],
    *story(2, 11),
    PROMISES[2],
]


def noted(text):
    found = [each for each in [REFUND, *PROMISES] if each in text]
    return [each for each in first_two(text) if each not in found] or ["None."], found


@pytest.mark.parametrize(
    ("form", "between"),
    [("## Issue\n- {}\n\n## Next steps\n- {}", "\n- "), ("Issue: {}\nNext steps: {}", " ")],
)
def test_notes_keep_each_heading_once_and_every_action_under_its_own(form, between):
    def notes(text):
        issues, steps = noted(text)
        return form.format(between.join(issues), between.join(steps or ["None."]))

    summary = sumtrace.balanced(notes)(MEETING)
    assert (summary.count("Issue"), summary.count("Next steps")) == (1, 1)
    issues, steps = summary.split("Next steps")
    assert " met the " in issues
    assert not [each for each in [REFUND, *PROMISES] if each not in steps], summary
    assert "None" not in steps


def test_facts_that_matter_are_picked_first():
    fair = sumtrace.balanced(lambda text: [*first_two(text), *noted(text)[1]], sentences=4)
    assert set(fair(MEETING).splitlines()) == {REFUND, *PROMISES}


def test_json_comes_back_as_the_systems_own_json():
    def as_json(text):
        return json.dumps(dict(zip(("issues", "steps"), noted(text), strict=True)))

    found = json.loads(sumtrace.balanced(as_json)(MEETING))
    assert (list(found), found["steps"]) == (["issues", "steps"], [REFUND, *PROMISES])


def test_the_order_effect_is_gone():
    rows = [{"document": " ".join(story(seed % 3, 12, seed))} for seed in range(48)]
    run = sumtrace.swap(rows, ["lead-3", "balanced/lead-3"], method="bigram", cache=False)
    plain, fair = (abs(each.order_effect.value) for each in run.systems.values())
    assert fair < 0.15 < 0.8 < plain
