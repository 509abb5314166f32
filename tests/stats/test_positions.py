import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumtrace.stats.positions import median, positions, spread


def test_a_position_is_the_middle_of_the_sentence():
    assert positions(4) == pytest.approx([0.125, 0.375, 0.625, 0.875])


def test_a_sentence_spreads_over_the_bins_that_it_overlaps():
    assert spread(np.array([0, 1.0, 0, 0]), 3) == pytest.approx([1 / 3, 2 / 3, 0])


@given(st.integers(1, 200), st.integers(1, 40))
def test_even_weights_fill_the_bins_evenly(n, bins):
    assert spread(np.full(n, 1 / n), bins) == pytest.approx(np.full(bins, 1 / bins))


def test_medians():
    assert median(np.array([0.75, 0.25])) == pytest.approx(1 / 3)
    assert median(np.array([0.5, 0, 0, 0.5])) == pytest.approx(0.5)
