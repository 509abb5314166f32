import numpy as np
import pytest
from scipy import stats

from sumtrace.stats.bootstrap import mean_estimate
from sumtrace.types.base import Estimate
from sumtrace.verbs.reproduce.claims import Case, of_all, of_most, within
from sumtrace.verbs.reproduce.rahimi.claims import _interval
from sumtrace.verbs.reproduce.rahimi.workload import Pace, Workload
from sumtrace.verbs.reproduce.result import TimedStep
from sumtrace.verbs.reproduce.timing import duration
from sumtrace.verbs.reproduce.xing.claims import xing_claims
from sumtrace.verbs.swap.result import PairedTest
from sumtrace.verbs.train.result import CorpusEvaluation, Evaluation
from sumtrace.verbs.train.tables import SystemScores, table_1


@pytest.mark.parametrize(
    ("ends", "units", "holds"),
    [((1, 2), 50, True), ((-2, -1), 50, False), ((-1, 2), 50, None), ((1, 2), 5, None)],
)
def test_only_an_interval_on_one_side_decides(ends, units, holds):
    estimate = Estimate(value=np.mean(ends), low=ends[0], high=ends[1])
    assert within("gap", estimate, units, low=0).holds is holds


def test_no_effect_is_seldom_taken_for_one():
    rng = np.random.default_rng(0)
    cases = [within("", mean_estimate(rng.normal(size=30)), 30, low=0) for _ in range(200)]
    assert sum(case.holds is not None for case in cases) < 20


@pytest.mark.parametrize(
    ("sides", "every", "most"),
    [
        ([], "cannot be told", "cannot be told"),
        ([True, True, None], "cannot be told", "held"),
        ([True, True, False], "did not hold", "held"),
        ([True, False, None], "did not hold", "cannot be told"),
        ([True, False], "did not hold", "did not hold"),
        ([True, True], "held", "held"),
    ],
)
def test_cases_add_up_to_an_outcome(sides, every, most):
    cases = [Case("gap", side) for side in sides]
    assert (of_all(cases, "").outcome, of_most(cases, "").outcome) == (every, most)


def test_a_paired_tests_interval_is_scipys():
    first, second = np.random.default_rng(0).normal(size=(2, 25))
    theirs = stats.ttest_rel(second, first)
    difference = np.mean(second - first)
    ours = _interval(
        PairedTest(pairs=25, first=0, second=0, difference=difference, p=theirs.pvalue)
    )
    assert (ours.low, ours.high) == pytest.approx(theirs.confidence_interval())


def judged(gains, beta=0.9):
    """Judge an evaluation on XSum in which adversarial's seeds gain so much on every document."""
    rng = np.random.default_rng(0)
    basic = rng.uniform(10, 30, size=(300, 4))

    def seeds(*gaps):
        noise = rng.normal(scale=0.2, size=(len(gaps), *basic.shape))
        return [SystemScores(basic + g + n, lead=0) for g, n in zip(gaps, noise, strict=True)]

    scored = {name: seeds(0) for name in ("no-position", "only-position", "learned-mixin")}
    none = [0] * len(gains)
    scored |= {"basic": seeds(*none), "shuffling": seeds(*none), "adversarial": seeds(*gains)}
    corpus = CorpusEvaluation(documents=300, sentences=1, systems=table_1("xsum", scored, 0))
    evaluation = Evaluation(version="", splitter="", seed=0, corpora={"xsum": corpus})
    return {claim.name: claim.outcome for claim in xing_claims(evaluation, beta)}


def test_a_gain_must_outlast_the_luck_of_seeds():
    assert judged([0.3, 0.31, 0.29])["adversarial gains"] == "held"
    assert judged([-0.3, -0.31, -0.29])["adversarial gains"] == "did not hold"
    assert judged([1.2, -0.2, -0.1])["adversarial gains"] == "cannot be told"
    assert judged([3])["adversarial gains"] == "cannot be told"
    assert judged([0.3, 0.31, 0.29], beta=1)["adversarial gains"] == "cannot be told"
    assert judged([0.3, 0.31, 0.29])["adversarial costs little"] == "cannot be told"


@pytest.mark.parametrize(
    ("shares", "outcome"), [((0.4, 0.41, 0.39), "held"), ((0.1, 0.55, 0.55), "cannot be told")]
)
def test_fewer_lead_picks_must_outlast_it_too(shares, outcome):
    def seeds(*firsts):
        picks = [np.tile([first, 1 - first], (50, 1)) for first in firsts]
        return [SystemScores(np.ones((50, 4)), each, lead=0) for each in picks]

    scored = {name: seeds(0.5) for name in ("no-position", "only-position", "learned-mixin")}
    scored |= {"basic": seeds(0.5, 0.5, 0.5)}
    scored |= dict.fromkeys(("shuffling", "adversarial"), seeds(*shares))
    corpus = CorpusEvaluation(documents=50, sentences=1, systems=table_1("xsum", scored, 0))
    evaluation = Evaluation(version="", splitter="", seed=0, corpora={"xsum": corpus})
    assert xing_claims(evaluation, 0.9)[-1].outcome == outcome


@pytest.mark.parametrize(
    ("seconds", "words"),
    [((0.2, 0.2), "1 second"), ((50, 90), "50 to 90 seconds"), ((9000, 19800), "2.5 to 5.5 hours")],
)
def test_a_duration_is_worded(seconds, words):
    assert (
        duration([TimedStep(what="", least_seconds=seconds[0], most_seconds=seconds[1])]) == words
    )


@pytest.mark.parametrize("true", [Pace(0, 1e-4), Pace(1e-3, 0), Pace(1e-3, 1e-5)])
def test_a_methods_pace_is_recovered_from_two_timings(monkeypatch, true):
    def timed(work):
        load = Workload()
        load.add(work.args[0][0].source, work.args[0][0].summary)
        return None, true.seconds(load)

    monkeypatch.setattr("sumtrace.verbs.reproduce.rahimi.workload.timed", timed)
    found = Pace.of("bigram", [f"The ferry made {'many ' * n}trips." for n in range(30)])
    assert (found.source, found.pair) == pytest.approx((true.source, true.pair), abs=1e-9)
