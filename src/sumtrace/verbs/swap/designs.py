"""The same content in every order that a balanced design needs."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sumtrace.types.text import Sentence, Source

_BETWEEN_PIECES = "\n\n"


def rotations(slots: int) -> list[list[int]]:
    """A Latin square: in each order, the piece that each slot holds."""
    return [[(order + slot) % slots for slot in range(slots)] for order in range(slots)]


def joined(pieces: Sequence[Source]) -> Source:
    """One input. Pieces are not split again, so each has the same sentences in every order."""
    sentences: list[Sentence] = []
    offset = 0
    for slot, piece in enumerate(pieces):
        sentences += (_moved(sentence, offset, slot) for sentence in piece.sentences)
        offset += len(piece.text) + len(_BETWEEN_PIECES)
    text = _BETWEEN_PIECES.join(piece.text for piece in pieces)
    return Source(text, tuple(sentences), len(pieces))


def part_starts(source: Source) -> list[int]:
    """The sentences at which another of a row's sources begins."""
    return [i for i, (a, b) in enumerate(pairwise(source.sentences), 1) if a.part != b.part]


def section_starts(source: Source) -> list[int]:
    return [
        i
        for i, (a, b) in enumerate(pairwise(source.sentences), 1)
        if (a.part, a.section) != (b.part, b.section)
    ]


def divided(source: Source, starts: Sequence[int], count: int) -> list[Source]:
    """`count` pieces, as near to one length as cutting only at the sentences `starts` allows."""
    offsets = np.array([source.sentences[start].start for start in starts])
    cuts, lowest = [0], 0
    for piece in range(1, count):
        allowed = offsets[lowest : len(starts) - (count - 1 - piece)]  # leave cuts for the rest
        lowest += int(np.abs(allowed - len(source.text) * piece / count).argmin()) + 1
        cuts.append(starts[lowest - 1])
    return [_stretch(source, *ends) for ends in pairwise([*cuts, len(source.sentences)])]


def _stretch(source: Source, first: int, stop: int) -> Source:
    start, end = _boundary(source, first), _boundary(source, stop)
    text = source.text[start:end]
    start = min(end - len(text.lstrip()), source.sentences[first].start)
    sentences = tuple(_moved(sentence, -start, 0) for sentence in source.sentences[first:stop])
    return Source(source.text[start:end].rstrip(), sentences)


def _boundary(source: Source, index: int) -> int:
    """Where the text of sentence `index` begins, with the list marker or heading before it."""
    if index in (0, len(source.sentences)):
        return len(source.text) if index else 0
    start = source.sentences[index].start
    newline = source.text.find("\n", source.sentences[index - 1].end, start)
    return start if newline < 0 else newline


def _moved(sentence: Sentence, by: int, part: int) -> Sentence:
    return sentence.model_copy(
        update={"start": sentence.start + by, "end": sentence.end + by, "part": part}
    )
