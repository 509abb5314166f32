"""The order in which a scorer reads a source, which hides where each sentence stands."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sumtrace.types.attribution import Pairs
from sumtrace.types.base import Ints


@dataclass(frozen=True, slots=True)
class Reordered:
    """A source as a scorer gets it."""

    source: tuple[str, ...]
    speakers: tuple[str | None, ...] | None
    places: Ints  # where each sentence of the original now stands


def sorted_source(pairs: Pairs) -> Reordered:
    """Return the source's distinct sentences in alphabetical order."""
    place = {text: index for index, text in enumerate(sorted(set(pairs.source)))}
    return Reordered(tuple(place), None, np.array([place[text] for text in pairs.source]))


def ring_source(pairs: Pairs) -> Reordered:
    """Return the rotation of the source that sorts first, which all its rotations share."""
    speakers = pairs.speakers if pairs.speakers and any(pairs.speakers) else None
    names = [name or "" for name in speakers or [None] * len(pairs.source)]
    start = _least_rotation(list(zip(pairs.source, names, strict=True)))
    return Reordered(
        pairs.source[start:] + pairs.source[:start],
        speakers and speakers[start:] + speakers[:start],
        np.roll(np.arange(len(pairs.source)), start),
    )


def _least_rotation(ring: Sequence[tuple[str, str]]) -> int:
    """Return where the least rotation starts, in linear time even if the ring repeats itself."""
    size, best, rival, alike = len(ring), 0, 1, 0
    while rival < size and alike < size:
        ours, theirs = ring[(best + alike) % size], ring[(rival + alike) % size]
        if ours == theirs:
            alike += 1
        elif ours < theirs:
            rival, alike = rival + alike + 1, 0
        else:
            best = max(best + alike + 1, rival)
            rival, alike = best + 1, 0
    return best
