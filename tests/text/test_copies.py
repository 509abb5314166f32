import random

from sumtrace.text.copies import Copies


def text(seed, sentences=20):
    rng = random.Random(seed)
    return [" ".join(f"w{rng.randrange(500)}" for _ in range(14)) + "." for _ in range(sentences)]


def originals(*documents):
    return list(map(Copies().original, documents))


def test_case_punctuation_and_splitting_make_no_new_document():
    one = text(0)
    assert originals(one, text(1), [" ".join(one).upper().replace(".", ";")]) == [0, 1, 0]


def test_a_near_copy_is_its_original():
    for seed in range(20):
        one = text(seed)
        assert originals(one, [*one, "Updated at noon."], one[1:], ["By Staff.", *one]) == [0] * 4


def test_shared_boilerplate_makes_no_copy():
    documents = [[*text("terms", 12), *text(seed, 8)] for seed in range(40)]
    assert originals(*documents) == list(range(40))


def test_a_form_that_is_filled_in_differently_is_no_copy():
    forms = [[f"Crate {n} holds part {i} of the order." for i in range(8)] for n in range(10, 50)]
    assert originals(*forms) == list(range(40))


def test_very_short_documents():
    assert originals(["Yes."], ["No."], [""], ["yes"]) == [0, 1, 2, 0]
