"""A fixed-size record of how a figure varies over documents, by which two runs can be paired.

Each document falls in a group by its text. Two runs' sums over the same groups then correlate as
their documents' values do, however many documents there are, and in whatever order.
"""

from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np

from sumtrace.types.base import Floats, Ints

GROUPS = 64


def group_of(sentences: Iterable[str]) -> int:
    """Return a source's group, which does not depend on how it is split or spaced."""
    return crc32("".join("".join(sentences).split()).encode(errors="replace")) % GROUPS


def group_sums(groups: Ints, totals: Floats, counts: Floats | None = None) -> tuple[float, ...]:
    """Sum each document's departure from the mean, or from the ratio sum(totals) / sum(counts)."""
    counts = np.ones(len(totals)) if counts is None else counts
    departures = totals - counts * totals.sum() / counts.sum()
    return tuple((np.bincount(groups, departures, GROUPS).round(4) + 0.0).tolist())


def group_correlation(a: Sequence[float], b: Sequence[float]) -> float:
    """Estimate the correlation of two figures' errors from their `group_sums`."""
    norms = np.linalg.norm(a) * np.linalg.norm(b)
    return float(np.dot(a, b) / norms) if norms else 0.0
