"""The fitted weights that turn features into probabilities. scripts/fit.py writes them."""

from pathlib import Path

import numpy as np

from sumtrace.attribution.features import Named
from sumtrace.cache import digest
from sumtrace.types.base import Floats, Record

FOLDER = Path(__file__).with_name("weights")


class Logistic(Record):
    """A logistic regression whose slopes vary with a few `gates`, which are features too."""

    gates: tuple[str, ...] = ()
    slopes: dict[str, tuple[float, ...]]  # for each feature: its own, then one for each gate
    intercept: float

    def logits(self, features: Named) -> Floats:
        values = np.stack([features[name] for name in self.slopes], axis=-1, dtype=np.float32)
        terms = values @ np.array(list(self.slopes.values()), dtype=np.float32)
        gated = sum(terms[..., k] * features[gate] for k, gate in enumerate(self.gates, 1))
        return np.asarray(self.intercept + terms[..., 0] + gated, dtype=np.float64)


class Thresholds(Record):
    """How a calibrated method's probabilities are used."""

    threshold: float  # a source is picked at this share of the likeliest one's probability
    support: float  # a summary sentence is supported at this probability
    spread: float  # relative standard error of the size of the correction
    weak: float = 0.5  # below this probability, a supported sentence is weakly so


class FastWeights(Record):
    model: str
    layers: int
    first_word: int  # see features.rarity
    pairs: Logistic
    support: Logistic
    limits: Thresholds


class AccurateWeights(Record):
    model: str
    pairs: Logistic
    limits: Thresholds


def fingerprint(*weights: Record) -> str:
    return digest([each.model_dump() for each in weights]).hex()[:12]


def fast_weights(language: str) -> FastWeights:
    name = "fast" if language == "en" else "fast-multilingual"
    return FastWeights.model_validate_json((FOLDER / f"{name}.json").read_bytes())


def accurate_weights() -> AccurateWeights:
    return AccurateWeights.model_validate_json((FOLDER / "accurate.json").read_bytes())
