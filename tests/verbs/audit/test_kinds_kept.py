"""The kinds of fact that a system keeps, and whether kind or position explains a loss."""

import random

import pytest

import sumtrace

CHEAP = {"method": "bigram", "cache": False}
KINDS = "commitment", "amount", "decision", "identifier", "date"


@pytest.mark.parametrize("entailment", ["none", None])
def test_each_dropped_kind_is_named_with_examples_and_a_line(
    calls, stand_in_entailment, entailment
):
    rows = calls(whole="all", **{kind: f"all, -{kind}" for kind in KINDS})
    result = sumtrace.audit(rows, entailment=entailment, **CHEAP)
    assert result.systems["whole"].dropped == ()
    for kind in KINDS:
        system = result.systems[kind]
        assert {k: e.value for k, e in system.kinds.items()} == {k: k != kind for k in KINDS}
        assert (system.dropped, result.advice[kind].kind) == ((kind,), kind)
        details = system.kind_details[kind]
        assert (details.points, details.missed, len(details.examples)) == (24, 24, 3)
        assert details.prompt_line in result.advice[kind].step
        for quote in details.examples:
            assert rows[int(quote.id[1:])]["document"].splitlines()[quote.source] == quote.text


def test_a_kind_is_dropped_only_once_that_is_shown(calls):
    few = sumtrace.audit(calls(2, mine="all, -amount"), **CHEAP).systems["mine"]
    rows = calls(mine=lambda number: "all" if number < 10 else "all, -amount")
    half = sumtrace.audit(rows, **CHEAP).systems["mine"]
    assert (few.kinds["amount"].value, half.kinds["amount"].value) == (0, pytest.approx(10 / 24))
    assert few.dropped == half.dropped == ()


@pytest.mark.parametrize(("saying", "points"), [(24, 24), (2, 26)])
def test_what_most_documents_say_is_no_fact(calls, saying, points):
    rows = calls(mine="all")
    for row in rows[:saying]:
        row["document"] += "\nAgent: Our premium plan costs $9.99 a month."
    assert sumtrace.audit(rows, **CHEAP).systems["mine"].kind_details["amount"].points == points


def test_small_talk_that_several_systems_repeat_is_no_point(calls):
    rows = calls(3, a="greeting, all, goodbye", b="greeting, problem, goodbye", plain="all")
    assert sumtrace.audit(rows, key_points="peers", **CHEAP).systems["plain"].coverage.value == 1


def test_kinds_are_the_sources_when_the_references_give_the_points(calls):
    rows = calls(3, mine="problem, date", reference="problem")
    rows = [row | {"reference": row["summaries"].pop("reference")} for row in rows]
    system = sumtrace.audit(rows, **CHEAP).systems["mine"]
    assert (system.coverage.value, system.kinds["amount"].value) == (1, 0)


def reports(layout, is_kept):
    """Make reports of nine facts, an amount for each A of `layout` and else an identifier."""
    for number in range(40):
        draw = random.Random(number)
        letters = layout(draw)
        source = [
            f"Crate{at} of depot{number} cost ${draw.randrange(100, 999)}.{at}5."
            if letter == "A"
            else f"Crate{at} of depot{number} is marked QX-{number}0{at}7."
            for at, letter in enumerate(letters)
        ]
        summary = [text for at, text in enumerate(source) if is_kept(at, letters[at])]
        yield {"document_sentences": source, "summaries": {"mine": summary}}


def test_amounts_that_lie_in_the_middle_do_not_pass_for_position():
    rows = reports(
        lambda draw: "III" + "".join(draw.sample("AAI", 3)) + "IIA", lambda at, k: k == "I"
    )
    result = sumtrace.audit(rows, **CHEAP)
    details, advice = result.systems["mine"].key_points, result.advice["mine"]
    assert (details.weakest_third, details.position_within_kinds) == ("middle", False)
    assert (advice.action, advice.kind) == ("add line", "amount")


def test_a_lost_middle_does_not_pass_for_the_amounts_that_lie_there():
    rows = reports(lambda draw: "IIIAAA" + draw.choice(["IIA", "III"]), lambda at, k: at // 3 != 1)
    result = sumtrace.audit(rows, **CHEAP)
    system = result.systems["mine"]
    assert (system.dropped, system.key_points.position_within_kinds) == (("amount",), True)
    assert result.advice["mine"].action == "swap"
