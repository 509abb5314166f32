"""Which documents are copies or near copies of an earlier one."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np

from sumtrace.types.base import Ints

_ALIKE = 0.8  # the Jaccard index of two near copies' runs of three words
_SKETCH = 96  # hashes kept of a document, which give that index to about 0.04
_KEYS = 6  # of those, the lowest find the candidates; near copies miss all once in 15,000
_MOST_CANDIDATES = 16  # for a key, since boilerplate can put one key in every document
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], dtype=np.uint64)
_NO_PUNCTUATION = bytes(c if c > 127 or chr(c).isalnum() else 32 for c in range(256))


class Copies:
    """Takes documents one at a time, and keeps a bottom-k sketch of each instead of its text."""

    def __init__(self) -> None:
        self._sketches: list[bytes] = []
        self._by_key: dict[int, tuple[int, ...]] = {}

    def original(self, sentences: Iterable[str]) -> int:
        """Number this document among the distinct ones, from 0. A copy gets its original's."""
        sketch = _sketch(" ".join(sentences))
        keys = sketch[:_KEYS].tolist()
        for number in sorted({n for key in keys for n in self._by_key.get(key, ())}):
            if _jaccard(sketch, np.frombuffer(self._sketches[number], np.uint32)) >= _ALIKE:
                return number
        number = len(self._sketches)
        self._sketches.append(sketch.tobytes())
        for key in keys:
            self._by_key[key] = (number, *self._by_key.get(key, ()))[:_MOST_CANDIDATES]
        return number


def _sketch(text: str) -> Ints:
    words = text.casefold().encode(errors="replace").translate(_NO_PUNCTUATION).split()
    hashes = np.array([0, 0, *map(crc32, words), 0], dtype=np.uint64)
    runs = np.lib.stride_tricks.sliding_window_view(hashes, len(_MIXERS)) @ _MIXERS
    # A run counts each time that it comes, or a form whose filled-in part repeats would be a copy.
    runs.sort()
    repeats = np.arange(len(runs)) - np.searchsorted(runs, runs)
    runs += repeats.astype(np.uint64) * _MIXERS[0]
    return np.unique((runs >> np.uint64(32)).astype(np.uint32))[:_SKETCH]


def _jaccard(a: Ints, b: Ints) -> float:
    _, counts = np.unique(np.concatenate([a, b]), return_counts=True)
    return float((counts[:_SKETCH] == 2).mean())
