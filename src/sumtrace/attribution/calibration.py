"""The fitted weights that turn features into probabilities. scripts/fit.py writes them."""

from functools import cache, cached_property
from pathlib import Path

import numpy as np

from sumtrace.store.cache import digest
from sumtrace.types.base import Floats, Record

FOLDER = Path(__file__).with_name("weights")

Named = dict[str, Floats]


class Input(Record):
    """How a `Network` reads one feature."""

    low: float  # a value outside the fitted range is taken as its end
    high: float
    slopes: tuple[float, ...]  # the direct one, then one for each hidden unit


class FittedModel(Record):
    """A logistic regression, plus one hidden layer of rectified units if it has `outputs`."""

    inputs: dict[str, Input]
    intercepts: tuple[float, ...]  # the direct one, then one for each hidden unit
    outputs: tuple[float, ...] = ()

    def logits(self, features: Named) -> Floats:
        """Return the log-odds, in the shape that the features broadcast to."""
        return self.stacked_logits(stack({name: features[name] for name in self.inputs}))

    def stacked_logits(self, values: Floats) -> Floats:
        """Return the log-odds for (inputs, ...) values."""
        low, high, slopes, intercepts, outputs = self._arrays
        units = slopes @ np.minimum(
            np.maximum(values.reshape(len(values), values[0].size), low), high
        )
        units += intercepts
        logits = units[0] + outputs @ np.maximum(units[1:], 0, out=units[1:])
        return np.asarray(logits, dtype=np.float64).reshape(values.shape[1:])

    @cached_property
    def _arrays(self) -> list[Floats]:
        inputs = self.inputs.values()
        parts = (
            [[each.low] for each in inputs],
            [[each.high] for each in inputs],
            np.transpose([each.slopes for each in inputs]),
            [[each] for each in self.intercepts],
            self.outputs,
        )
        return [np.array(part, dtype=np.float32) for part in parts]


def stack(features: Named) -> Floats:
    """Return (features, ...): all of them, broadcast to one shape."""
    shape = np.broadcast_shapes(*{value.shape for value in features.values()})
    values = np.empty((len(features), *shape), dtype=np.float32)
    for row, value in zip(values, features.values(), strict=True):
        row[...] = value
    return values


class Thresholds(Record):
    """How a calibrated method's probabilities are used."""

    missed: float  # what a missed source costs the selector, where a wrong pick costs 1
    support: float  # a summary sentence is supported at this probability
    weak: float  # below this probability, a supported sentence is weakly so


class FastWeights(Record):
    model: str
    prose: FittedModel
    dialogue: FittedModel  # for a source in which most sentences have a speaker
    support: FittedModel
    second_look: FittedModel | None = None  # None: the model's layers are never run
    limits: Thresholds


class AccurateWeights(Record):
    model: str
    pairs: FittedModel
    limits: Thresholds


def fast_weights(language: str) -> tuple[FastWeights, str]:
    """Return the weights for `language`, and their digest."""
    return _fast(FOLDER / ("fast.json" if language == "en" else "fast-multilingual.json"))


def accurate_weights() -> tuple[AccurateWeights, str]:
    """Return the second stage's weights, and a digest of both stages'."""
    text = (FOLDER / "accurate.json").read_text(encoding="utf-8")
    return AccurateWeights.model_validate_json(text), _fingerprint(text, fast_weights("en")[1])


@cache
def _fast(path: Path) -> tuple[FastWeights, str]:
    text = path.read_text(encoding="utf-8")
    return FastWeights.model_validate_json(text), _fingerprint(text)


def _fingerprint(*texts: str) -> str:
    return digest(texts).hex()[:12]
