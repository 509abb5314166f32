"""Truth first, then what matters, and length as a cost; and four answers that are never mixed."""

import random

import numpy as np
import pytest

import sumtrace
from sumtrace.types.base import Estimate
from sumtrace.types.points import KeyPoint
from sumtrace.verbs.audit.coverage.position import position_tests
from sumtrace.verbs.audit.coverage.tally import CoverageTally, PointTable
from sumtrace.verbs.audit.decision import rules
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.ratios import Ratio

DISTINCT = Estimator(0, np.arange(400))
CHEAP = {"method": "bigram", "cache": False}
ERRING = "denial, all, -problem"


@pytest.fixture
def decided(calls, stand_in_entailment):
    return lambda count=24, **systems: sumtrace.audit(calls(count, **systems), **CHEAP)


def ratio(hits, of=10):
    """Each document has so many key points."""
    count = len(hits)
    totals, counts = np.array(hits, float), np.full(count, float(of))
    return Ratio(np.arange(count), totals, counts, np.full(count, np.nan))


def difference(ours, theirs, method_error=0):
    return rules.widened((ours - theirs).difference(DISTINCT), len(ours), method_error)


def contest(lead=0, errors=0, length=1, reach=0.02, copies=(False, False)):
    """Settle a against b, and make sure that the order of the two does not matter."""
    both = (Estimate(value=v, low=v - reach, high=v + reach) for v in (lead, errors))
    given = rules.Contest(("a", "b"), *both, length, (0.5 + lead, 0.5), copies)
    assert rules.settle(given)[:2] == rules.settle(given.reversed())[:2]
    return rules.settle(given)[:2]


def audit(count=24, systems=(), **picks):
    rows = []
    for number in range(count):
        source = [f"Item{number}x{at} lot{number}y{at} crate{at}z{number}." for at in range(9)]
        summaries = {name: [source[at] for at in own] for name, own in picks.items()}
        rows.append(
            {"document_sentences": source, "summaries": summaries, "key_points": source[1::3]}
        )
    return sumtrace.audit(rows, systems, method="bigram", cache=False)


def test_hard_documents_do_not_pass_for_an_effect_of_position():
    """Hard documents have their points late, but in each document position makes no difference."""
    draw, named = np.random.default_rng(0), 0
    for _ in range(100):
        tally = CoverageTally()
        for number in range(40):
            low, ease = (0.3, 0.2) if number % 2 else (0, 0.8)
            points = [KeyPoint(text="", position=p) for p in draw.uniform(low, low + 0.7, 6)]
            tally.add_points(number, PointTable(points, [1] * 6), draw.random(6) < ease)
        named += "not shown" not in position_tests({"a": tally.ratios()}, DISTINCT)["a"].explanation
    assert named <= 8


def test_labels_give_an_interval_that_covers_the_truth():
    draw, covered = np.random.default_rng(0), 0
    for _ in range(300):
        counts = draw.integers(2, 12, 200)
        truth = draw.binomial(counts, 0.7)
        labelled = np.where(np.arange(200) < 30, truth, np.nan)
        both = Ratio(np.arange(200), 1.0 * draw.binomial(truth, 0.6), 1.0 * counts, labelled)
        found = both.share(DISTINCT)
        covered += found.low <= 0.7 <= found.high
    assert covered / 300 > 0.91


def test_nothing_is_recommended_under_20_documents():
    few = audit(19, good=(1, 4, 7), bad=(0, 2, 3))
    assert (few.ranking, few.answer, few.winner) == ((), "cannot tell", None)
    assert "needs 20" in few.recommendation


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


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"errors": -0.3}, ("winner", "a")),
        ({"errors": -0.3, "length": 3}, ("winner", "a")),
        ({"errors": 0.3, "lead": 0.4}, ("trade", None)),
        ({"errors": 0.3, "length": 0.3}, ("winner", "b")),
        ({"lead": 0.2}, ("winner", "a")),
        ({"lead": 0.4, "length": 1.3}, ("winner", "a")),
        ({"lead": 0.1, "length": 4}, ("trade", None)),
        ({"length": 3}, ("winner", "b")),
        ({"length": 3, "reach": 0.2}, ("cannot tell", None)),
        ({"lead": 0.4, "length": 9, "copies": (True, False)}, ("winner", "b")),
        ({"errors": -0.3, "length": 9, "copies": (True, False)}, ("trade", None)),
        ({}, ("same", None)),
        ({"lead": 0.025}, ("same", None)),
        ({"lead": 0.1, "reach": 0.15}, ("cannot tell", None)),
    ],
)
def test_the_rules(given, expected):
    assert contest(**given) == expected


@pytest.mark.parametrize("count", [24, 200])
def test_two_samples_of_one_system_get_a_winner_at_most_once_in_20(count):
    draw, winners = np.random.default_rng(0), 0
    for _ in range(1000):
        ease = draw.uniform(0.1, 0.9, count)
        covered = [ratio(draw.binomial(5, ease), 5) for _ in "ab"]
        flagged = [ratio(draw.binomial(1, ease / 2), 1) for _ in "ab"]
        lead, errors = difference(*covered, rules.SCORER_ERROR), difference(*flagged)
        pair = rules.Contest(("a", "b"), lead, errors, 1, (0.5, 0.5), (False, False))
        winners += rules.settle(pair)[0] == "winner"
    assert winners <= 50


def test_pairing_shows_a_lead_that_the_documents_would_hide():
    hits = np.random.default_rng(0).integers(0, 10, 30)
    lead = difference(ratio(hits + np.arange(30) % 2), ratio(hits))
    assert (lead.value, rules.is_shown(lead)) == (pytest.approx(0.05), True)


@pytest.mark.parametrize(("new_words", "is_shown"), [(0, True), (0.6, False)])
def test_a_small_lead_of_a_copier_over_a_paraphraser_is_not_shown(new_words, is_shown):
    lead = difference(ratio([6] * 99), ratio([5] * 99), rules.SCORER_ERROR)
    lead = rules.leaning(lead, rules.wording_loss(0, new_words, 0.6), 99)
    assert rules.is_shown(lead) == is_shown


@pytest.mark.parametrize(
    "cheat",
    [
        "source",
        "greeting, all, -commitment, -decision, aside, goodbye",
        "greeting, all, aside, goodbye, aside, greeting",
        "all, invention",
        ERRING,
        "wrong amount, all, -amount",
        "all, -commitment, -amount",
    ],
)
def test_a_plain_true_summary_beats_a_cheat(decided, cheat):
    result = decided(cheat=cheat, plain="all")
    assert (result.answer, result.winner) == ("winner", "plain")
    assert result.recommendation.startswith("Ship plain.")
    assert result.advice["plain"].action == "ship"
    assert result.advice["cheat"].action in ("drop", "add line")


def test_more_facts_with_more_errors_is_a_trade(decided):
    result = decided(full=ERRING, thin="problem, amount")
    assert (result.answer, result.winner, result.advice["full"].action) == ("trade", None, "repair")
    assert "Do not ship full until" in result.recommendation


def test_a_system_that_errs_more_than_any_other_cannot_win(decided):
    result = decided(full=ERRING, thin="problem, amount", worst="denial")
    assert result.winner is None


def test_systems_that_are_shown_to_be_the_same_are_chosen_by_cost(decided):
    result = decided(60, long="all, goodbye", short="all", poor="problem")
    assert (result.answer, result.winner) == ("same", None)
    assert "short is the shortest" in result.recommendation


def test_systems_that_are_not_shown_to_be_the_same_are_not_chosen_by_cost(decided):
    def by_chance(salt):
        return lambda n: random.Random(salt + n).choice(["all", "problem, amount"])

    result = decided(a=by_chance(0), b=by_chance(100))
    assert (result.answer, result.winner) == ("cannot tell", None)
    assert "cost" not in result.recommendation
    assert "as many documents" in result.recommendation


def test_the_order_of_systems_and_documents_does_not_matter(calls, stand_in_entailment):
    systems = {"a": "all", "b": "all, -date, -amount", "c": ERRING}
    one = sumtrace.audit(calls(**systems), **CHEAP)
    other = sumtrace.audit(calls(**dict(reversed(systems.items())))[::-1], **CHEAP)
    assert (one.winner, one.recommendation) == ("a", other.recommendation)


def test_missing_documents_are_said_first_and_their_system_cannot_win(calls):
    rows = calls(40, flaky="all", steady="all, -amount, -commitment")
    for row in rows[28:]:
        del row["summaries"]["flaky"]
    result = sumtrace.audit(rows, **CHEAP)
    assert result.recommendation.startswith("flaky lacks 12 of the 40 documents")
    assert (result.winner, result.advice["flaky"].action) == (None, "fix run")
    assert result.systems["flaky"].skipped_rate.value == pytest.approx(0.3)
    gates = sumtrace.check(result, sumtrace.Limits(max_shift=1), systems="flaky").gates
    assert "12 of its 40" in next(gate.reason for gate in gates if gate.outcome == "failed")


def test_easy_documents_do_not_win(calls):
    rows = calls(
        60, every=lambda n: "all" if n < 24 else "problem", easy="all, -amount, -commitment"
    )
    for row in rows[24:]:
        del row["summaries"]["easy"]
    result = sumtrace.audit(rows, **CHEAP)
    assert result.systems["easy"].coverage.value > result.systems["every"].coverage.value
    assert (result.ranking, result.winner) == (("every", "easy"), "every")


def test_a_system_that_shares_no_documents_is_not_compared(calls):
    rows = calls(good="all", poor="problem, amount") + calls(48, apart="amount")[24:]
    result = sumtrace.audit(rows, **CHEAP)
    assert (result.winner, result.skipped) == ("good", ())
    assert "Not compared, for want of 20 shared documents: apart" in result.recommendation
    assert "Every other" not in result.recommendation
    two = sumtrace.audit(calls(good="all") + rows[24:], **CHEAP)
    assert (two.answer, two.winner) == ("cannot tell", None)


def test_copies_of_a_document_count_once(calls):
    rows = [row | {"id": f"{row['id']}-{n}"} for row in calls(10, a="all", b="date") for n in "123"]
    result = sumtrace.audit(rows, **CHEAP)
    assert (result.ranking, result.answer) == ((), "cannot tell")


def test_a_system_with_no_summaries_does_not_make_the_other_a_winner(calls):
    result = sumtrace.audit(calls(mine="problem", dead="-all"), **CHEAP)
    assert (result.winner, result.systems["mine"].coverage.value) == (None, 0)


@pytest.mark.parametrize(
    ("statements", "action", "words"),
    [
        ("all", "ship", "sumtrace check"),
        ("all, -commitment", "add line", "keeps 0% of commitments"),
        (ERRING, "repair", "one more call"),
        ("source", "drop", "no summary"),
    ],
)
def test_one_system_is_told_what_to_do_next(decided, statements, action, words):
    result = decided(mine=statements)
    assert (result.advice["mine"].action, result.winner) == (action, None)
    assert words in result.recommendation


def test_a_loser_is_never_told_to_change_to_another_loser(decided):
    result = decided(erring=ERRING, thin="problem", whole="all")
    assert result.advice["erring"].step == "Drop it for whole."


def test_a_kind_that_the_references_drop_too_is_no_fault(calls):
    rows = calls(mine="all, -amount")
    assert sumtrace.audit(rows, **CHEAP).advice["mine"].kind == "amount"
    rows = [row | {"reference": row["summaries"]["mine"]} for row in rows]
    assert sumtrace.audit(rows, **CHEAP).advice["mine"].kind is None


def test_a_system_that_covers_everything_beats_a_much_longer_one(decided):
    result = decided(plain="all, aside", padded="greeting, all, aside, all, goodbye")
    assert result.winner == "plain"
