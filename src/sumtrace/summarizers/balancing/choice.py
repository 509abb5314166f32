"""Choosing among the sentences of the pieces' summaries, with no regard to where a piece stands."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum, log, sqrt

from sumtrace.summarizers.balancing.pieces import Span
from sumtrace.text.words import content_words, count_words
from sumtrace.types.text import Source

_STEM = 5  # letters
_SAID_AGAIN = 0.3  # what a word is still worth, each time that it has been said
_FURTHER_DOWN = 0.85  # a sentence's worth, for each before it in its piece's summary
_REPEAT = 0.75  # with this share of its words in one chosen sentence, it says nothing new
_FEWEST_WORDS = 8  # a fragment does not gain by being shorter than this


@dataclass(frozen=True)
class PieceSentence:
    """A sentence of one piece's summary."""

    text: str
    piece: Span
    rank: int  # its place in that summary


def choose(
    candidates: Sequence[PieceSentence], source: Source, count: int, language: str
) -> list[PieceSentence]:
    """Pick up to `count` candidates that say most of what `source` is about, in its order.

    Each step takes the sentence that adds most for its length. Ties go by text, not by place.
    """
    worth = _worth(source, language)
    stems = {candidate: _stems(candidate.text, language) for candidate in candidates}
    chosen: list[PieceSentence] = []

    def gain(candidate: PieceSentence) -> tuple[float, str]:
        added = fsum(worth.get(stem, 0) for stem in stems[candidate])
        length = max(count_words(candidate.text), _FEWEST_WORDS)
        return _FURTHER_DOWN**candidate.rank * added / sqrt(length), candidate.text

    left = list(candidates)
    while left and len(chosen) < count:
        chosen.append(best := max(left, key=gain))
        for stem in stems[best] & worth.keys():
            worth[stem] *= _SAID_AGAIN
        left = [other for other in left if not _repeats(stems[other], stems[best])]
    return sorted(chosen, key=lambda candidate: (candidate.piece, candidate.rank))


def _repeats(stems: set[str], said: set[str]) -> bool:
    """Tell whether a sentence is mostly words that were `said`, with no number of its own."""
    new = stems - said
    return len(new) <= (1 - _REPEAT) * len(stems) and all(map(str.isalpha, new))


def _worth(source: Source, language: str) -> dict[str, float]:
    """Weigh each stem by how often the source comes back to it, short of saying it everywhere."""
    counts = Counter(stem for text in source.texts for stem in _stems(text, language))
    return {stem: n * log(1 + len(source.sentences) / n) for stem, n in counts.items()}


def _stems(text: str, language: str) -> set[str]:
    return {word[:_STEM] if word.isalpha() else word for word in content_words(text, language)}
