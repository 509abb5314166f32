"""The numbers, dates, amounts and names in a summary sentence that its source does not bear out."""

import math
import re
from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from operator import itemgetter

from sumtrace.attribution.phrases.clauses import Clauses
from sumtrace.attribution.phrases.names import unknown_names
from sumtrace.attribution.phrases.terms import SourceIndex
from sumtrace.text.quantities import Quantity, agree, implied_quantities, quantities
from sumtrace.text.quantities.quantity import NAMED_KINDS
from sumtrace.types.text import Sentence
from sumtrace.types.traced import Unmatched

# A fit is 1 where the same word stands right beside the claim's figure and the source's. These
# were chosen on LLM summaries of news and chats, as written and with figures changed at random.
_DECAY = 0.6  # for each word further off
_REACH = 20  # words on each side
_SHARED_WORD = 0.15  # added for each word that the sentences share, wherever it stands
_MOST_SHARED = 8
_IN_A_SOURCE, _NEAR_A_SOURCE = 0.5, 0.3  # added for where the source's figure is
_SURROUNDINGS = 2  # sentences on each side of a source
_OTHER_KIND = 0.6  # taken off where the claim has a unit, and the source counts something else
_LEAST_FIT = 0.3
_RIVAL_MARGIN = 0.9  # by which a rival must fit better
_FAR_RIVAL = 0.35  # and by which again, if it is not in the claim's sources
_MOST_FIGURES = 30  # a sentence with more is a table, whose figures need only be in the source
_MOST_COUNTED = 4  # a summary may count this many things that its source only lists
_COUNTS_WORDS = re.compile(r"[ -](?:words?|sentences|bullet points)\b")
_COUNTS_WORDS_OR_ITEMS = re.compile(rf"{_COUNTS_WORDS.pattern}|[.)](?!\S)")

_Given = tuple[int, Quantity]  # a source sentence's index, and a figure in it
_Context = tuple[dict[str, float], dict[str, float]]


def unmatched_details(
    sentence: Sentence, clauses: Clauses, index: SourceIndex, sources: Collection[int]
) -> tuple[Unmatched, ...]:
    """Find the unmatched details of a sentence that came from `sources`, or is nearest to them."""
    if any(clauses.text in (index.texts[at], index.texts[at].partition(": ")[2]) for at in sources):
        return ()
    figures = quantities(clauses.text, index.language)
    if figures:
        figures = tuple([each for each in figures if not _is_about_the_summary(each, clauses.text)])
    if len(figures) > _MOST_FIGURES:
        given = {figure.value for _, figure in _all_figures(index)}
        wrong = [figure for figure in figures if figure.value not in given]
    else:
        local = [given for at in sources for given in index.sentences[at].quantities]
        wrong = [
            figure
            for figure in figures
            if not any(agree(figure, given) for given in local)  # most are settled here, quickly
            and not _StatedFigure(figure, clauses, index, sources).holds(figures)
        ]
    found = [(each.start, each.end) for each in wrong if not _is_a_stamp(each, clauses.text, index)]
    for start, end in unknown_names(clauses, index):
        if not any(figure.start < end and start < figure.end for figure in figures):
            found.append((start, end))
    at, text = sentence.start, sentence.text
    return tuple([Unmatched(text=text[a:b], start=at + a, end=at + b) for a, b in sorted(found)])


def _is_a_stamp(figure: Quantity, text: str, index: SourceIndex) -> bool:
    """Say whether a time cites a line of the source, whose stamp is not read as a figure."""
    clock = text[figure.start : figure.end]
    stamps = f"[{clock}]", f"[00:{clock}]", f"({clock})", f"(00:{clock})"
    return figure.kind == "time" and any(each in line for line in index.written for each in stamps)


class _StatedFigure:
    """One figure of a summary sentence, to be looked for in the source."""

    def __init__(
        self, figure: Quantity, clauses: Clauses, index: SourceIndex, sources: Collection[int]
    ) -> None:
        self._figure, self._clauses, self._index, self._sources = figure, clauses, index, sources

    def holds(self, stated: Collection[Quantity]) -> bool:
        """Say whether the source gives this figure for the same thing.

        It does if one of the claim's own sources has it. Elsewhere the same value may stand for
        something else. So there it must fit the claim's words about as well as any rival does: a
        figure of the same kind that is not among those that the summary sentence has `stated`.
        """
        figure, local = self._figure, _figures_in(self._sources, self._index)
        if any(agree(figure, given) for _, given in local):
            return True
        if self._needs_a_rival() and not self._rivals(local, stated):
            return True
        fit = -math.inf
        own = [given for given in _all_figures(self._index) if self._is_given_as(*given)]
        if not own:
            return self._names_a_speaker()
        for at, given in own:
            if self._ceiling(at) > fit:
                fit = max(fit, self._fit(at, given))
        least = 0 if figure.kind in NAMED_KINDS else _LEAST_FIT
        return (fit >= least and not self._is_beaten(fit, stated)) or self._names_a_speaker()

    def _is_beaten(self, fit: float, stated: Collection[Quantity]) -> bool:
        """Say whether a rival anywhere in the source fits clearly better than `fit`."""
        index = self._index
        related = {at for side in self._context for t in side for at in index.postings.get(t, ())}
        for at in related.union(self._sources):
            bar = fit + _RIVAL_MARGIN + _FAR_RIVAL * (at not in self._sources)
            if self._ceiling(at) > bar:
                rivals = self._rivals(_figures_in([at], index), stated)
                if any(self._fit(*rival) > bar for rival in rivals):
                    return True
        return False

    def _ceiling(self, at: int) -> float:
        """Give the best fit that any figure in a sentence could have, from its terms alone."""
        held = self._index.terms[at]
        shared = [side[term] for side in self._context for term in held.intersection(side)]
        return math.fsum(shared) + _SHARED_WORD * len(shared) + self._standing(at) + 1e-6

    def _standing(self, at: int) -> float:
        if at in self._sources:
            return _IN_A_SOURCE
        nearby = range(at - _SURROUNDINGS, at + _SURROUNDINGS + 1)
        return _NEAR_A_SOURCE * any(map(self._sources.__contains__, nearby))

    def _rivals(self, figures: list[_Given], stated: Collection[Quantity]) -> list[_Given]:
        figure, same_noun_only = self._figure, self._needs_a_rival()
        return [
            (at, given)
            for at, given in figures
            if (given.kind == figure.kind or _are_confusable(given, figure))
            and not (figure.kind == "money" and given.unit.name != figure.unit.name)
            and not any(agree(each, given) for each in stated)
            and (not same_noun_only or self._counts_the_same(at, given))
        ]

    def _needs_a_rival(self) -> bool:
        """Say whether a summary may add this of its own: "one of", "today" or "2FA"."""
        figure = self._figure
        spelled = figure.kind == "number" and self._clauses.text[figure.start].isalpha()
        counts = (spelled or figure.kind == "ordinal") and figure.value <= _MOST_COUNTED
        return counts or figure.kind in ("day", "code")

    def _counts_the_same(self, at: int, given: Quantity) -> bool:
        """Say whether the claim's next word is among a rival's next three. Any day is a rival."""
        own = zip(self._clauses.terms, self._clauses.words, strict=True)
        noun = next((term for term, word in own if 0 <= word.start - self._figure.end <= 1), "")
        _, after = _closeness(self._index.located(at), given)
        return given.kind == "day" or after.get(noun, 0) >= _DECAY**2

    def _names_a_speaker(self) -> bool:
        before = self._clauses.text[: self._figure.end].casefold()
        return any(before.endswith(name.casefold()) for name in set(self._index.speakers) if name)

    def _is_given_as(self, at: int, given: Quantity) -> bool:
        figure, index = self._figure, self._index
        # A bare "eighty-five" is $85K in a conversation that has spoken of eighty thousand.
        return agree(figure, given) or (
            figure.kind in ("number", "money")
            and figure.value in (given.value * 1e3, given.value * 1e6, given.value * 1e9)
            and self._is_bare(at, given)
            and any(figure.value / 3 < f.value < figure.value * 3 for _, f in _all_figures(index))
        )

    def _is_bare(self, at: int, given: Quantity) -> bool:
        """Say whether a source's number has no unit, and no noun after it."""
        starts = (start for _, start, _ in self._index.located(at))
        return given.kind == "number" and given.end + 1 not in starts

    @cached_property
    def _context(self) -> _Context:
        pairs = zip(self._clauses.terms, self._clauses.words, strict=True)
        return _closeness([(term, start, end) for term, (_, start, end) in pairs], self._figure)

    def _fit(self, at: int, given: Quantity) -> float:
        """Score how far a source's figure is about what the claim is about."""
        fit, shared = 0.0, 0
        held = self._index.terms[at]
        if not all(map(held.isdisjoint, self._context)):
            around = _closeness(self._index.located(at), given)
            for own, same, other in zip(self._context, around, around[::-1], strict=True):
                fit += sum(min(own[term], same[term]) for term in own.keys() & same.keys())
                shared += len(own.keys() & (same.keys() | other.keys()))
        fit = round(fit, 9) + _SHARED_WORD * min(shared, _MOST_SHARED)
        if self._figure.kind not in (given.kind, "number") and not self._is_bare(at, given):
            fit -= _OTHER_KIND
        return fit + self._standing(at)


def _is_about_the_summary(figure: Quantity, text: str) -> bool:
    """Say whether a number counts the summary's own words, or numbers its list."""
    pattern = _COUNTS_WORDS if text[: figure.start].strip(" (*") else _COUNTS_WORDS_OR_ITEMS
    return figure.kind == "number" and bool(pattern.match(text, figure.end))


def _are_confusable(one: Quantity, other: Quantity) -> bool:
    return {one.kind, other.kind} == {"number", "year"} and min(one.value, other.value) >= 1000


@lru_cache(maxsize=8)
def _all_figures(index: SourceIndex) -> list[_Given]:
    return _figures_in(range(len(index.texts)), index)


def _figures_in(sentences: Iterable[int], index: SourceIndex) -> list[_Given]:
    texts, language = index.texts, index.language
    return [(at, given) for at in sentences for given in implied_quantities(texts[at], language)]


def _closeness(terms: list[tuple[str, int, int]], figure: Quantity) -> _Context:
    """Weigh the terms before `figure`, and those after it, by how near it they are."""
    first = bisect_left(terms, figure.start, key=itemgetter(1))
    stop = bisect_left(terms, figure.end, key=itemgetter(1))
    before = [term for term, _, _ in terms[max(first - _REACH, 0) : first]][::-1]
    after = [term for term, _, _ in terms[stop : stop + _REACH]]
    return _by_nearness(before), _by_nearness(after)


def _by_nearness(terms: list[str]) -> dict[str, float]:
    """Weigh terms, the nearest first. One that recurs keeps its nearest place."""
    return {term: _DECAY**far for far, term in reversed(list(enumerate(terms)))}
