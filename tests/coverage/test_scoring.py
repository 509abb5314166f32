from functools import cache

import numpy as np
import pytest

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.phrases.terms import index_source
from sumtrace.coverage import scoring
from sumtrace.coverage.placing import attribute, place
from sumtrace.coverage.scoring import PointScorer, ReadSummary, cover_one
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.text import Document

CALL = """\
Nadia: Morning, all. Let's start with the warehouse lease, which runs out on the ninth of October.
Owen: The landlord wants forty-five thousand pounds a year to renew it.
Nadia: That's steep. I can sign for five years if he drops the service charge.
Owen: I'll put that to him on Thursday.
Lena: The forklift broke down again, and loading stopped for ninety minutes.
Nadia: Did we lose any deliveries?
Lena: Twelve pallets missed the ferry to Bergen.
Owen: I'll order a new battery tomorrow.
Lena: The night shift can't start in April after all. We're looking at July.
Nadia: Fine. The insurer has approved the sprinkler upgrade.
Lena: And I still owe Owen the fuel receipts.
"""
SOURCE = split_source(Document("call", (CALL,)))
loaded = cache(PointScorer)


@pytest.fixture(scope="module")
def attributor():
    return Attributor("fast", cache=False)


def probabilities(attributor, points, summaries, listed, source=SOURCE):
    (placed,) = place([(points, source)], attributor)
    split = [split_summary(text) for text in summaries]
    traced = attribute([(each.texts, source) for each in split], attributor)
    read = [ReadSummary.of(*pair, "en") for pair in zip(split, traced, strict=True)]
    scorer = loaded(attributor.method, listed)
    return scorer.score(placed, read, index_source(source, "en")).probabilities


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize(
    ("point", "right", "wrong"),
    [
        (
            "The warehouse lease runs out on October 9",
            "The lease on the warehouse expires on 9 October.",
            "The warehouse lease runs out on November 9.",
        ),
        (
            "The landlord wants £45,000 a year",
            "The landlord is asking £45K a year.",
            "The landlord wants £54,000 a year.",
        ),
        (
            "The landlord wants £45,000 a year",
            "To renew, the landlord wants forty-five thousand a year.",
            "The landlord wants $45,000 a year.",
        ),
        (
            "Nadia can sign for five years if the service charge is dropped",
            "Nadia would sign a five-year lease if he drops the service charge.",
            "Nadia can sign for five months if the service charge is dropped.",
        ),
        (
            "The forklift broke down and loading stopped for 90 minutes",
            "Loading stopped for 1.5 hours when the forklift broke down.",
            "The forklift broke down and loading stopped for nine hours.",
        ),
        (
            "Twelve pallets missed the ferry to Bergen",
            "12 pallets missed the Bergen ferry.",
            "Twelve pallets missed the ferry to Oslo.",
        ),
        (
            "Owen will order a new battery tomorrow",
            "- Owen: order a new forklift battery tomorrow",
            "Lena will order a new battery tomorrow.",
        ),
        (
            "Owen will order a new battery tomorrow",
            "A new battery will be ordered by Owen tomorrow.",
            "Owen will order a new battery today.",
        ),
        (
            "The night shift starts in July",
            "The start of the night shift has moved from April to July.",
            "The night shift starts in April, as planned.",
        ),
        (
            "The insurer has approved the sprinkler upgrade",
            "The sprinkler upgrade was approved by the insurer.",
            "The insurer has not approved the sprinkler upgrade.",
        ),
        (
            "Lena owes Owen the fuel receipts",
            "Lena still owes Owen receipts for fuel.",
            "Owen owes Lena the fuel receipts.",
        ),
    ],
)
def test_a_wrong_number_or_name_does_not_cover_a_point(attributor, point, right, wrong, listed):
    ((good, bad),) = probabilities(attributor, [point], [right, wrong], listed)
    assert good >= 0.5 > bad


@pytest.mark.parametrize("method", ["fast", "bigram"])
@pytest.mark.parametrize("listed", [True, False])
def test_a_copied_sentence_covers_itself_and_no_other(method, listed):
    lines = [text for text in SOURCE.texts if len(text.split()) > 6]
    found = probabilities(Attributor(method, cache=False), lines, lines, listed)
    assert ((found >= 0.5) == np.eye(len(lines))).all()


def test_a_point_may_be_spread_over_two_sentences(attributor):
    point = "The forklift broke down and twelve pallets missed the ferry"
    summary = "The forklift broke down. The lease is ending. Twelve pallets missed the ferry."
    assert probabilities(attributor, [point], [summary], True)[0, 0] > 0.5


def test_points_are_placed_as_quotes_or_in_other_words(attributor):
    points = [
        "the INSURER has approved",
        "A replacement battery gets ordered",
        "Whales sing \ud83d",
        "?",
    ]
    summary = split_summary("The insurer has approved the sprinkler upgrade.")
    placed, covered = cover_one(points, SOURCE, summary, attributor)
    where = [[SOURCE.texts[each] for each in point.sources] for point in placed]
    assert ["insurer" in " ".join(where[0]), "battery" in " ".join(where[1])] == [True, True]
    assert [point.position is None for point in placed] == [False, False, True, True]
    assert [each.covered for each in covered] == [True, False, False, False]


def test_scores_do_not_depend_on_how_the_work_is_divided(attributor, monkeypatch):
    lines = list(SOURCE.texts)
    summaries = [" ".join(lines[:4]), lines[6]]
    whole = probabilities(attributor, lines, summaries, False)
    alone = probabilities(attributor, lines, summaries[1:], False)
    monkeypatch.setattr(scoring, "_WORD_PAIRS_AT_ONCE", 1)
    assert probabilities(attributor, lines, summaries, False) == pytest.approx(whole, abs=0.02)
    assert alone[:, 0] == pytest.approx(whole[:, 1], abs=0.02)


@pytest.mark.parametrize("listed", [True, False])
def test_the_same_words_about_another_party_do_not_cover_a_point(attributor, listed):
    duty = "department must file its annual report with the central records office."
    lines = [f"The {party} {duty}" for party in ("fire", "water", "housing")]
    source = split_source(Document("rules", (tuple(lines),)))
    found = probabilities(attributor, lines, lines, listed, source)
    assert ((found >= 0.5) == np.eye(3)).all()
