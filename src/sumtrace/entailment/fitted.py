"""The few weights that turn what was read into a probability. scripts/meaning.py fits them."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from sumtrace.types.base import Record

WEIGHTS = Path(__file__).with_name("weights") / "meaning.json"
_SUREST = 1e-4  # beyond this, a model's certainty tells nothing more


class Mix(Record):
    """A logistic regression on named features."""

    slopes: dict[str, float]
    intercept: float

    def probability(self, features: Mapping[str, float]) -> float:
        total = self.intercept + sum(slope * features[name] for name, slope in self.slopes.items())
        return 1 / (1 + math.exp(-total))


class Mixes(Record):
    faithful: Mix
    false_alarm: Mix  # that a faithful sentence is flagged, by its wording alone
    covered: Mix


@cache
def mixes() -> Mixes:
    return Mixes.model_validate_json(WEIGHTS.read_bytes())


def log_odds(probability: float) -> float:
    bounded = min(max(probability, _SUREST), 1 - _SUREST)
    return math.log(bounded / (1 - bounded))
