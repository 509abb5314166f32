import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumtrace
from sumtrace.coverage import scoring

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
LINES = [line for line in CALL.splitlines() if line.count(".") == 1 and len(line.split()) > 6]


@pytest.fixture(params=["none", None], ids=["by words", "read"])
def tracer(request, stand_in_entailment):
    return sumtrace.Tracer(cache=False, entailment=request.param)


def probabilities(tracer, points, summaries, source=CALL):
    """Return (points, summaries)."""
    traces = [tracer.trace(source, summary, key_points=points) for summary in summaries]
    return np.array([[each.probability for each in trace.covered] for trace in traces]).T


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
            "The night shift starts in July",
            "The start of the night shift has moved from April to July.",
            "The night shift starts in April, as planned.",
        ),
    ],
)
def test_a_wrong_figure_does_not_cover_a_point(tracer, point, right, wrong):
    ((good, bad),) = probabilities(tracer, [point], [right, wrong])
    assert good >= 0.5 > bad


@pytest.mark.parametrize(
    ("point", "right", "wrong"),
    [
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
def test_a_wrong_name_day_or_denial_is_told_by_reading(real_entailment, point, right, wrong):
    ((good, bad),) = probabilities(sumtrace.Tracer(cache=False), [point], [right, wrong])
    assert good >= 0.5 > bad


@pytest.mark.parametrize("method", ["fast", "bigram"])
def test_a_copied_sentence_covers_itself_and_no_other(method):
    found = probabilities(sumtrace.Tracer(method, cache=False), LINES, LINES)
    assert ((found >= 0.5) == np.eye(len(LINES))).all()


def test_a_point_may_be_spread_over_two_sentences(tracer):
    point = "The forklift broke down and twelve pallets missed the ferry"
    summary = "The forklift broke down. The lease is ending. Twelve pallets missed the ferry."
    assert probabilities(tracer, [point], [summary])[0, 0] > 0.5


def test_points_are_placed_as_quotes_or_in_other_words(tracer):
    points = [
        "the INSURER has approved",
        "A replacement battery gets ordered",
        "Whales sing \ud83d",
    ]
    trace = tracer.trace(CALL, "The insurer has approved the sprinkler upgrade.", key_points=points)
    placed, covered = trace.points, trace.covered
    where = [[trace.source[each].text for each in point.sources] for point in placed]
    assert ["insurer" in " ".join(where[0]), "battery" in " ".join(where[1])] == [True, True]
    assert [point.position is None for point in placed] == [False, False, True]
    assert [each.covered for each in covered] == [True, False, False]


def test_the_same_words_about_another_party_do_not_cover_a_point(tracer):
    duty = "department must file its annual report with the central records office."
    lines = [f"The {party} {duty}" for party in ("fire", "water", "housing")]
    found = probabilities(tracer, lines, lines, lines)
    assert ((found >= 0.5) == np.eye(3)).all()


def test_scores_do_not_depend_on_other_systems_or_how_the_work_is_divided(tmp_path, monkeypatch):
    def scores(name, **summaries):
        rows = [{"document": CALL, "key_points": points, "summaries": summaries}]
        sumtrace.audit(rows, cache=False, points_out=tmp_path / f"{name}.jsonl")
        found = map(json.loads, (tmp_path / f"{name}.jsonl").read_text().splitlines())
        return [row["probability"] for row in found if row["system"] == "mine"]

    points = [line.partition(": ")[2] for line in LINES]
    mine, other = "Loading stopped as the forklift broke. Pallets missed the ferry.", LINES[0]
    whole = scores("whole", other=other, mine=mine)
    assert scores("alone", mine=mine) == pytest.approx(whole, abs=0.02)
    monkeypatch.setattr(scoring, "_WORD_PAIRS_AT_ONCE", 1)
    assert scores("divided", other=other, mine=mine) == pytest.approx(whole, abs=0.02)


FORMS = ["${}", "£{}", "{}%", "{} pallets", "{} kg", "{} days", "{} dollars", "1,{}", "0.{}"]


@pytest.mark.parametrize("entailment", ["none", None])
def test_a_marked_figure_never_covers_a_point(stand_in_entailment, entailment):
    tracer, marked = sumtrace.Tracer("bigram", cache=False, entailment=entailment), []
    figures = st.builds(str.format, st.sampled_from(FORMS), st.sampled_from([120, 210, 450]))

    @given(figures, figures)
    def holds(true, written):
        point, summary = (f"The harbour surveyor reported {n} last." for n in (true, written))
        trace = tracer.trace([point, "The gulls were loud."], summary, key_points=[point])
        if trace.summary[0].unmatched:
            marked.append(written)
            assert not trace.covered[0]
            assert trace.omissions or "days" in true  # a length of time is no fact by itself

    holds()
    assert len(marked) > 20


def test_a_point_is_contradicted_only_by_a_sentence_on_its_subject(stand_in_entailment):
    points = ["The insurer approved the sprinkler upgrade", "Twelve pallets missed the ferry"]
    summary = "The insurer has not approved the sprinkler upgrade."
    denied, missed = sumtrace.trace(CALL, summary, key_points=points).covered
    assert (bool(denied), denied.contradicted) == (False, True)
    assert (bool(missed), missed.contradicted) == (False, False)
