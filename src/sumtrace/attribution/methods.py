"""The table of attribution methods. A method's models load only when there is work for them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from sumtrace.attribution import calibration
from sumtrace.attribution.accurate import Accurate
from sumtrace.attribution.bertscore import BertScorePairs
from sumtrace.attribution.bigram import Bigram
from sumtrace.attribution.cross import EveryPair
from sumtrace.attribution.custom import CheckedScorer, CustomMethod
from sumtrace.attribution.fast import Fast
from sumtrace.attribution.judge import JudgeScorer
from sumtrace.attribution.lexicon import Lexicon
from sumtrace.backends.cross_encoder import CrossEncoder
from sumtrace.backends.encoder import Encoder
from sumtrace.backends.hub import bertscore_layer, locate
from sumtrace.backends.language_model import names_model
from sumtrace.backends.static import ENGLISH, static_vectors
from sumtrace.errors import InputError
from sumtrace.protocols import PairScorer
from sumtrace.text.splitting.units import language_code
from sumtrace.types.settings import Method


@dataclass(frozen=True)
class MethodSpec:
    """How to load a method, and what its scores mean."""

    load: Callable[[], PairScorer]
    model: str | None  # as `locate` takes it
    documents: int  # how many to score between two saves to the cache
    english_only: bool = False
    limits: calibration.Thresholds | None = None  # None: the scores are not probabilities
    weights: str | None = None
    fitted_with: str | None = None  # the model that the weights belong to
    # What the scorer gets: a source's distinct sentences in "sorted" order; its "ring", opened at
    # a place that does not depend on where it began; or the source as "given", with no score cache.
    reads: Literal["sorted", "ring", "given"] = "sorted"
    cached: bool = True
    translates: bool = False  # whether it may match a summary in another language


def _fast(method: Method) -> MethodSpec:
    weights, fingerprint = calibration.fast_weights(method.language)
    model = method.model or weights.model
    return MethodSpec(
        lambda: load_fast(method, weights),
        model,
        documents=32,
        english_only=method.language == "en",
        limits=weights.limits,
        weights=fingerprint,
        reads="ring",
        fitted_with=weights.model,
    )


def load_fast(method: Method, weights: calibration.FastWeights) -> Fast:
    model = method.model or weights.model
    language = language_code(method.language)
    lexicon = Lexicon(static_vectors(model=model), language, weights.model == ENGLISH)
    return Fast(weights, lexicon, lambda: Encoder(model, None, method.runtime))


def _accurate(method: Method) -> MethodSpec:
    if method.language != "en":
        raise InputError("The method accurate reads only English. Use --method fast.")
    first, _ = calibration.fast_weights("en")
    weights, fingerprint = calibration.accurate_weights()
    model = method.model or weights.model
    return MethodSpec(
        lambda: Accurate(
            weights,
            load_fast(Method(runtime=method.runtime), first),
            CrossEncoder(model, method.runtime),
        ),
        model,
        documents=8,
        english_only=True,
        limits=weights.limits,
        weights=fingerprint,
        reads="ring",
        fitted_with=weights.model,
    )


def _paper(method: Method) -> MethodSpec:
    model = method.model or "cross-encoder/stsb-roberta-base"
    return MethodSpec(
        lambda: EveryPair(CrossEncoder(model, method.runtime)),
        model,
        documents=1,
        english_only=method.model is None,
        translates=method.model is not None,
    )


def _bigram(method: Method) -> MethodSpec:
    if method.model:
        raise InputError("The method bigram has no model. Leave out --model.")
    return MethodSpec(Bigram, None, documents=256)


def _bertscore(method: Method) -> MethodSpec:
    model = method.model or "FacebookAI/roberta-large"
    layers = bertscore_layer(locate(model))
    return MethodSpec(
        lambda: BertScorePairs(Encoder(model, layers, method.runtime)),
        model,
        documents=8,
        english_only=method.model is None,
        translates=method.model is not None,
    )


def _judge(method: Method, cache: bool) -> MethodSpec:
    if method.model or method.selector:
        raise InputError(f"{method.name} names its own sources. Leave out --model and --selector.")
    judge = JudgeScorer(method, cache)  # now, so that a missing key stops a run before it starts
    return MethodSpec(
        lambda: judge, None, documents=8, weights="prompts 1", reads="given", translates=True
    )


METHODS: dict[str, Callable[[Method], MethodSpec]] = {
    "fast": _fast,
    "accurate": _accurate,
    "paper": _paper,
    "bigram": _bigram,
    "bertscore": _bertscore,
}


def method_spec(method: Method, cache: bool = True) -> MethodSpec:
    """Look `method` up. A user's scorer may change at any time, so it is never cached."""
    if isinstance(method, CustomMethod):
        return MethodSpec(
            lambda: CheckedScorer(method), None, documents=32, cached=False, translates=True
        )
    if names_model(method.name):
        return _judge(method, cache)
    if method.name not in METHODS:
        raise InputError(
            f"No method is named {method.name!r}. Choose {', '.join(METHODS)}, or an LLM as "
            "openai/MODEL or hf/MODEL."
        )
    return METHODS[method.name](method)
