"""Key points with their places in the source."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.phrases.clauses import Clauses, read_clauses
from sumtrace.text.quantities import Quantity
from sumtrace.text.splitting.units import encodable
from sumtrace.text.words import words
from sumtrace.types.attribution import Attribution, Pairs
from sumtrace.types.base import Bools, Floats
from sumtrace.types.points import KeyPoint
from sumtrace.types.text import Source

_WEAK = 0.45  # what is left of a score whose sentence may have no source at all
_SHORTEST_QUOTE = 3  # words; a shorter phrase may be in the source by chance


@dataclass(frozen=True, slots=True)
class Point:
    """A key point, read and placed."""

    clauses: Clauses
    sources: Floats  # (source,) how surely each sentence makes it, from 0 to 1
    kind: str | None = None
    origin: str | None = None  # FACTS, CENTRAL or PEERS, for a sentence of the source itself
    figure: Quantity | str | None = None  # of a fact that is a figure or a code, and no statement
    importance: float = 1  # orders what is missed, from 0 to 1
    weight: float = 1  # its part in the coverage

    def record(self, source: Source) -> KeyPoint:
        """Return the point as it is saved. Its position is that of its likeliest source.

        A mean of two sources at either end would put it in the middle, where it is not.
        """
        held, position = np.flatnonzero(self.sources), None
        if len(held):
            best = held[self.sources[held] == self.sources[held].max()]
            # A tie falls by the point's text, so that it favours no position.
            chosen = best[crc32(self.clauses.text.encode()) % len(best)]
            position = (chosen + 0.5) / len(source.sentences)
        return KeyPoint(
            text=self.clauses.text,
            position=position,
            sources=held.tolist(),
            kind=self.kind,
            origin=self.origin,
        )


def sureness(attribution: Attribution) -> Floats:
    """Return (sentences, source): the score of each picked source, from 0 to 1, and else 0."""
    sure: Floats = np.clip(attribution.scores.pairs, 0, 1) * (attribution.weights > 0)
    sure[np.array(attribution.weak, dtype=bool)] *= _WEAK
    return sure


def place(
    asked: Sequence[tuple[Sequence[str], Source]], attributor: Attributor
) -> list[list[Point]]:
    """Place each source's points: a quote where it stands, and other words by attribution."""
    language = attributor.method.language
    placed: list[list[Point]] = [[] for _ in asked]
    given = [(list(map(encodable, texts)), source) for texts, source in asked if texts]
    lists = (points for points, (texts, _) in zip(placed, asked, strict=True) if texts)
    for points, (texts, source), found in zip(
        lists, given, attribute(given, attributor), strict=True
    ):
        sentences = ["".join(f" {word}" for word in words(text)) for text in source.texts]
        for text, sources in zip(texts, sureness(found), strict=True):
            held = _overlapped(text, sentences)
            quoted = held.any() and (len(words(text)) >= _SHORTEST_QUOTE or not sources.any())
            points.append(Point(read_clauses(text, language), 1.0 * held if quoted else sources))
    return placed


def attribute(
    asked: Sequence[tuple[Sequence[str], Source]], attributor: Attributor
) -> list[Attribution]:
    """Attribute some statements to each source."""
    return attributor.attribute(
        [
            Pairs(tuple(texts), source.texts, tuple(each.speaker for each in source.sentences))
            for texts, source in asked
        ]
    )


def _overlapped(passage: str, sentences: list[str]) -> Bools:
    """Mark the sentences that hold a quote, wherever it occurs, whatever its punctuation."""
    wanted, whole = f" {' '.join(words(passage))} ", "".join(sentences) + " "
    lengths = np.array([len(sentence) for sentence in sentences])
    ends, held = np.cumsum(lengths), np.zeros(len(sentences), dtype=bool)
    start = whole.find(wanted)
    while start >= 0:
        held |= (ends > start) & (ends - lengths < start + len(wanted) - 1)
        start = whole.find(wanted, start + len(wanted) - 1)
    return held
