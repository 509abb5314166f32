"""The same content in every order that a balanced design needs."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sumtrace.summarizers.stretches import moved, stretch
from sumtrace.types.text import Sentence, Source

_BETWEEN_PIECES = "\n\n"


def rotations(slots: int) -> list[list[int]]:
    """Return a Latin square: in each order, the piece that each slot holds."""
    return [[(order + slot) % slots for slot in range(slots)] for order in range(slots)]


def joined(pieces: Sequence[Source]) -> Source:
    """Join pieces into one input. None is split again, so each always has the same sentences."""
    sentences: list[Sentence] = []
    offset = 0
    for slot, piece in enumerate(pieces):
        sentences += (moved(sentence, offset, slot) for sentence in piece.sentences)
        offset += len(piece.text) + len(_BETWEEN_PIECES)
    text = _BETWEEN_PIECES.join(piece.text for piece in pieces)
    return Source(text, tuple(sentences), len(pieces))


def section_starts(source: Source) -> list[int]:
    return [
        i
        for i, (a, b) in enumerate(pairwise(source.sentences), 1)
        if (a.part, a.section) != (b.part, b.section)
    ]


def divided(source: Source, starts: Sequence[int], count: int) -> list[Source]:
    """Cut `count` pieces, as near to one length as cuts at the sentences `starts` allow."""
    offsets = np.array([source.sentences[start].start for start in starts])
    cuts, lowest = [0], 0
    for piece in range(1, count):
        allowed = offsets[lowest : len(starts) - (count - 1 - piece)]  # leave cuts for the rest
        lowest += int(np.abs(allowed - len(source.text) * piece / count).argmin()) + 1
        cuts.append(starts[lowest - 1])
    return [stretch(source, *ends) for ends in pairwise([*cuts, len(source.sentences)])]
