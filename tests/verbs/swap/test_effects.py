import numpy as np
import pytest
from scipy.stats import ttest_rel

from sumtrace.verbs.swap.designs import rotations
from sumtrace.verbs.swap.effects import order_effects, paired_test
from sumtrace.verbs.swap.outcomes import GroupOutcome, source_use
from sumtrace.verbs.swap.settings import Design


def simulated(chances, groups, seed=0, picks=6):
    """A system that picks slots with these chances, times each piece's own appeal."""
    rng, slots = np.random.default_rng(seed), len(chances)
    outcomes = []
    for _ in range(groups):
        appeal = rng.uniform(0.8, 1.25, slots)
        summaries = []
        for order in [*rotations(slots), list(range(slots))]:
            odds = np.array(chances)[np.argsort(order)] * appeal
            summaries.append(
                source_use(rng.multinomial(picks, odds / odds.sum())[None], [1] * slots)
            )
        outcomes.append(GroupOutcome(tuple(summaries[:-1]), summaries[-1]))
    return order_effects({"s": outcomes}, {}, Design(slots=slots), seed)["s"]


def test_the_order_effect_is_one_documents_share_first_minus_second():
    first = source_use(np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0.5, 0, 0, 0.5]]), [2, 2])
    second = source_use(np.array([[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]]), [2, 2])
    found = order_effects({"s": [GroupOutcome((first, second), None)]}, {}, Design(), 0)["s"]
    assert found.order_effect.value == pytest.approx(2.5 / 3 - 1 / 2)
    assert (found.verdict, found.groups_needed, found.noise_floor) == ("inconclusive", 20, None)
    one, two = found.paper
    assert (one.sentences.first, one.sentences.second, one.sentences.difference) == (2, 1, -1)
    assert (one.position.first, one.position.second) == (0.5, 0.75)
    assert (two.position.first, two.position.second) == (0.25, 0.75)
    assert one.histogram_second == pytest.approx([0] * 5 + [0.2] * 5)


def test_the_papers_test_is_scipys():
    figures = np.random.default_rng(0).normal(size=(30, 2))
    expected = ttest_rel(*figures[1:].T).pvalue
    figures[0, 1] = np.nan
    assert paired_test(figures).p == pytest.approx(expected)
    assert paired_test(np.ones((5, 2))).p == 1


@pytest.mark.parametrize(
    ("chances", "verdict"),
    [
        ([0.6, 0.4], "primacy"),
        ([0.4, 0.6], "recency"),
        ([0.5, 0.5], "equivalent"),
        ([0.4, 0.2, 0.4], "skips_middle"),
        ([0.44, 0.03, 0.53], "skips_middle"),
        ([0.8, 0.1, 0.1], "primacy"),
        ([0.25, 0.5, 0.25], "favours_middle"),
        ([0.25, 0.25, 0.25, 0.25], "equivalent"),
        ([0.25, 0.4, 0.1, 0.25], "inconclusive"),
    ],
)
def test_planted_chances_are_found(chances, verdict):
    found = simulated(chances, 150, picks=200)
    assert found.verdict == verdict
    assert [slot.share.value for slot in found.slots] == pytest.approx(chances, abs=0.02)
    assert [sum(slot.histogram) for slot in found.slots] == pytest.approx(chances, abs=0.02)


def test_chance_alone_is_noise_and_seldom_an_effect():
    runs = [simulated([0.5, 0.5], 20, seed) for seed in range(60)]
    assert sum(run.verdict in ("primacy", "recency") for run in runs) <= 7
    assert all(run.groups_needed > 20 for run in runs if run.verdict == "inconclusive")
    assert np.mean([run.noise_floor.same_order.value for run in runs]) > 0.15
    assert abs(np.mean([run.noise_floor.excess.value for run in runs])) < 0.03
