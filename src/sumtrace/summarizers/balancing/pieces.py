"""Cutting a source into pieces where its subject changes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import log

import numpy as np

from sumtrace.summarizers.stretches import part_starts, stretch
from sumtrace.text.words import count_words, words
from sumtrace.types.base import Floats
from sumtrace.types.text import Source

_USUAL_WORDS = 600  # a piece of this length fits a 1,024-token window
_FEWEST_PIECES = 3  # a system's bias inside a piece then moves a position by a third as much
_LONG_SOURCE_PIECES = 8  # in a long source, pieces grow rather than multiply
_SHORT_WORDS = 40  # a shorter text is not worth two calls
_STEM = 5  # letters
_PRIOR = 0.3  # the count that a word has before it is seen
_LINE_BREAK = 3.0  # log odds in favour of a cut, for each of up to two line breaks there

Span = tuple[int, int]  # a piece's first sentence, and the one after its last


def cut(source: Source, fits: Callable[[Source], bool] = lambda piece: True) -> list[Span]:
    """Cut `source` into pieces, each of which `fits` unless it is one sentence.

    A row's own sources are cut apart. Every other cut depends only on the words of the stretch
    that it divides, so a text is cut at the same places wherever it stands.
    """
    total = sum(map(count_words, source.texts))
    longest = max(min(total / _FEWEST_PIECES, _USUAL_WORDS), total / _LONG_SOURCE_PIECES)
    longest = max(longest, _SHORT_WORDS)
    starts = part_starts(source) if total >= _SHORT_WORDS / 2 * source.parts else []

    def divide(span: Span) -> Iterator[Span]:
        texts = [sentence.text for sentence in source.sentences[slice(*span)]]
        short = sum(map(count_words, texts)) <= longest
        if len(texts) == 1 or (short and fits(stretch(source, *span))):
            yield span
        else:
            for half in halves(source, span, longest / 4):
                yield from divide(half)

    parts = pairwise([0, *starts, len(source.sentences)])
    return [piece for part in parts for piece in divide(part)]


def halves(source: Source, span: Span, shortest: float = 0) -> tuple[Span, Span]:
    """Cut two or more sentences where the words of each side best predict each other.

    This is one step of Utiyama and Isahara's (2001) segmentation. Each side has at least
    `shortest` words and a twelfth of them all, if a cut between sentences allows that.
    """
    first, stop = span
    sentences = source.sentences[first:stop]
    stems = [[word[:_STEM] for word in words(sentence.text)] for sentence in sentences]
    likelihood = (_log_likelihoods(stems) + _log_likelihoods(stems[::-1])[::-1])[1:-1]
    breaks = [source.text.count("\n", a.end, b.start) for a, b in pairwise(sentences)]
    likelihood += _LINE_BREAK * np.minimum(breaks, 2)
    ends = np.cumsum([count_words(sentence.text) for sentence in sentences])
    smaller = np.minimum(ends, ends[-1] - ends)[:-1]
    allowed = smaller >= min(max(shortest, ends[-1] / 12), smaller.max())
    middle = first + 1 + int(np.where(allowed, likelihood, -np.inf).argmax())
    return (first, middle), (middle, stop)


def _log_likelihoods(sentences: Sequence[Sequence[str]]) -> Floats:
    """Return the log likelihood of the first 0, 1, 2... sentences as one bag of words."""
    unseen = _PRIOR * len({word for sentence in sentences for word in sentence})
    seen: Counter[str] = Counter()
    count, totals = 0, [0.0]
    for sentence in sentences:
        totals.append(totals[-1])
        for word in sentence:
            totals[-1] += log((seen[word] + _PRIOR) / (count + unseen))
            seen[word] += 1
            count += 1
    return np.array(totals)
