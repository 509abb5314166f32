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

_MOST_BEHIND = 0.5  # matched words by which a sentence that scores 0 starts behind the best
_CANDIDATES = 3
# Content words in a row that the source lacks, and that may be its own words put another way.
_REWORDED_INSIDE, _REWORDED_AT_AN_END = 2, 1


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
        candidates: For each summary sentence, the three source sentences that scored best.
    """

    words: Floats
    spans: tuple[tuple[Span, ...], ...]
    unmatched: tuple[tuple[Unmatched, ...], ...]
    left_out: tuple[int, ...]
    candidates: list[list[int]]

    @property
    def position(self) -> float | None:
        """The mean position of the words' sources, or None if no word has one."""
        given = self.words.sum(axis=0)
        return float(given @ positions(len(given)) / given.sum()) if given.any() else None


def link(summary: Summary, source: Source, attribution: Attribution, language: str = "en") -> Links:
    """Hand each content word of `summary` to a source sentence, starting from `attribution`."""
    index = index_source(source, language)
    words: Floats = np.zeros(attribution.weights.shape)
    spans, unmatched = [], []
    used: set[int] = set()
    costs = _costs(attribution).tolist()
    ranked = (-attribution.scores.pairs[:, index.by_text]).argsort(axis=1, kind="stable")
    candidates = index.by_text[ranked[:, :_CANDIDATES]].tolist()
    for at, (sentence, weights) in enumerate(
        zip(summary.sentences, attribution.weights, strict=True)
    ):
        clauses = read_clauses(sentence.text, language)
        picks = weights.nonzero()[0].tolist()
        phrases = align(clauses, index, costs[at], picks) if picks and clauses.words else []
        handed = _handed_words(phrases) if phrases else {p: weights[p] for p in picks}
        for each, count in handed.items():
            words[at, each] = count
        used.update(handed)
        unmatched.append(unmatched_details(sentence, clauses, index, handed or candidates[at]))
        marked = [
            (each.start - sentence.start, each.end - sentence.start) for each in unmatched[-1]
        ]
        given = [part for each in phrases for part in _given_parts(each, clauses, index, marked)]
        spans.append(tuple([_span(part, sentence, clauses, source, index) for part in given]))
    if attribution.scores.support is None:
        words = attribution.weights
    left_out = left_out_speakers(index.speakers, summary.texts, used, index.names)
    return Links(words, tuple(spans), tuple(unmatched), left_out, candidates)


def _handed_words(phrases: list[Phrase]) -> dict[int, float]:
    handed: dict[int, float] = {}
    for first, stop, _, shares in phrases:
        for source, share in shares.items():
            handed[source] = handed.get(source, 0) + share * (stop - first)
    return handed


def _costs(attribution: Attribution) -> Floats:
    """Say, in matched words, how much evidence each source sentence starts behind the best."""
    scores = attribution.scores.pairs
    if attribution.scores.support is None:
        return np.where(attribution.weights > 0, 0, np.inf)
    relative = scores / np.maximum(scores.max(axis=1, keepdims=True), 1e-9)
    costs: Floats = _MOST_BEHIND * (1 - np.sqrt(relative))
    return costs


def _given_parts(
    phrase: Phrase, clauses: Clauses, index: SourceIndex, marked: list[tuple[int, int]]
) -> list[Phrase]:
    """Cut out of a phrase its `marked` details, and the runs of words that its source lacks.

    A phrase that shares no word with its source is a paraphrase by the method's word, and stays.
    """
    first, stop, source, shares = phrase
    held, terms = index.terms[source], clauses.terms
    found = [at for at in range(first, stop) if terms[at] in held] or range(first, stop)
    wrong: set[int] = set()
    if marked:
        starts = enumerate(word.start for word in clauses.words)
        wrong = {at for at, start in starts if any(a <= start < b for a, b in marked)}
    elif len(found) == stop - first:
        return [phrase]
    parts: list[list[int]] = []
    for at in found:
        if at in wrong:
            continue
        gap = range(parts[-1][1] if parts else first, at)
        if len(gap) > (_REWORDED_INSIDE if parts else _REWORDED_AT_AN_END) or wrong & {*gap}:
            parts.append([at, at + 1])
        elif parts:
            parts[-1][1] = at + 1
        else:
            parts.append([first, at + 1])
    if parts:
        rest = range(parts[-1][1], stop)
        if len(rest) <= _REWORDED_AT_AN_END and not any(
            at in wrong or clauses.breaks[at] for at in rest
        ):
            parts[-1][1] = stop
    return [Phrase(start, end, source, shares) for start, end in parts]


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
    found = [word for word in index.located(source) if word[0] in wanted]
    if found and len({word[0] for word in found}) == len(found):
        return found[0][1], found[-1][2]
    last: dict[str, int] = {}
    shortest = 0, len(index.texts[source])
    for term, start, end in found:
        is_new = term not in last
        last[term] = start
        first = min(last.values())
        if is_new or end - first < shortest[1] - shortest[0]:
            shortest = first, end
    return shortest
