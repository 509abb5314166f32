"""A summary sentence cut into phrases, each handed to the source sentences that explain it.

Evidence is counted in matched words: one that only one source sentence holds is worth 1.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from sumtrace.attribution.phrases.clauses import COMMA, FULL_BREAK, Clauses
from sumtrace.attribution.phrases.terms import SourceIndex

# These were chosen on the labelled training sets, and on summaries joined and split.
_CHANGE_COSTS = (1.6, 0.9, 0.7)  # of going on to another source, by the break that is there
_TEMPERATURE = 0.7  # evidence that makes one source e times as likely as another
_UNSEEN = 0.2  # evidence that goes by likelihood alone, so that a pick with no word still counts
_TIE = 1e-9
_NO_PATH: tuple[float, list[int]] = (-math.inf, [])


class Phrase(NamedTuple):
    """The content words from `first` up to `stop`, and where they came from."""

    first: int
    stop: int
    source: int
    shares: Mapping[int, float]  # of its words; `source` has the largest


def align(
    clauses: Clauses, index: SourceIndex, costs: Sequence[float], picks: Sequence[int]
) -> list[Phrase]:
    """Cut a sentence into phrases, and find the sources of each.

    `costs` says how much evidence each source sentence starts behind, and `picks` are those that
    the method chose. A clause that shares no word with its source is left out, as it is padding
    or cannot be placed, unless the whole sentence is like that.
    """
    # What could be two sentences is aligned as two, so that joining them changes little.
    full = [0, *(at for at in clauses.cuts if clauses.breaks[at] == FULL_BREAK)]
    phrases: list[Phrase] = []
    for first, stop in pairwise([*full, len(clauses.terms)]):
        # The method scored the whole sentence, which says less about a small part of it.
        part = (stop - first) / len(clauses.terms)
        own = costs if part == 1 else [part * cost for cost in costs]
        phrases += _phrases(clauses, first, stop, index, own, picks)
    if not clauses.cuts:
        return phrases
    matched = [part for phrase in phrases for part in _matched_parts(phrase, clauses, index)]
    return matched or phrases


def _phrases(
    clauses: Clauses,
    first: int,
    stop: int,
    index: SourceIndex,
    costs: Sequence[float],
    picks: Sequence[int],
) -> Iterator[Phrase]:
    """Align the words from `first` up to `stop`, which have no full break among them."""
    terms, breaks = clauses.terms[first:stop], clauses.breaks[first:stop]
    picked = {index.copies[pick][0]: -costs[pick] for pick in picks}
    gains, merits = _merits(terms, index, costs, picked)
    starts = [0]
    # No cut can pay for itself where one sentence has nearly all the evidence.
    if sum(gains.values()) - max(merits.values()) > _CHANGE_COSTS[max(breaks[1:], default=0)]:
        starts = _phrase_starts(terms, breaks, index, costs)
    for start, end in pairwise([*starts, len(terms)]):
        if len(starts) > 1:
            gains, merits = _merits(terms[start:end], index, costs, picked)
        shares = _shares(gains, merits, picked, index)
        yield Phrase(first + start, first + end, _largest(shares, index), shares)


def _merits(
    terms: Sequence[str], index: SourceIndex, costs: Sequence[float], picked: dict[int, float]
) -> tuple[dict[str, float], dict[int, float]]:
    """Give the evidence of each matched term, and what each source sentence has, less its cost."""
    gains, merits = {}, picked.copy()
    for term in terms:
        if term not in gains and (postings := index.postings.get(term)):
            gains[term] = gain = index.gains[len(postings)]
            for source in postings:
                merits[source] = merits[source] + gain if source in merits else gain - costs[source]
    return gains, merits


def _phrase_starts(
    terms: Sequence[str], breaks: Sequence[int], index: SourceIndex, costs: Sequence[float]
) -> list[int]:
    """Find the cuts that leave the most evidence, by Viterbi's algorithm over the source.

    A path gains only at a word that its source holds, so only those sources are visited. Words
    that match nothing stay with their clause, because a cut is cheapest at a break.
    """
    paths: dict[int, tuple[float, list[int]]] = {}  # by last source: evidence, and cuts
    best, best_starts = -math.inf, [0]
    fresh, fresh_starts = 0.0, best_starts  # the best path that has just been cut
    for at, term in enumerate(terms):
        if at and (cut := best - _CHANGE_COSTS[breaks[at]]) >= fresh:
            fresh, fresh_starts = cut, [*best_starts, at]
        if postings := index.postings.get(term):
            gain = index.gains[len(postings)]
            for source in postings:
                evidence, starts = paths.get(source, _NO_PATH)
                if evidence < fresh - costs[source]:
                    evidence, starts = fresh - costs[source], fresh_starts
                evidence += gain
                paths[source] = evidence, starts
                if evidence > best:
                    best, best_starts = evidence, starts
    return best_starts


def _shares(
    gains: dict[str, float], merits: dict[int, float], picked: Collection[int], index: SourceIndex
) -> dict[int, float]:
    """Share a phrase among the picks and the sentence that has the most evidence, picked or not.

    Each matched word goes to those of them that hold it, and the other words follow.
    """
    top = max(merits.values())
    tied = top - _TIE
    odds = {
        source: math.exp(max(merit - top, -20) / _TEMPERATURE)
        for source, merit in merits.items()
        if merit > tied or source in picked
    }
    votes = odds
    if len(odds) > 1:
        unseen = _UNSEEN / sum(odds.values())
        held = {source: index.terms[source].intersection(gains) for source in odds}
        among = dict.fromkeys(gains, 0.0)
        for source, terms in held.items():
            for term in terms:
                among[term] += odds[source]
        votes = {
            source: odds[source] * (unseen + math.fsum([gains[t] / among[t] for t in terms]))
            for source, terms in held.items()
        }
    total = sum(votes.values())
    return {
        copy: vote / total / len(index.copies[source])
        for source, vote in votes.items()
        for copy in index.copies[source]
    }


def _largest(shares: Mapping[int, float], index: SourceIndex) -> int:
    """Name the main source. A tie falls to the text, then the text before, never to position."""
    if len(shares) == 1:
        return next(iter(shares))
    texts, copies = index.texts, index.copies
    return max(shares, key=lambda s: (round(shares[s] * len(copies[s]), 9), texts[s], texts[s - 1]))


def _matched_parts(phrase: Phrase, clauses: Clauses, index: SourceIndex) -> list[Phrase]:
    """Cut out of a phrase each clause, between commas, that shares no word with its source."""
    first, stop, source, shares = phrase
    starts = [
        first,
        *(at for at in clauses.cuts if first < at < stop and clauses.breaks[at] >= COMMA),
    ]
    parts: list[Phrase] = []
    for start, end in zip(starts, [*starts[1:], stop], strict=True):
        if not index.terms[source].isdisjoint(clauses.terms[start:end]):
            if parts and parts[-1].stop == start:
                start = parts.pop().first
            parts.append(Phrase(start, end, source, shares))
    return parts
