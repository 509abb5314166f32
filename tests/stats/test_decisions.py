import pytest

from sumtrace.stats.decisions import decide, holm
from sumtrace.types.base import Estimate


def effect(value, error):
    return Estimate(value=value, low=value - 1.97 * error, high=value + 1.97 * error, error=error)


def test_holm_on_a_worked_example():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@pytest.mark.parametrize(
    ("value", "error", "units", "finding"),
    [
        (0.05, 0.01, 200, "above"),
        (-0.05, 0.01, 200, "below"),
        (0.0, 0.005, 200, "equivalent"),
        (0.01, 0.002, 200, "equivalent"),  # real, but inside the margin
        (0.0, 0.03, 200, "inconclusive"),  # no significance is not no effect
        (0.3, 0.01, 19, "inconclusive"),
    ],
)
def test_findings(value, error, units, finding):
    assert decide([effect(value, error)], [units], 0.02)[0].finding == finding


def test_a_borderline_effect_does_not_survive_many_systems():
    family = [effect(0.043, 0.02), *[effect(0, 0.02)] * 4]
    assert decide(family[:1], [200], 0.02)[0].finding == "above"
    assert decide(family, [200] * 5, 0.02)[0].finding == "inconclusive"


def test_the_units_needed_do_settle_it():
    needed = decide([effect(0.005, 0.03)], [50], 0.02)[0].units_needed
    then = effect(0.005, 0.03 * (50 / needed) ** 0.5)
    assert decide([then], [needed], 0.02)[0].finding == "equivalent"
