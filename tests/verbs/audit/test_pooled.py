import numpy as np
import pytest
from scipy import stats

from sumtrace.verbs.audit.position.pooled import pooled_tests


@pytest.mark.parametrize("size", [40, 3000])
def test_the_tests_are_scipys(size):
    rng = np.random.default_rng(0)
    system, baseline = rng.beta(1, 1.08, size).round(2), rng.random(size + 7).round(2)
    found = pooled_tests(system, baseline)
    ks, t = stats.ks_2samp(system, baseline), stats.ttest_ind(system, baseline, equal_var=False)
    assert (found.ks, found.t, found.t_p) == pytest.approx((ks.statistic, t.statistic, t.pvalue))
    assert found.ks_p == pytest.approx(ks.pvalue, rel=0.02)
    assert found.wasserstein == pytest.approx(stats.wasserstein_distance(system, baseline))


def test_constant_samples_have_no_t():
    found = pooled_tests(np.full(3, 0.1), np.full(4, 0.1))
    assert (found.t, found.t_p, found.ks_p) == (None, None, 1)
