import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

from sumtrace.verbs.audit.position.pooled import pooled_tests


def test_a_worked_example():
    found = pooled_tests(np.array([0.05, 0.05, 0.25, 0.45]), np.array([0.25, 0.45, 0.65, 0.65]))
    p = np.array([2.5, 0.5, 1.5, 0.5, 1.5, 0.5, 0.5, 0.5, 0.5, 0.5]) / 9
    q = np.array([0.5, 0.5, 1.5, 0.5, 1.5, 0.5, 2.5, 0.5, 0.5, 0.5]) / 9
    assert found.ks == pytest.approx(0.5)
    assert found.wasserstein == pytest.approx(0.3)
    assert found.t == pytest.approx(-0.3 / np.sqrt(2 * 0.11 / 3 / 4))
    assert found.kl == pytest.approx(2 / 9 * np.log(5))
    assert found.js == pytest.approx(jensenshannon(p, q) ** 2)


def test_constant_samples_give_no_t():
    assert pooled_tests(np.full(3, 0.5), np.full(3, 0.5)).t is None
