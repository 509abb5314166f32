"""BERTScore F1 (Zhang et al., 2020), raw as Rahimi et al. report it: no IDF, no rescaling."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sumtrace.backends.encoder import Encoder
from sumtrace.backends.hub import bertscore_layer, locate
from sumtrace.metrics.settings import Setup
from sumtrace.metrics.unscored import NO_REFERENCE
from sumtrace.store.cache import Cache, digest
from sumtrace.types.base import Floats
from sumtrace.types.text import Source, Summary

_PAIRS_AT_ONCE = 32


class BertScore:
    bounds = (0, 1)

    def __init__(self, setup: Setup) -> None:
        scoring, runtime = setup.scoring, setup.runtime
        model = scoring.bertscore_model
        layer = scoring.bertscore_layer or bertscore_layer(locate(model))
        if runtime.precision == "auto":  # published scores differ by less than float16's error
            runtime = replace(runtime, precision="float32")
        self._encoder = Encoder(model, layer, runtime)
        self._cache = Cache("bertscore", enabled=setup.cache)
        found = self._encoder.model
        self.signature = (
            f"{found.name}@{found.revision}|layer {self._encoder.layers}|{runtime.precision}"
            "|F1|no IDF|not rescaled"
        )

    def score(
        self, cases: Sequence[tuple[Source, Summary | None, Summary]]
    ) -> list[dict[str, float]]:
        pairs = [(_text(reference), _text(summary)) for _, reference, summary in cases if reference]
        keys = [digest(self.signature, pair) for pair in pairs]
        known = {key: float(value) for key, value in self._cache.get(keys).items()}
        missing = [(key, pair) for key, pair in zip(keys, pairs, strict=True) if key not in known]
        for start in range(0, len(missing), _PAIRS_AT_ONCE):
            batch = missing[start : start + _PAIRS_AT_ONCE]
            texts = list(dict.fromkeys(text for _, pair in batch for text in pair))
            encoded = dict(zip(texts, self._encoder.encode(texts), strict=True))
            scores = {key: _f1(encoded[a].vectors, encoded[b].vectors) for key, (a, b) in batch}
            self._cache.put({key: repr(score).encode() for key, score in scores.items()})
            known |= scores
        ordered = (known[key] for key in keys)
        return [
            {"bertscore": next(ordered)} if reference else NO_REFERENCE for _, reference, _ in cases
        ]


def _text(summary: Summary) -> str:
    """Join the sentences with a space first, as the original does for RoBERTa's sake."""
    return "".join(f" {sentence}" for sentence in summary.texts)


def _f1(reference: Floats, summary: Floats) -> float:
    """Score as the original does: the two marker tokens can be matched but are not scored."""
    if min(len(reference), len(summary)) <= 2:
        return 0.0
    a, b = (side / np.linalg.norm(side, axis=1, keepdims=True) for side in (reference, summary))
    cosines = a @ b.T
    recall, precision = cosines[1:-1].max(axis=1).mean(), cosines[:, 1:-1].max(axis=0).mean()
    return float(2 * precision * recall / (precision + recall))
