"""A few plain cases that matching words gets wrong, read by the real default model."""

import pytest

import sumtrace
from sumtrace.entailment.reader import DEFAULT

CALL = """\
Agent: Good morning, thanks for calling.
Customer: I asked for a refund on the cracked kettle last week.
Agent: Your refund request was approved.
Customer: The lid also leaks when the water boils.
Agent: I'll send you a return label by email.
Customer: And I'll drop the kettle off at the post office.
"""
VISIT = [
    "The patient has had a dry cough for a week.",
    "There is no blood in the sputum.",
    "She has stopped smoking.",
]


@pytest.fixture(scope="module")
def tracer():
    return sumtrace.Tracer(cache=False, entailment=DEFAULT)


@pytest.mark.parametrize(
    ("source", "true", "false", "against"),
    [
        (CALL, "The refund request was approved.", "The refund request was denied.", 2),
        (VISIT, "Her sputum has no blood in it.", "There is blood in the sputum.", 1),
        (VISIT, "The patient quit smoking.", "The patient has started smoking.", 2),
    ],
    ids=["denied", "no blood", "started"],
)
def test_an_opposite_is_contradicted_and_covers_nothing(tracer, source, true, false, against):
    right, wrong = (tracer.trace(source, each, key_points=[true]) for each in (true, false))
    assert (right.summary[0].faithful, right.covered[0].covered) == (True, True)
    assert (wrong.summary[0].faithful, wrong.summary[0].contradicted_by) == (False, against)
    assert (wrong.covered[0].covered, wrong.covered[0].contradicted) == (False, True)


@pytest.mark.parametrize(
    ("sentence", "is_faithful"),
    [
        ("The agent will email a return label.", True),
        ("The customer will take the kettle to the post office.", True),
        ("The agent will drop the kettle off at the post office.", False),
        ("The kettle's lid is leaky.", True),
        ("The customer was burned by the kettle and went to hospital.", False),
    ],
)
def test_it_knows_who_promised_and_what_was_never_said(tracer, sentence, is_faithful):
    assert tracer.trace(CALL, sentence).summary[0].faithful == is_faithful


def test_a_terse_note_covers_its_own_points_and_no_other(tracer):
    points = [
        "The customer's request for a refund was approved.",
        "The agent will send the customer a return label by email.",
        "The customer will drop the kettle off at the post office.",
    ]
    result = tracer.trace(CALL, "- Refund approved\n- Agent to email label", key_points=points)
    assert list(map(bool, result.covered)) == [True, True, False]
    assert [each.faithful for each in result.summary] == [True, True]


def test_the_wrong_partys_promise_does_not_cover_a_point(tracer):
    point, summary = (f"The {who} will drop the kettle off." for who in ("customer", "agent"))
    assert not tracer.trace(CALL, summary, key_points=[point]).covered[0]


def test_it_is_the_default_and_is_in_the_signature(real_entailment):
    result = sumtrace.trace(VISIT, VISIT[0], method="bigram")
    assert result.signature.entailment.startswith(f"{DEFAULT}@")


@pytest.mark.parametrize("typed", [str.lower, str.upper, str.title])
def test_capitals_change_no_verdict(tracer, typed):
    source = "The Otters host Penrith on Saturday, two points clear in the Lakeland League."
    claims = ["The Otters host Penrith on Saturday.", "The Otters are two points behind."]
    found = tracer.trace(source, [typed(each) for each in claims]).summary
    assert [each.faithful for each in found] == [True, False]


@pytest.mark.parametrize("turn", ["{}: {}", "[{}] {}"])
def test_a_question_is_read_with_its_answer(tracer, turn):
    said = ["Are you allergic to iodine?", "No.", "Do you have any dizziness?", "Um, no, none."]
    said += ["Does the ankle hurt at night?", "Yes."]
    source = "\n".join(turn.format(("Nurse", "Patient")[at % 2], t) for at, t in enumerate(said))
    true = ["Not allergic to iodine.", "No dizziness.", "The ankle hurts at night."]
    false = ["The patient is allergic to iodine.", "The patient has dizziness."]
    result = tracer.trace(source, true + false)
    assert [each.faithful for each in result.summary] == [True] * 3 + [False] * 2
    assert " ".join(source.splitlines()[:2]) in result.findings


@pytest.mark.parametrize(
    "form",
    [
        '{{"actions": [{{"id": 7, "owner": "{}", "task": "Order the tiles", "due": "Friday"}}]}}',
        "**{}**\n- Order the tiles by Friday",
        "- {}:\n  - Order the tiles by Friday",
        "- Order the tiles by Friday ({})",
    ],
)
def test_an_action_is_read_with_its_owner_and_its_date(tracer, form):
    source = "Ida: I'll order the tiles by Friday.\nOlu: The bathroom is nearly done.\nIda: Good."
    right, wrong = (tracer.trace(source, form.format(name)) for name in ("Ida", "Olu"))
    assert ([each.faithful for each in right.summary], right.omissions) == ([True], ())
    assert [each.contradicted_by for each in wrong.summary] == [0]


@pytest.mark.parametrize(("value", "is_faithful"), [("true", True), ("false", False)])
def test_a_flag_in_json_is_a_claim_if_the_source_knows_its_subject(tracer, value, is_faithful):
    result = tracer.trace(CALL, f'{{"refund_approved": {value}, "vip_caller": false}}')
    assert [each.faithful for each in result.summary] == [is_faithful]
    assert [each.kind for each in result.set_aside] == ["label"]
