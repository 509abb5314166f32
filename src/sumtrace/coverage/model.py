"""The fitted model that turns matched words into a probability. scripts/key_points.py fits it."""

from functools import cache
from pathlib import Path

import numpy as np

from sumtrace.coverage.features import MATCH_FEATURES, POINT_FEATURES, WORD_FEATURES, Features
from sumtrace.types.base import Floats, Record

FOLDER = Path(__file__).with_name("weights")


class CoverageModel(Record):
    """A logistic regression on a weighted mean of how well each word of a point is matched."""

    importance: dict[str, float]  # slopes of the log of a word's weight
    match: dict[str, float]
    point: dict[str, float]
    intercept: float

    def logits(self, found: Features) -> Floats:
        """Return the log odds (points, summaries) that each point is covered."""
        weights = np.exp(found.words @ [self.importance[name] for name in WORD_FEATURES])[:, None]
        matched = found.matches @ [self.match[name] for name in MATCH_FEATURES]
        sums, totals = (np.add.reduceat(x, found.starts) for x in (weights * matched, weights))
        whole = found.points @ [self.point[name] for name in POINT_FEATURES]
        logits: Floats = sums / totals + whole + self.intercept
        return logits


def model_path(has_vectors: bool) -> Path:
    return FOLDER / ("vectors.json" if has_vectors else "words.json")


@cache
def fitted_model(has_vectors: bool) -> CoverageModel:
    """Load the model for static word vectors, or the one for a method that has none."""
    return CoverageModel.model_validate_json(model_path(has_vectors).read_bytes())
