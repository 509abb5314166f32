"""The labelled sets as the fitting and accuracy scripts use them: folded, padded, encoded once."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from sumtrace.backends.cross_encoder import CrossEncoder
from sumtrace.backends.encoder import Encoded, Encoder
from sumtrace.cache import Cache, digest
from sumtrace.files.labels import read_labels
from sumtrace.types.attribution import Labelled
from sumtrace.types.base import Floats

FOLDS = 5
SOURCESUM = [f"sourcesum_{c}_{s}" for s in ("reference", "pegasus") for c in ("xsum", "cnn")]
_SAME_STORY = 0.5  # TF-IDF cosine; such an article could hold a true source


def load(folder: Path, name: str) -> list[Labelled]:
    return read_labels(folder / f"{name}.jsonl.gz", "utf-8")


def fold(row: Labelled) -> int:
    return zlib.crc32(row.article.encode()) % FOLDS


class Neighbours:
    """Which articles are on related subjects."""

    def __init__(self, rows: Sequence[Labelled]) -> None:
        self._rows = list({row.article: row for row in rows}.values())
        self._index = {row.article: index for index, row in enumerate(self._rows)}
        words = TfidfVectorizer(sublinear_tf=True, stop_words="english")
        vectors = words.fit_transform([" ".join(row.source) for row in self._rows])
        self._similarity = (vectors @ vectors.T).toarray()

    def _nearest(self, row: Labelled) -> list[Labelled]:
        similarity = self._similarity[self._index[row.article]]
        return [self._rows[i] for i in np.argsort(-similarity) if similarity[i] < _SAME_STORY]

    def padded(self, row: Labelled, length: int) -> Labelled:
        """`row` with sentences of the nearest other articles added, up to `length`."""
        own = set(row.source)
        others = dict.fromkeys(
            s for near in self._nearest(row) for s in near.source if s not in own
        )
        return replace(row, source=(*row.source, *list(others)[: max(0, length - len(row.source))]))

    def stranger(self, row: Labelled, rng: np.random.Generator) -> str:
        """A summary sentence of an article that has no sentence in `row`'s source."""
        held = set(row.source)
        others = [other for other in self._nearest(row) if held.isdisjoint(other.source)]
        return others[rng.integers(len(others))].sentence


class RememberingEncoder(Encoder):
    """Padding repeats the same few thousand sentences many times over."""

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        self._known: dict[str, Encoded] = {}

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        new = [text for text in texts if text not in self._known]
        self._known.update(zip(new, super().encode(new), strict=True))
        return [self._known[text] for text in texts]


class RememberingCrossEncoder(CrossEncoder):
    """Keeps each pair's score in the cache, so that a stopped script resumes."""

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        cache = Cache("pair-logits")
        keys = [digest(self.model.revision, pair) for pair in pairs]
        known = cache.get(keys)
        new = [item for item in dict(zip(keys, pairs, strict=True)).items() if item[0] not in known]
        for start in range(0, len(new), 256):
            chunk = dict(new[start : start + 256])
            values = super().logits(list(chunk.values()))
            fresh = {key: value.tobytes() for key, value in zip(chunk, values, strict=True)}
            cache.put(fresh)
            known |= fresh
        return np.frombuffer(b"".join(known[key] for key in keys))
