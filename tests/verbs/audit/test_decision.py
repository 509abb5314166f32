import numpy as np
import pytest

import sumtrace
from sumtrace.types.base import Estimate
from sumtrace.types.points import KeyPoint
from sumtrace.verbs.audit.coverage.position import position_tests
from sumtrace.verbs.audit.ratios import Ratio
from sumtrace.verbs.audit.coverage.tally import CoverageTally, weights
from sumtrace.verbs.audit.decision.ranking import Entrant, rank
from sumtrace.verbs.audit.decision.recommendation import recommend
from sumtrace.verbs.audit.estimator import Estimator

DISTINCT = Estimator(0, np.arange(400))


def entrant(hits, first=0, novelty=0):
    """Each document has ten key points."""
    count = len(hits)
    documents = first + np.arange(count)
    ratio = Ratio(documents, np.array(hits, float), np.full(count, 10.0), np.full(count, np.nan))
    return Entrant(ratio, novelty)


def audit(count=24, systems=(), **picks):
    rows = []
    for number in range(count):
        source = [f"Item{number}x{at} lot{number}y{at} crate{at}z{number}." for at in range(9)]
        summaries = {name: [source[at] for at in own] for name, own in picks.items()}
        rows.append(
            {"document_sentences": source, "summaries": summaries, "key_points": source[1::3]}
        )
    return sumtrace.audit(rows, systems, method="bigram", cache=False)


def test_equal_systems_are_seldom_given_a_winner():
    draw, winners = np.random.default_rng(0), 0
    for _ in range(300):
        ease = draw.uniform(0.1, 0.9, 120)
        ranking = rank({name: entrant(draw.binomial(10, ease)) for name in "abcd"}, DISTINCT)
        winners += len(ranking.tied) < 4
    assert winners / 300 < 0.07


def test_pairing_shows_a_lead_that_the_documents_would_hide():
    hits = np.random.default_rng(0).integers(0, 10, 30)
    ranking = rank({"a": entrant(hits), "b": entrant(hits + np.arange(30) % 2)}, DISTINCT)
    assert (ranking.order, ranking.tied) == (("b", "a"), ())
    assert ranking.behind["a"].value == pytest.approx(0.05)


def test_a_small_lead_of_a_copier_over_a_paraphraser_is_not_shown():
    ranking = rank({"copy": entrant([6] * 99), "reword": entrant([5] * 99, novelty=0.4)}, DISTINCT)
    assert ranking.tied == ("copy", "reword")


def test_easy_documents_do_not_win():
    ranking = rank({"all": entrant([2] * 50 + [9] * 30), "easy": entrant([8] * 30, 50)}, DISTINCT)
    assert (ranking.order, ranking.tied) == (("all", "easy"), ())
    apart = rank({"a": entrant([2] * 30), "b": entrant([8] * 30, 30)}, DISTINCT)
    assert apart.tied == ("b", "a")


def test_copies_of_a_document_count_once():
    entrants = {"a": entrant([9] * 50), "b": entrant([1] * 50)}
    assert rank(entrants, Estimator(0, np.arange(50) % 10)).order == ()


def test_hard_documents_do_not_pass_for_an_effect_of_position():
    """Hard documents have their points late, but in each document position makes no difference."""
    draw, named = np.random.default_rng(0), 0
    for _ in range(100):
        tally = CoverageTally()
        for number in range(40):
            low, ease = (0.3, 0.2) if number % 2 else (0, 0.8)
            points = [KeyPoint(text="", position=p) for p in draw.uniform(low, low + 0.7, 6)]
            tally.add(number, weights(points), draw.random(6) < ease, 0)
        named += "not shown" not in position_tests({"a": tally.ratios()}, DISTINCT)["a"].explanation
    assert named <= 8


def test_labels_give_an_interval_that_covers_the_truth():
    draw, covered = np.random.default_rng(0), 0
    for _ in range(300):
        counts = draw.integers(2, 12, 200)
        truth = draw.binomial(counts, 0.7)
        labelled = np.where(np.arange(200) < 30, truth, np.nan)
        ratio = Ratio(np.arange(200), 1.0 * draw.binomial(truth, 0.6), 1.0 * counts, labelled)
        found = ratio.share(DISTINCT)
        covered += found.low <= 0.7 <= found.high
    assert covered / 300 > 0.91


def test_nothing_is_recommended_under_20_documents():
    few = audit(19, good=(1, 4, 7), bad=(0, 2, 3))
    assert few.ranking == ()
    assert "needs 20" in few.recommendation


def test_a_win_by_length_is_said_to_be_one():
    words = audit(long=range(9), short=(1, 4)).recommendation
    assert words.startswith("Ship long if its length suits you")
    assert "27 words against 6, which may be all of its lead" in words


def test_a_tie_names_the_shorter_system():
    words = audit(long=(0, 1, 2, 4), short=(1, 4), poor=(0,)).recommendation
    assert words.startswith("long and short tie")
    assert "short is the shortest" in words


@pytest.mark.parametrize("rate", ["skipped_rate", "unsupported_rate", "unmatched_rate"])
def test_a_winner_with_a_fault_is_not_simply_shipped(rate):
    sound = audit(good=(1, 4, 7), bad=(0, 2, 3))
    faulty = sound.systems["good"].model_copy(update={rate: Estimate(value=0.6, low=0, high=1)})
    words = recommend(sound.model_copy(update={"systems": sound.systems | {"good": faulty}}))
    assert "do not ship it unread, as 60% of its" in words
    assert not words.startswith("Ship")


def test_one_system_is_told_what_to_do_next():
    assert "--system balanced/lead-6" in audit(systems="lead-6").recommendation
    assert "--min-coverage" in audit(mine=(1, 4, 7)).recommendation


def test_a_system_is_not_scored_on_a_pool_of_its_own_points(copying):
    rows = [row | {"summaries": row["summaries"] | {"dead": ""}} for row in copying(mine=[0, 1])]
    result = sumtrace.audit(rows, method="bigram", cache=False)
    assert (result.systems["mine"].coverage, result.ranking) == (None, ())
    assert "only mine has usable summaries" in result.warnings[-1]


def test_a_tie_asks_for_more_documents_only_if_they_could_settle_it():
    words = audit(one=(1, 4), twin=(1, 4)).recommendation
    assert "has no lead over twin" in words
    assert "more documents alone would not" in words


def test_references_that_fit_no_document_come_before_the_advice(copying):
    rows = copying(reference=[0, 1], mine=[0, 1], other=[5, 6])
    for row in rows[20:]:
        row["reference"] = ["Parliament abolished inheritance tax.", "Bankers wept openly."]
    result = sumtrace.audit(rows)
    assert result.recommendation.startswith("First check that the references fit")
    assert result.systems["mine"].verdict == "inconclusive"


def test_references_are_not_asked_of_an_audit_that_has_them(copying):
    result = sumtrace.audit(copying(3, reference=[0], mine=[1]), method="bigram", key_points="none")
    assert "references" not in result.recommendation


def test_the_fix_keeps_the_settings_of_a_listed_system():
    result = audit(systems={"mine": "lead-6"})
    mine = result.systems["mine"]
    usage = mine.usage.model_copy(update={"flags": ("--systems", "systems.toml")})
    listed = {"mine": mine.model_copy(update={"usage": usage})}
    assert "--system balanced/mine " in recommend(result.model_copy(update={"systems": listed}))
