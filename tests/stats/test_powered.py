import numpy as np
import pytest
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
from scipy.stats import norm

from sumtrace.stats.bootstrap import mean_estimate, rate_estimate
from sumtrace.stats.powered import inclusion, powered_estimate


def population(rng, size, noise, bias=0.2):
    truth = rng.beta(2, 4, size)
    return truth, 0.8 * truth + bias + rng.normal(0, noise, size)


def first(truth, count):
    return np.where(np.arange(len(truth)) < count, truth, np.nan)


@pytest.mark.parametrize("noise", [0.05, 0.2, 1])
def test_it_agrees_with_ppi_python(noise):
    truth, automatic = population(np.random.default_rng(0), 2000, noise)
    given = truth[:200], automatic[:200], automatic[200:]
    ours = powered_estimate(automatic, first(truth, 200))
    low, high = ppi_mean_ci(*given, alpha=0.05)
    assert ours.value == pytest.approx(ppi_mean_pointestimate(*given).item(), abs=ours.error / 5)
    assert ours.error == pytest.approx((high - low).item() / 2 / norm.ppf(0.975), rel=0.05)


@pytest.mark.parametrize(("noise", "narrower"), [(0.05, 0.6), (0.15, 0.85), (5, 1.15)])
def test_thirty_labels_cover_the_truth_however_wrong_the_method(noise, narrower):
    rng = np.random.default_rng(1)
    covered, errors = [], []
    for _ in range(1000):
        truth, automatic = population(rng, 300, noise)
        found = powered_estimate(automatic, first(truth, 30))
        covered.append(found.low <= truth.mean() <= found.high)
        errors.append((found.error, truth[:30].std(ddof=1) / np.sqrt(30)))
    ours, alone = np.mean(errors, axis=0)
    assert np.mean(covered) >= 0.93
    assert ours <= narrower * alone


def test_with_every_unit_labelled_the_labels_stand_alone():
    truth, automatic = population(np.random.default_rng(2), 40, 0.1)
    found, plain = powered_estimate(automatic, truth), mean_estimate(truth)
    assert found.value == pytest.approx(truth.mean())
    assert found.error == pytest.approx(plain.error, rel=0.05)


@pytest.mark.parametrize("count", [5, 10, 30])
@pytest.mark.parametrize("shape", [0.5, 1])
def test_a_few_labels_cover_a_skewed_truth(count, shape):
    rng, covered = np.random.default_rng(3), []
    for truth in rng.gamma(shape, size=(600, 300)):
        found = powered_estimate(truth + rng.normal(0, 0.5, 300), first(truth, count))
        covered.append(found.low <= shape <= found.high)
    assert np.mean(covered) >= 0.94


def test_inclusion_is_how_often_an_item_is_drawn():
    rng, chances = np.random.default_rng(5), np.repeat([1.0, 5.0], 100)
    samples = np.argsort(rng.exponential(size=(300, 200)) / chances)[:, :80]
    reckoned = np.mean([inclusion(chances[each], 200).max() for each in samples])
    assert reckoned == pytest.approx(np.mean(samples >= 100) * 80 / 100, abs=0.02)
    assert inclusion(chances, 200).min() == 1


def test_a_count_of_zero_has_an_interval():
    rate = rate_estimate(np.zeros(20), np.full(20, 2))
    assert (rate.value, rate.low) == (0, 0)
    assert 0.14 < rate.high < 0.2  # the rule of three gives 3 in 20


def test_a_rare_rate_is_covered():
    rng = np.random.default_rng(4)
    rates = [rate_estimate(rng.binomial(3, 0.02, 30), np.full(30, 3)) for _ in range(200)]
    assert np.mean([rate.low <= 0.02 <= rate.high for rate in rates]) >= 0.93
