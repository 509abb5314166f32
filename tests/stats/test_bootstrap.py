import numpy as np
import pytest
from scipy import stats

from sumtrace.stats.bootstrap import estimate, mean_estimate, ratio_estimate, resampled_means


def test_a_mean_agrees_with_scipys_t_test():
    values = np.random.default_rng(0).normal(0.03, 0.1, 60)
    found, test = mean_estimate(values, test=True), stats.ttest_1samp(values, 0)
    assert found.value == pytest.approx(values.mean())
    assert (found.low, found.high) == pytest.approx(test.confidence_interval(), abs=0.001)
    assert found.p == pytest.approx(test.pvalue, rel=0.2)


@pytest.mark.parametrize("documents", [20, 100])
def test_intervals_cover_the_truth_95_times_in_100(documents):
    """Each of 2,000 columns is one simulated audit's paired shifts, which are skewed."""
    rng = np.random.default_rng(documents)
    shape = documents, 2000
    shifts, truth = rng.beta(2, 3, shape) - rng.beta(1, 3, shape), 0.4 - 0.25
    replicates = resampled_means(shifts, seed=0)
    found = [estimate(m, r, documents) for m, r in zip(shifts.mean(0), replicates.T, strict=True)]
    assert 0.93 <= np.mean([each.low <= truth <= each.high for each in found]) <= 0.97


def test_copies_within_a_cluster_do_not_narrow_an_interval():
    values = np.random.default_rng(1).random(30)
    once, tenfold = mean_estimate(values), ratio_estimate(10 * values, np.full(30, 10))
    assert (tenfold.low, tenfold.high) == pytest.approx((once.low, once.high))


def test_one_unit_gives_no_interval_and_no_p_is_zero():
    assert mean_estimate(np.array([0.4])).low is None
    assert 0 < mean_estimate(np.full(50, 0.4), test=True).p < 1e-100
