import pytest

from sumtrace.backends.completion import Completion
from sumtrace.metrics.geval import final_score
from sumtrace.types.text import Reply


def read(text):
    found = final_score(Completion(Reply(text=text)))
    return found and found[0]


@pytest.mark.parametrize(
    "reply",
    [
        "4",
        " **4**.\n",
        "4/5",
        "4 out of 5",
        "4 (good)",
        "4 - it drops 2 names.",
        "4. It drops 2 names.",
        "4\n\nA score of 5 would need the date.",
        "It keeps 3 of 5 points. Score: 4",
        "It keeps 3 out of 5 points, so I would rate it a 4.",
        "Score (1-5): 4",
        "On a scale of 1 to 5, I give this summary a 4 because 1 name is wrong.",
        "Rating: 4 out of 5. Only 1 claim is shaky.",
        "1. The topic is clear.\n2. The order is sound.\n\n4",
        "1. The topic is clear.\n2. The order is sound.\n**Coherence: 4**",
        "Score: 2. Wait, the date is in the source. Final score: 4",
        "First I thought score: 2, but my final answer is 4.",
        "Consistency: 2 claims were checked. Overall: 4",
        "Score:\n4",
        '{"errors": 2, "score": 4, "reason": "3 names are right"}',
        "Both of its 2 claims hold. 4",
        "The fluency score is 4.",
        "Its 2 claims hold, which makes it 4/5.",
        "The score for this summary is 4.",
        "After 3 checks: \\boxed{4}",
        "Rating: [[4]]",
        "<score>4</score> It has 2 slips.",
        "<think>Score: 2</think>4",
        "Score: 2, maybe.</think>\n4",
    ],
)
def test_the_final_answer_is_the_score(reply):
    assert read(reply) == 4


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "It has 2 errors.",
        "The number of errors is 2.",
        "Errors: 2",
        "It covers 3 out of 5 points.",
        "1. Find the main topic.\n2. Check the order.",
        "See Fig. 2",
        "It gets 10.",
        "Score: 4/10",
        "Score: 3. No, score: 0",
        "Score: 3-4",
        "Score: 3 or 4",
        "I could rate it 2, or I could rate it 4.",
        "Rate from 1 to 5.",
        "<think>Score: 4",
    ],
)
def test_a_number_that_is_no_clear_score_is_not_taken_for_one(reply):
    assert read(reply) is None
