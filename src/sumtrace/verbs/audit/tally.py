"""A few numbers for each document and system: all that an audit keeps of its corpus."""

from array import array
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from sumtrace.attribution.correction import corrected
from sumtrace.sentences.word_units import count_words
from sumtrace.stats.overlap import jaccard
from sumtrace.stats.positions import positions, spread
from sumtrace.types.attribution import Attribution
from sumtrace.types.base import Floats, Ints
from sumtrace.types.text import Source, Summary
from sumtrace.verbs.audit.result import BINS

RAW, CORRECTED = 0, 1  # each figure is kept both ways, as the data may prove too few to correct


class Table:
    """Named columns of float32 that grow by a row, and say which document each row is of."""

    def __init__(self) -> None:
        self._columns: dict[str, array[float]] = defaultdict(lambda: array("f"))
        self._shapes: dict[str, tuple[int, ...]] = {}
        self._documents = array("i")

    def add(self, document: int, **values: Floats | float) -> None:
        self._documents.append(document)
        for name, value in values.items():
            self._shapes[name] = np.shape(value)
            self._columns[name].frombytes(np.asarray(value, dtype=np.float32).tobytes())

    def __len__(self) -> int:
        return len(self._documents)

    def __getitem__(self, name: str) -> Floats:
        return np.array(self._columns[name], dtype=np.float64).reshape(-1, *self._shapes[name])

    @property
    def documents(self) -> Ints:
        return np.array(self._documents, dtype=np.int64)

    def shared(self, other: "Table") -> tuple[Ints, Ints]:
        """The rows of each table that are of documents in both."""
        _, mine, theirs = np.intersect1d(self.documents, other.documents, return_indices=True)
        return mine, theirs


@dataclass(frozen=True, slots=True)
class Drawn:
    """What one summary draws from its source."""

    weights: Floats  # (2, supported sentences, source): RAW and CORRECTED
    words: Floats  # (supported sentences,)

    @classmethod
    def of(cls, summary: Summary, attribution: Attribution) -> "Drawn | None":
        """None if no sentence has a source."""
        kept = attribution.weights.any(axis=1)
        raw = attribution.weights[kept]
        calibrated = attribution.scores.support is not None
        better = corrected(raw, attribution.scores.pairs[kept]) if calibrated else raw
        words = np.maximum([count_words(text) for text in summary.texts], 1)
        return cls(np.stack([raw, better]), words[kept]) if kept.any() else None

    @property
    def shares(self) -> Floats:
        """(2, source): each source sentence's share of the summary."""
        shares: Floats = self.weights.mean(axis=1)
        return shares

    def position(self, words: float = np.inf) -> Floats:
        """(2,): the mean position of the summary's first `words` words."""
        within = np.clip((words - np.cumsum(self.words) + self.words) / self.words, 0, 1)
        mean: Floats = self.weights @ positions(self.weights.shape[-1]) @ within / within.sum()
        return mean


@dataclass
class SystemTally:
    summaries: Table = field(default_factory=Table)  # every usable summary
    placed: Table = field(default_factory=Table)  # those with a supported sentence
    matched: Table = field(default_factory=Table)  # those that the baseline has too
    picks: Table = field(default_factory=Table)  # a row for each picked source sentence
    several: Table = field(default_factory=Table)  # those of rows with several sources
    overlap: Table = field(default_factory=Table)  # those of `several` that the baseline has too

    def count(self, number: int, summary: Summary, attribution: Attribution) -> None:
        self.summaries.add(
            number,
            words=sum(map(count_words, summary.texts)),
            sentences=len(summary.sentences),
            unsupported=attribution.supported.count(False),
            set_aside=len(summary.set_aside),
        )

    def place(
        self, number: int, source: Source, drawn: Drawn, baseline: Drawn | None, choice: bool
    ) -> None:
        """`choice` is whether the source has more than one distinct sentence."""
        bins = spread(drawn.shares, BINS)
        self.placed.add(number, position=drawn.position(), bins=bins, choice=choice)
        for position in positions(len(source.sentences))[np.nonzero(drawn.weights[RAW])[1]]:
            self.picks.add(number, position=position)
        if baseline:
            words = min(drawn.words.sum(), baseline.words.sum())
            self.matched.add(number, shift=drawn.position(words) - baseline.position(words))
        if source.parts > 1:
            self._place_in_parts(number, source, drawn, baseline)

    def _place_in_parts(
        self, number: int, source: Source, drawn: Drawn, baseline: Drawn | None
    ) -> None:
        part = np.array([sentence.part for sentence in source.sentences])
        pieces = np.split(drawn.shares, np.flatnonzero(np.diff(part)) + 1, axis=1)
        used = np.array([share for piece in pieces if (share := piece[RAW].sum()) > 0])
        self.several.add(
            number,
            position=sum(piece @ positions(piece.shape[1]) for piece in pieces),
            bins=sum(spread(piece, BINS) for piece in pieces),
            entropy=max(0.0, -used @ np.log2(used)),
        )
        if baseline:
            mine, theirs = (set(part[each.shares[RAW] > 0]) for each in (drawn, baseline))
            self.overlap.add(number, jaccard=jaccard(mine, theirs))


Tallies = Mapping[str, SystemTally]
