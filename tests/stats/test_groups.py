import numpy as np
import pytest

from sumtrace.stats.groups import GROUPS, group_correlation, group_of, group_sums


def test_a_group_does_not_depend_on_the_splitting():
    assert group_of(["One. Two.", "Three."]) == group_of(["One.", "Two.\nThree."])
    assert len({group_of([f"Text {number}."]) for number in range(1000)}) == GROUPS


@pytest.mark.parametrize("truth", [0, 0.9])
def test_group_sums_correlate_as_the_documents_do(truth):
    draw, found = np.random.default_rng(0), []
    for _ in range(50):
        a, b = draw.multivariate_normal([3, -1], [[1, truth], [truth, 1]], 1000).T
        groups = draw.integers(GROUPS, size=1000)
        found.append(group_correlation(group_sums(groups, a), group_sums(groups, b)))
    assert np.mean(found) == pytest.approx(truth, abs=0.04)
