"""Each word of a summary, handed to the source sentence that it came from."""

from dataclasses import dataclass

import numpy as np

from sumtrace.attribution.left_out import left_out_speakers
from sumtrace.attribution.phrases.alignment import Phrase, align
from sumtrace.attribution.phrases.clauses import Clauses, read_clauses
from sumtrace.attribution.phrases.terms import SourceIndex, index_source
from sumtrace.attribution.unmatched import unmatched_details
from sumtrace.stats.positions import positions
from sumtrace.types.attribution import Attribution
from sumtrace.types.base import Floats
from sumtrace.types.text import Sentence, Source, Summary
from sumtrace.types.traced import Span, Unmatched

Q = {"unpicked": 0.0, "prior": 0.5}
_NEAREST = 3  # the source sentences that stand in for those of an unsupported sentence


@dataclass(frozen=True, slots=True)
class Links:
    """Where a summary's words came from.

    Attributes:
        words: (summary, source). How many content words of each summary sentence each source
            sentence gave. A sentence with no source has a row of zeros. A method that is not
            calibrated keeps its sentence weights here, so its rows sum to 1.
        spans: For each summary sentence, its phrases and their sources.
        unmatched: For each summary sentence, the details that the source does not bear out.
        left_out: For each speaker whom the summary neither draws on nor names, the index of
            their first sentence. An index still holds when names are hidden.
    """

    words: Floats
    spans: tuple[tuple[Span, ...], ...]
    unmatched: tuple[tuple[Unmatched, ...], ...]
    left_out: tuple[int, ...]

    @property
    def position(self) -> float | None:
        """The mean position of the words' sources, or None if no word has one."""
        given = self.words.sum(axis=0)
        return float(given @ positions(len(given)) / given.sum()) if given.any() else None


def link(summary: Summary, source: Source, attribution: Attribution, language: str = "en") -> Links:
    """Hand each content word of `summary` to a source sentence, starting from `attribution`."""
    index = index_source(source, language)
    calibrated = attribution.scores.support is not None
    words = np.zeros(attribution.weights.shape)
    spans, unmatched = [], []
    rows = zip(summary.sentences, attribution.weights, _costs(attribution), words, strict=True)
    for sentence, weights, costs, handed in rows:
        clauses = read_clauses(sentence.text, language)
        picks = weights.nonzero()[0].tolist()
        phrases = align(clauses, index, costs.tolist(), picks) if picks and clauses.words else []
        for phrase in phrases:
            for each, share in phrase.shares.items():
                handed[each] += share * (phrase.stop - phrase.first)
        if not phrases:
            handed[:] = weights
        spans.append(tuple(_span(phrase, sentence, clauses, source, index) for phrase in phrases))
        nearest = handed.nonzero()[0] if picks else costs.argsort()[:_NEAREST]
        unmatched.append(
            tuple(
                Unmatched(text=sentence.text[a:b], start=sentence.start + a, end=sentence.start + b)
                for a, b in unmatched_details(clauses, index, nearest.tolist())
            )
        )
    if not calibrated:
        words = attribution.weights
    used = words.any(axis=0).nonzero()[0].tolist()
    left_out = left_out_speakers(index.speakers, summary.texts, used)
    return Links(words, tuple(spans), tuple(unmatched), left_out)


def _costs(attribution: Attribution) -> Floats:
    """Say, in matched words, how much evidence each source sentence starts behind the best."""
    scores, picked = attribution.scores.pairs, attribution.weights > 0
    if attribution.scores.support is None:
        return np.where(picked, 0, np.inf)
    relative = scores / np.maximum(scores.max(axis=1, keepdims=True), 1e-9)
    costs: Floats = Q["prior"] * (1 - np.sqrt(relative)) + Q["unpicked"] * ~picked
    return costs


def _span(
    phrase: Phrase, sentence: Sentence, clauses: Clauses, source: Source, index: SourceIndex
) -> Span:
    start, end = clauses.bounds(phrase.first, phrase.stop)
    origin = source.sentences[phrase.source]
    low, high = _stretch(clauses.terms[phrase.first : phrase.stop], phrase.source, index)
    return Span(
        start=sentence.start + start,
        end=sentence.start + end,
        source=phrase.source,
        source_start=origin.start + low,
        source_end=origin.start + high,
    )


def _stretch(terms: list[str], source: int, index: SourceIndex) -> tuple[int, int]:
    """Find the shortest stretch of a source sentence that has every one of `terms` that it can."""
    wanted = index.terms[source].intersection(terms)
    last: dict[str, int] = {}
    shortest = 0, len(index.texts[source])
    for term, word in index.located(source):
        if term in wanted:
            is_new = term not in last
            last[term] = word.start
            start = min(last.values())
            if is_new or word.end - start < shortest[1] - shortest[0]:
                shortest = start, word.end
    return shortest
