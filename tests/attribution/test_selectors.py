from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumtrace.attribution.selectors import RULES, best_expected_f1, select

SCORES = np.array([0.1, 0.9, 0.15, 0.8, 0.45, 0.05, 0.2, 0.12, 0.11])


@pytest.mark.parametrize(
    ("rule", "picked"), [("elbow", [1, 3]), ("p75", [1, 3]), ("p80", [1, 3]), ("otsu", [1, 3])]
)
def test_two_clear_sources(rule, picked):
    assert np.flatnonzero(select(SCORES, RULES[rule])).tolist() == picked


@pytest.mark.parametrize(("rule", "count"), [("elbow", 1), ("p75", 5), ("p80", 4), ("otsu", 10)])
def test_the_rules_differ_on_a_slope(rule, count):
    scores = np.r_[np.linspace(0, 0.9, 19), 0.96]
    assert select(scores, RULES[rule]).sum() == count


def test_elbow_also_needs_half_a_deviation_above_the_mean():
    assert select(np.array([0.9, 0.8, 0.6, 0.0]), RULES["elbow"]).tolist() == [1, 1, 0, 0]


@given(
    st.lists(st.sampled_from([0, 0.1, 0.3, 0.31, 0.7, 1]), min_size=1, max_size=12),
    st.sampled_from(list(RULES)),
)
def test_picks_are_the_top_scores_with_ties_whole(scores, rule):
    scores = np.array(scores, dtype=float)
    picked = select(scores, RULES[rule])
    assert (picked == (scores >= scores[picked].min())).all()
    assert (select(scores[::-1], RULES[rule]) == picked[::-1]).all()


@pytest.mark.parametrize(
    ("chances", "count"), [([0.95, 0.2, 0.1], 1), ([0.9, 0.8, 0.1], 2), ([0.3] * 8 + [0.02] * 9, 8)]
)
def test_expected_f1_picks_as_many_as_are_likely(chances, count):
    assert select(np.array(chances), partial(best_expected_f1, missed=0.7)).sum() == count
