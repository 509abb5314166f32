"""The table of attribution methods. A method's models load only when there is work for them."""

from collections.abc import Callable
from dataclasses import dataclass

from sumtrace.attribution import calibration
from sumtrace.attribution.accurate import Accurate
from sumtrace.attribution.bertscore import BertScore
from sumtrace.attribution.bigram import Bigram
from sumtrace.attribution.cross import EveryPair
from sumtrace.attribution.fast import Fast
from sumtrace.backends.cross_encoder import CrossEncoder
from sumtrace.backends.encoder import Encoder
from sumtrace.backends.hub import locate
from sumtrace.errors import InputError
from sumtrace.protocols import PairScorer
from sumtrace.types.settings import Method


@dataclass(frozen=True)
class Recipe:
    load: Callable[[], PairScorer]
    model: str | None  # as `locate` takes it
    documents: int  # how many to score between two saves to the cache
    english_only: bool = False
    limits: calibration.Thresholds | None = None  # None: the scores are not probabilities
    weights: str | None = None
    fitted_with: str | None = None  # the model that the weights belong to


def _fast(method: Method) -> Recipe:
    weights = calibration.fast_weights(method.language)
    model = method.model or weights.model
    return Recipe(
        lambda: Fast(weights, Encoder(model, weights.layers, method.runtime)),
        model,
        documents=128,
        english_only=method.language == "en",
        limits=weights.limits,
        weights=calibration.fingerprint(weights),
        fitted_with=weights.model,
    )


def _accurate(method: Method) -> Recipe:
    if method.language != "en":
        raise InputError("The method accurate reads only English. Use --method fast.")
    first = _fast(Method(runtime=method.runtime))
    weights = calibration.accurate_weights()
    model = method.model or weights.model
    return Recipe(
        lambda: Accurate(weights, first.load(), CrossEncoder(model, method.runtime)),
        model,
        documents=8,
        english_only=True,
        limits=weights.limits,
        weights=calibration.fingerprint(calibration.fast_weights("en"), weights),
        fitted_with=weights.model,
    )


def _paper(method: Method) -> Recipe:
    model = method.model or "cross-encoder/stsb-roberta-base"
    return Recipe(
        lambda: EveryPair(CrossEncoder(model, method.runtime)),
        model,
        documents=1,
        english_only=method.model is None,
    )


def _bigram(method: Method) -> Recipe:
    if method.model:
        raise InputError("The method bigram has no model. Leave out --model.")
    return Recipe(Bigram, None, documents=256)


def _bertscore(method: Method) -> Recipe:
    model = method.model or "FacebookAI/roberta-large"
    layers = 17 if locate(model).name.endswith("roberta-large") else None  # Zhang et al.'s choice
    return Recipe(
        lambda: BertScore(Encoder(model, layers, method.runtime)),
        model,
        documents=8,
        english_only=method.model is None,
    )


METHODS: dict[str, Callable[[Method], Recipe]] = {
    "fast": _fast,
    "accurate": _accurate,
    "paper": _paper,
    "bigram": _bigram,
    "bertscore": _bertscore,
}
