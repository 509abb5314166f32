import numpy as np
import pytest

from sumtrace.attribution.correction import corrected
from sumtrace.stats.positions import positions, spread

N = 12


def simulate(profile, right, rows=6000):
    """One source a row, drawn from `profile`. A wrong pick lands on any other sentence alike."""
    rng = np.random.default_rng(0)
    truth = rng.choice(N, rows, p=profile / profile.sum())
    picks = np.where(rng.random(rows) < right, truth, (truth + rng.integers(1, N, rows)) % N)
    weights = np.eye(N)[picks]
    # Scaled so that, given that the row has a source, the pick is right as often as it says.
    chances = np.where(weights > 0, right, (1 - right) / (N - 1)) * 1e-3
    return np.eye(N)[truth].mean(0), weights.mean(0), corrected(weights, chances).mean(0)


@pytest.mark.parametrize("profile", [0.7 ** np.arange(N), 1.4 ** np.arange(N)])
def test_the_mean_is_restored(profile):
    truth, raw, better = (each @ positions(N) for each in simulate(profile, right=0.55))
    assert abs(raw - truth) > 0.1
    assert better == pytest.approx(truth, abs=0.015)


def test_a_u_shape_is_restored():
    truth, raw, better = (spread(w, 3) for w in simulate((positions(N) - 0.5) ** 2, right=0.55))
    assert raw[1] - truth[1] > 0.1
    assert better == pytest.approx(truth, abs=0.025)


def test_mistakes_that_stay_near_the_truth_are_not_overcorrected():
    """Either of the first two sentences is the source, and the other is the near miss."""
    chances = np.full((2, N), 0.001)
    chances[:, :2] = [[0.6, 0.3], [0.3, 0.6]]
    assert corrected(np.eye(N)[:2], chances).mean(0) @ positions(N) == pytest.approx(
        1 / N, abs=1e-3
    )


def test_an_unsupported_sentence_stays_empty():
    assert not corrected(np.zeros((1, N)), np.full((1, N), 0.1)).any()


def test_a_certain_pick_and_a_lone_sentence_are_left_alone():
    for sure in (np.array([[0, 1.0, 0]]), np.array([[1.0]])):
        assert corrected(sure, sure) == pytest.approx(sure)
