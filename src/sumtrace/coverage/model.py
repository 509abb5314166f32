"""The fitted models that turn matched words into a probability. scripts/key_points.py fits them."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from sumtrace.coverage.features import PointFeatures
from sumtrace.types.base import Floats, Record

FOLDER = Path(__file__).with_name("weights")

# What a model reads: equal words alone, or static word vectors too.
Matching = Literal["words", "vectors"]
MATCHINGS: tuple[Matching, ...] = ("words", "vectors")


class CoverageModel(Record):
    """A logistic regression on a weighted mean of how well each word of a point is matched."""

    importance: dict[str, float]  # slopes of the log of a word's weight
    match: dict[str, float]
    point: dict[str, float]
    intercept: float

    def logits(self, found: PointFeatures) -> Floats:
        """Return the log odds (points, summaries) that each point is covered."""
        weights = np.exp(_weighted(found.words, self.importance))[:, None]
        matched = _weighted(found.matches, self.match)
        sums, totals = (np.add.reduceat(x, found.starts) for x in (weights * matched, weights))
        logits: Floats = sums / totals + _weighted(found.points, self.point) + self.intercept
        return logits


@cache
def fitted_model(matching: Matching) -> CoverageModel:
    return CoverageModel.model_validate_json((FOLDER / f"{matching}.json").read_bytes())


def stacked(named: Mapping[str, Floats], names: Iterable[str]) -> Floats:
    """Lay the features with these `names` along a last axis."""
    return np.stack([named[name] for name in names], axis=-1)


def _weighted(named: Mapping[str, Floats], slopes: Mapping[str, float]) -> Floats:
    weighted: Floats = stacked(named, slopes) @ list(slopes.values())
    return weighted
