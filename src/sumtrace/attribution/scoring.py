"""A method's scores, from the cache where it has them."""

import threading
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from threadpoolctl import ThreadpoolController

from sumtrace.attribution.methods import MethodSpec
from sumtrace.attribution.ordering import Reordered, ring_source, sorted_source
from sumtrace.protocols import PairScorer
from sumtrace.store.cache import Cache, digest
from sumtrace.types.attribution import Pairs, Scores

SCORING_VERSION = 6  # raise this when a change to the code changes any score, so that caches miss
_PAIRS_AT_ONCE = 60_000

_Missing = dict[bytes, tuple[Reordered, dict[bytes, str]]]  # by source: its sentences to score


class CachedScorer:
    """Hides position from a method's scorer, and asks it only for what the cache lacks.

    The cache holds a record for each summary sentence: its support, then its scores. `identity` is
    whatever else decides them. Threads take turns at the scorer, which has threads of its own.
    """

    def __init__(self, spec: MethodSpec, identity: object, cache: bool) -> None:
        self._spec = spec
        self._identity = SCORING_VERSION, identity
        self._cache = Cache("attribution", enabled=cache and spec.cached)
        self._turn = threading.Lock()

    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        if self._spec.reads == "given":
            return self._run(batch)
        sources = list(map(ring_source if self._spec.reads == "ring" else sorted_source, batch))
        prefixes = [digest(self._identity, each.source, each.speakers) for each in sources]
        keys = [
            [prefix + digest(text) for text in pairs.summary]
            for pairs, prefix in zip(batch, prefixes, strict=True)
        ]
        records = self._cache.get(key for row in keys for key in row)
        missing: _Missing = {}
        for pairs, source, prefix, row in zip(batch, sources, prefixes, keys, strict=True):
            for key, text in zip(row, pairs.summary, strict=True):
                if len(records.get(key, b"")) != 4 * (1 + len(source.source)):
                    missing.setdefault(prefix, (source, {}))[1][key] = text
        if missing:
            fresh = self._score_afresh(missing)
            self._cache.put(fresh)
            records |= fresh

        scores = []
        for source, row in zip(sources, keys, strict=True):
            table = np.frombuffer(b"".join(records[key] for key in row), dtype="<f4")
            table = table.reshape(len(row), 1 + len(source.source)).astype(np.float64)
            support = table[:, 0] if self._spec.limits else None
            scores.append(Scores(table[:, 1 + source.places], support))
        return scores

    def _score_afresh(self, missing: _Missing) -> dict[bytes, bytes]:
        asked, keys = [], []
        for source, wanted in missing.values():
            # A scorer's arrays grow with the product of the two lengths.
            step = int(np.clip(_PAIRS_AT_ONCE // len(source.source), 1, 128))
            texts, own = tuple(wanted.values()), list(wanted)
            for start in range(0, len(texts), step):
                asked.append(Pairs(texts[start : start + step], source.source, source.speakers))
                keys.append(own[start : start + step])
        records: dict[bytes, bytes] = {}
        for own, scores in zip(keys, self._run(asked), strict=True):
            support = np.ones(len(own)) if scores.support is None else scores.support
            table = np.column_stack([support, scores.pairs]).astype("<f4")
            records |= {key: row.tobytes() for key, row in zip(own, table, strict=True)}
        return records

    def _run(self, batch: Sequence[Pairs]) -> list[Scores]:
        # BLAS's idle threads spin on the cores that models need.
        with self._turn, self._pools.limit(limits=1, user_api="blas"):
            return self._scorer.score(batch)

    @cached_property
    def _scorer(self) -> PairScorer:
        return self._spec.load()

    @cached_property
    def _pools(self) -> ThreadpoolController:
        return ThreadpoolController()
