"""Scores, cached and selected: the one way in to every attribution method."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sumtrace.attribution.custom import as_method
from sumtrace.attribution.methods import method_spec
from sumtrace.attribution.scoring import CachedScorer
from sumtrace.attribution.selectors import RULES, Rule, best_expected_f1, select
from sumtrace.backends.devices import resolve_runtime
from sumtrace.backends.hub import locate
from sumtrace.errors import InputError
from sumtrace.protocols import PairScorer
from sumtrace.text.languages import is_english, other_language
from sumtrace.text.splitting.sources import SPLITTER
from sumtrace.text.splitting.units import language_code
from sumtrace.types.attribution import Attribution, Pairs, Scores
from sumtrace.types.base import Floats, Signature
from sumtrace.types.settings import Method
from sumtrace.types.version import VERSION

VALIDATED_SENTENCES = 2000
MOST_PAIRS = 20_000_000
log = logging.getLogger(__name__)


class Attributor:
    """One method, loaded on first use. Threads may share it."""

    def __init__(self, method: Method | str | PairScorer = "fast", cache: bool = True) -> None:
        method = as_method(method)
        self.method = replace(method, language=language_code(method.language))
        self.spec = method_spec(self.method, cache)
        self._model = locate(self.spec.model) if self.spec.model else None
        self.runtime = resolve_runtime(method.runtime, self._model)
        self._selector = method.selector or ("threshold" if self.spec.limits else "elbow")
        self._rule = self._choose_rule()
        self._least_support = self._choose_support()
        identity = self.signature().model_dump(
            include={"method", "revision", "precision", "weights"}
        )
        self._scorer = CachedScorer(self.spec, identity, cache)
        self._logged: set[str] = set()
        self._settings_warnings = tuple(self._check_settings())
        self.warn(*self._settings_warnings)

    def signature(self, seed: int = 0) -> Signature:
        """Return what decides whether two runs' figures can be compared."""
        return Signature(
            version=VERSION,
            method=self.method.name,
            model=self._model and self._model.name,
            revision=self._model and self._model.revision,
            precision=self.runtime.precision,
            weights=self.spec.weights,
            splitter=SPLITTER,
            language=self.method.language,
            selector=self._selector,
            support=self.method.support,
            seed=seed,
        )

    def attribute(self, batch: Sequence[Pairs], *, gate: bool = True) -> list[Attribution]:
        """Return the sources of each summary sentence.

        Without `gate`, even an unsupported sentence is given its likeliest sources.
        """
        warnings = [(*self._settings_warnings, *self._check_text(pairs)) for pairs in batch]
        self.warn(*(message for own in warnings for message in own))
        found = []
        for pairs, scores, own in zip(batch, self._scorer.score(batch), warnings, strict=True):
            reasons = dict.fromkeys(filter(None, scores.skipped))
            skips = [f"Some sentences were skipped, and have no sources: {r}." for r in reasons]
            self.warn(*skips)
            found.append(replace(self._select(pairs, scores, gate), warnings=(*own, *skips)))
        return found

    def _select(self, pairs: Pairs, scores: Scores, gate: bool) -> Attribution:
        kinds: dict[str, int] = {}
        kind = np.array([kinds.setdefault(text, len(kinds)) for text in pairs.source])
        weights: Floats = np.zeros(scores.pairs.shape)
        # A sentence that the source repeats counts once, shared among its copies.
        counted, repeats = scores.pairs, len(kinds) < len(kind)
        if self.spec.limits and repeats:
            counted = np.zeros((len(weights), len(kinds)))
            np.maximum.at(counted.T, kind, scores.pairs.T)
        for row, once, own in zip(scores.pairs, counted, weights, strict=True):
            chosen = select(row, self._rule, once)
            own[chosen] = 1 / np.bincount(kind[chosen])[kind[chosen]] if repeats else 1
        weights /= weights.sum(axis=1, keepdims=True)
        if scores.support is None:
            return Attribution(scores, weights, (None,) * len(weights))
        skipped = np.array([reason is not None for reason in scores.skipped] or False)
        supported = (scores.support >= self._least_support) & ~skipped
        if gate or not self.spec.limits:  # only a calibrated method has a likeliest source to give
            weights[~supported] = 0
        weak = supported & (scores.support < (self.spec.limits.weak if self.spec.limits else 0))
        told = np.where(skipped, np.array(None), supported)
        return Attribution(scores, weights, tuple(told.tolist()), tuple(weak.tolist()))

    def _choose_rule(self) -> Rule:
        limits = self.spec.limits
        rules = dict(RULES)
        if limits:
            rules["threshold"] = partial(best_expected_f1, missed=limits.missed)
        if self._selector not in rules:
            raise InputError(
                f"The method {self.method.name} has no selector {self._selector!r}. "
                f"Choose {', '.join(rules)}."
            )
        return rules[self._selector]

    def _choose_support(self) -> float:
        if self.spec.limits:
            return self.spec.limits.support if self.method.support is None else self.method.support
        if self.method.support is not None:
            raise InputError(
                f"The method {self.method.name} gives no probability of support. Leave out "
                "--support, or use --method fast or accurate."
            )
        return 0.5

    def _check_settings(self) -> Iterator[str]:
        language, fitted = self.method.language, self.spec.fitted_with
        if language != "en" and self.spec.english_only:
            yield (
                f"The model of the method {self.method.name} knows only English. Use --method "
                "fast, or name a multilingual model with --model."
            )
        elif language != "en":
            yield "Attribution was fitted on English text only, and is validated on German besides."
        if fitted and self.spec.model != fitted:
            yield (
                f"The method {self.method.name} was calibrated with {fitted}. Unless --model is a "
                "copy of that, its probabilities and support are unreliable."
            )

    def _check_text(self, pairs: Pairs) -> Iterator[str]:
        if len(pairs.summary) * len(pairs.source) > MOST_PAIRS:
            raise InputError(
                f"A source of {len(pairs.source):,} sentences with {len(pairs.summary):,} summary "
                f"sentences is over the limit of {MOST_PAIRS:,} pairs. Split it into parts."
            )
        if not self.spec.translates and (reason := other_language(pairs.summary, pairs.source)):
            yield (
                f"A summary is {reason}. The method {self.method.name} cannot match across "
                "languages, so do not trust its figures. An LLM can: --method openai/MODEL."
            )
        elif self.spec.english_only and not is_english(pairs.source):
            yield (
                "Some text does not look like English, which is all that this model reads. Name "
                "its language with --language (such as --language de) and use --method fast."
            )
        if self.spec.limits and len(pairs.source) > VALIDATED_SENTENCES:
            yield (
                f"Some sources have more than {VALIDATED_SENTENCES:,} sentences, the longest that "
                "attribution was validated on."
            )

    def warn(self, *messages: str) -> None:
        """Log each message, unless it was logged before."""
        for message in messages:
            if message not in self._logged:
                self._logged.add(message)
                log.warning(message)


def warnings_of(attributions: Iterable[Attribution]) -> tuple[str, ...]:
    """Return the distinct warnings of some attributions, in the order of their first showing."""
    return tuple(dict.fromkeys(message for each in attributions for message in each.warnings))
