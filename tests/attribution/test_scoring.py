"""Cached scores are told apart by SCORING_VERSION and by the weights' digest.

If a pinned score moves while both stay the same, old caches would serve wrong scores: raise
SCORING_VERSION. Then, or after a refit, pin the new values here.
"""

import pytest

from sumtrace import Method
from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.scoring import SCORING_VERSION
from sumtrace.types.attribution import Pairs

SAID = (
    "The dam, um, holds twenty five million litres.",
    "Is the spillway cracked?",
    "I checked it on May third and it isn't.",
)
SUMMARY = ("Noor found no cracks in the 25m-litre dam on 3 May.", "Flood safety was reviewed.")
PROSE, DIALOGUE = Pairs(SUMMARY, SAID), Pairs(SUMMARY, SAID, ("Eli", "Eli", "Noor"))
CASES = {
    "prose": (Method(), PROSE),
    "dialogue": (Method(), DIALOGUE),
    "multilingual": (Method(language="de"), PROSE),
    "accurate": (Method("accurate"), PROSE),
    "bigram": (Method("bigram"), Pairs(("It isn't the_spillway.",), SAID)),
    "bertscore": (Method("bertscore", model="Xenova/all-MiniLM-L6-v2"), PROSE),
    "paper": (Method("paper", model="cross-encoder/ms-marco-MiniLM-L6-v2"), PROSE),
}
# The weights' digest, the first sentence's scores, and the second's support.
PINNED = {
    6: {
        "prose": ("d12b25175d36", 0.9372, 0.6489, 0.5717, 0.3254),
        "dialogue": ("d12b25175d36", 0.5978, 0.0926, 0.5473, 0.5),
        "multilingual": ("f8a9d38329ce", 0.8423, 0.6637, 0.7402, 0.4028),
        "accurate": ("f7ceb195cf69", 0.9172, 0.6596, 0.6605, 0.3254),
        "bigram": (None, 0.0, 0.25, 0.5),
        "bertscore": (None, 0.4613, 0.3072, 0.284),
        "paper": (None, 0.0015, 0.0002, 0.001),
    }
}


@pytest.mark.parametrize("name", CASES)
def test_scores_are_those_of_the_scoring_version(name):
    method, pairs = CASES[name]
    attributor = Attributor(method, cache=False)
    scores = attributor.attribute([pairs])[0].scores
    weights, *pinned = PINNED[SCORING_VERSION][name]
    assert attributor.signature().weights == weights
    support = [] if scores.support is None else [scores.support[1]]
    assert [*scores.pairs[0], *support] == pytest.approx(pinned, abs=1e-3)
