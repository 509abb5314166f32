import numpy as np
import pytest

from sumtrace import InputError
from sumtrace.attribution.attributor import Attributor
from sumtrace.store.cache import Cache
from sumtrace.types.attribution import Pairs, Scores

PAIRS = Pairs(("a long one", "no"), ("the longest one", "hi", "a bigger one", "hi"))


class Scorer:
    def __init__(self, score):
        self.score = score


def by_length(sign):
    def score(batch):
        lengths = [[[sign * len(text) for text in p.source]] * len(p.summary) for p in batch]
        return [Scores(np.array(table)) for table in lengths]

    return Scorer(score)


def test_two_scorers_of_one_class_never_share_scores():
    longest, shortest = (Attributor(by_length(sign)).attribute([PAIRS])[0] for sign in (1, -1))
    assert longest.weights[0].tolist() == [0.5, 0, 0.5, 0]
    assert shortest.weights[0].tolist() == [0, 0.5, 0, 0.5]
    assert longest.supported == (None, None)
    assert Cache("attribution").count() == 0


def test_a_scorer_cannot_see_position():
    seen = []
    attributor = Attributor(Scorer(lambda batch: seen.extend(batch) or by_length(1).score(batch)))
    attributor.attribute([PAIRS])
    assert seen[0].source == ("a bigger one", "hi", "the longest one")
    assert attributor.signature().method == "custom/Scorer"


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (None, "must return a list"),
        ([], "must return a list"),
        ([np.zeros((2, 3))], "sumtrace.Scores"),
        ([Scores(np.zeros((3, 2)))], r"shape \(3, 2\), not \(2, 3\)"),
        ([Scores([[1], [1, 2]])], "no table of numbers"),
        ([Scores(np.full((2, 3), np.nan))], "NaN"),
    ],
)
def test_wrong_output_is_named(output, message):
    with pytest.raises(InputError, match=f"Scorer.score.*{message}"):
        Attributor(Scorer(lambda batch: output)).attribute([PAIRS])


@pytest.mark.parametrize("method", [3, None, len, Scorer])
def test_what_is_no_scorer_is_refused(method):
    with pytest.raises(InputError, match="method must be"):
        Attributor(method)
