"""A summary sentence cut into phrases, each handed to the source sentence that explains it."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sumtrace.attribution.phrases.clauses import COMMA, Clauses
from sumtrace.attribution.phrases.terms import SourceIndex

P = {
    "s0": 1.6,
    "s1": 0.9,
    "s2": 0.7,
    "s3": 0.2,
    "T": 0.5,
    "drop": 1,
    "vote": 0,
    "force": 0,
    "band": 1e-9,
    "mix": 0,
}


class Phrase(NamedTuple):
    """The content words from `first` up to `stop`, and where they came from."""

    first: int
    stop: int
    source: int
    shares: Mapping[int, float]  # of its words; `source` has the largest


def align(
    clauses: Clauses, index: SourceIndex, costs: Sequence[float], picks: Sequence[int]
) -> list[Phrase]:
    """Cut a sentence into phrases, and find each one's source."""
    starts = _phrase_starts(clauses, index, costs)
    if P["force"]:
        starts = sorted({*starts, *(at for at, b in enumerate(clauses.breaks) if b >= P["force"])})
    phrases = []
    for first, stop in zip(starts, [*starts[1:], len(clauses.words)], strict=True):
        shares = _shares(clauses.terms[first:stop], index, costs, picks)
        source = max(shares, key=lambda s: (shares[s], index.texts[s], index.texts[s - 1]))
        phrases.append(Phrase(first, stop, source, shares))
    matched = [part for phrase in phrases for part in _matched_parts(phrase, clauses, index)]
    return (P["drop"] and matched) or phrases


def _phrase_starts(clauses: Clauses, index: SourceIndex, costs: Sequence[float]) -> list[int]:
    switch = P["s0"], P["s1"], P["s2"], P["s3"]
    paths: dict[int, tuple[float, tuple[int, ...]]] = {}
    best: tuple[float, tuple[int, ...]] = (-math.inf, (0,))
    fresh, fresh_starts = 0.0, best[1]
    for at, (term, strength) in enumerate(zip(clauses.terms, clauses.breaks, strict=True)):
        if best[0] - switch[strength] >= fresh:
            fresh, fresh_starts = best[0] - switch[strength], (*best[1], at)
        if holders := index.holders.get(term):
            gain = index.evidence(len(holders))
            for source in holders:
                path, entry = paths.get(source), fresh - costs[source]
                if path and path[0] >= entry:
                    paths[source] = path = path[0] + gain, path[1]
                else:
                    paths[source] = path = entry + gain, fresh_starts
                if path[0] > best[0]:
                    best = path
    return list(best[1])


def _shares(
    terms: Sequence[str], index: SourceIndex, costs: Sequence[float], picks: Sequence[int]
) -> dict[int, float]:
    merits = {index.copies[pick][0]: -costs[pick] for pick in picks}
    picked = set(merits)
    for term in dict.fromkeys(terms):
        if holders := index.holders.get(term):
            gain = index.evidence(len(holders))
            for source in holders:
                merits[source] = merits.get(source, -costs[source]) + gain
    top = max(merits.values())
    odds = {
        source: math.exp((merit - top) / P["T"])
        for source, merit in merits.items()
        if source in picked or merit > top - P["band"]
    }
    if P["vote"]:
        votes = {source: P["mix"] * each / sum(odds.values()) for source, each in odds.items()}
        for term in terms:
            if holders := [s for s in odds if term in index.terms[s]]:
                gain = index.evidence(len(index.holders[term])) / sum(odds[s] for s in holders)
                for source in holders:
                    votes[source] += gain * odds[source]
        odds = {s: v for s, v in votes.items() if v} or odds
    total = sum(odds.values())
    return {
        copy: each / total / len(index.copies[source])
        for source, each in odds.items()
        for copy in index.copies[source]
    }


def _matched_parts(phrase: Phrase, clauses: Clauses, index: SourceIndex) -> list[Phrase]:
    first, stop, source, shares = phrase
    starts = [first, *(at for at in range(first + 1, stop) if clauses.breaks[at] >= COMMA)]
    parts: list[Phrase] = []
    for start, end in zip(starts, [*starts[1:], stop], strict=True):
        if not index.terms[source].isdisjoint(clauses.terms[start:end]):
            if parts and parts[-1].stop == start:
                start = parts.pop().first
            parts.append(Phrase(start, end, source, shares))
    return parts
