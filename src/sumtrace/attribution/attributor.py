"""Scores, cached and selected: the one way in to every attribution method."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from threadpoolctl import threadpool_limits

from sumtrace.attribution.language import looks_english
from sumtrace.attribution.methods import METHODS
from sumtrace.attribution.selectors import RULES, Rule, select
from sumtrace.backends.hub import locate
from sumtrace.backends.session import settle
from sumtrace.cache import Cache, digest
from sumtrace.errors import InputError
from sumtrace.protocols import PairScorer
from sumtrace.sentences.splitting import SPLITTER
from sumtrace.sentences.units import language_code
from sumtrace.types.attribution import Attribution, Pairs, Scores
from sumtrace.types.base import Floats, Signature
from sumtrace.types.settings import Method
from sumtrace.types.version import VERSION

VALIDATED_SENTENCES = 500
MOST_PAIRS = 20_000_000
_PAIRS_AT_ONCE = 1_000_000
_SCORING = 1  # raise this when a change to the code changes any score, so that caches miss
log = logging.getLogger(__name__)


class Attributor:
    def __init__(self, method: Method | str = "fast", cache: bool = True) -> None:
        method = Method(method) if isinstance(method, str) else method
        if method.name not in METHODS:
            raise InputError(f"No method is named {method.name!r}. Choose {', '.join(METHODS)}.")
        language = language_code(method.language)
        self.method = replace(method, language=language, runtime=settle(method.runtime))
        self.recipe = METHODS[method.name](self.method)
        self.warnings: list[str] = []
        self._selector = method.selector or ("threshold" if self.recipe.limits else "elbow")
        self._rule = self._choose_rule()
        self._model = locate(self.recipe.model) if self.recipe.model else None
        self._cache = Cache("attribution", enabled=cache)
        scoring = {"method", "revision", "precision", "weights"}
        self._identity = _SCORING, self.signature().model_dump(include=scoring)
        self._check_model()

    def signature(self, seed: int = 0) -> Signature:
        return Signature(
            version=VERSION,
            method=self.method.name,
            model=self._model and self._model.name,
            revision=self._model and self._model.revision,
            precision=self.method.runtime.precision,
            weights=self.recipe.weights,
            splitter=SPLITTER,
            language=self.method.language,
            selector=self._selector,
            seed=seed,
        )

    def attribute(self, batch: Sequence[Pairs], *, gate: bool = True) -> list[Attribution]:
        """Without `gate`, even an unsupported sentence is given its likeliest sources."""
        for pairs in batch:
            self._check_text(pairs)
        return [
            self._select(pairs, scores, gate)
            for pairs, scores in zip(batch, self._scores(batch), strict=True)
        ]

    @cached_property
    def _scorer(self) -> PairScorer:
        return self.recipe.load()

    def _scores(self, batch: Sequence[Pairs]) -> list[Scores]:
        """A scorer gets each source's distinct sentences in sorted order, so none sees position.

        The cache holds a record for each summary sentence: its support, then its scores.
        """
        sources = [tuple(sorted(set(pairs.source))) for pairs in batch]
        prefixes = [digest(self._identity, source) for source in sources]
        keys = [
            [prefix + digest(text) for text in pairs.summary]
            for pairs, prefix in zip(batch, prefixes, strict=True)
        ]
        records = self._cache.get(key for row in keys for key in row)
        missing: dict[tuple[str, ...], dict[bytes, str]] = {}
        for pairs, source, row in zip(batch, sources, keys, strict=True):
            for key, text in zip(row, pairs.summary, strict=True):
                if len(records.get(key, b"")) != 4 * (1 + len(source)):
                    missing.setdefault(source, {})[key] = text
        if missing:
            fresh = self._score_afresh(missing)
            self._cache.put(fresh)
            records |= fresh

        scores = []
        for pairs, source, row in zip(batch, sources, keys, strict=True):
            table = np.frombuffer(b"".join(records[key] for key in row), dtype="<f4")
            table = table.reshape(len(row), 1 + len(source)).astype(np.float64)
            column = {text: index for index, text in enumerate(source, 1)}
            support = table[:, 0] if self.recipe.limits else None
            scores.append(Scores(table[:, [column[text] for text in pairs.source]], support))
        return scores

    def _score_afresh(self, missing: dict[tuple[str, ...], dict[bytes, str]]) -> dict[bytes, bytes]:
        asked, keys = [], []
        for source, wanted in missing.items():
            # A scorer's arrays grow with the product of the two lengths.
            step = int(np.clip(_PAIRS_AT_ONCE // len(source), 8, 128))
            texts, own = tuple(wanted.values()), list(wanted)
            for start in range(0, len(texts), step):
                asked.append(Pairs(texts[start : start + step], source))
                keys.append(own[start : start + step])
        with threadpool_limits(1, "blas"):  # its idle threads spin on the cores that models need
            scored = self._scorer.score(asked)
        records: dict[bytes, bytes] = {}
        for own, scores in zip(keys, scored, strict=True):
            support = np.ones(len(own)) if scores.support is None else scores.support
            table = np.column_stack([support, scores.pairs]).astype("<f4")
            records |= {key: row.tobytes() for key, row in zip(own, table, strict=True)}
        return records

    def _select(self, pairs: Pairs, scores: Scores, gate: bool) -> Attribution:
        kinds: dict[str, int] = {}
        kind = [kinds.setdefault(text, len(kinds)) for text in pairs.source]
        picked = np.array([select(row, self._rule) for row in scores.pairs])
        # A sentence that the source repeats counts once, shared among its copies.
        weights: Floats = picked.reshape(scores.pairs.shape) / np.bincount(kind)[kind]
        weights /= weights.sum(axis=1, keepdims=True)
        if self.recipe.limits is None or scores.support is None:
            return Attribution(scores, weights, (None,) * len(weights))
        supported = scores.support >= self.recipe.limits.support
        if gate:
            weights[~supported] = 0
        return Attribution(scores, weights, tuple(supported.tolist()))

    def _choose_rule(self) -> Rule:
        limits = self.recipe.limits
        rules = RULES | ({"threshold": lambda row: limits.threshold * row.max()} if limits else {})
        if self._selector not in rules:
            raise InputError(
                f"The method {self.method.name} has no selector {self._selector!r}. "
                f"Choose {', '.join(rules)}."
            )
        return rules[self._selector]

    def _check_model(self) -> None:
        language, fitted = self.method.language, self.recipe.fitted_with
        if language != "en" and self.recipe.english_only:
            self.warn(
                f"The model of the method {self.method.name} knows only English. Use --method "
                "fast, or name a multilingual model with --model."
            )
        elif language != "en":
            self.warn("Attribution has been validated on English text only.")
        if fitted and self.recipe.model != fitted:
            self.warn(
                f"The method {self.method.name} was calibrated with {fitted}. Unless --model is a "
                "copy of that, its probabilities, support and correction are unreliable."
            )

    def _check_text(self, pairs: Pairs) -> None:
        if len(pairs.summary) * len(pairs.source) > MOST_PAIRS:
            raise InputError(
                f"A source of {len(pairs.source):,} sentences with {len(pairs.summary):,} summary "
                f"sentences is over the limit of {MOST_PAIRS:,} pairs. Split it into parts."
            )
        if self.recipe.english_only and not all(map(looks_english, (pairs.source, pairs.summary))):
            self.warn(
                "Some text does not look like English, which is all that this model reads. Name "
                "its language with --language (such as --language de) and use --method fast."
            )
        if self.recipe.limits and len(pairs.source) > VALIDATED_SENTENCES:
            self.warn(
                f"Some sources have more than {VALIDATED_SENTENCES} sentences, the longest that "
                "attribution and its correction were validated on."
            )

    def warn(self, *messages: str) -> None:
        """Each message is logged and kept once."""
        for message in messages:
            if message not in self.warnings:
                self.warnings.append(message)
                log.warning(message)
