"""The numbers, dates, amounts and names in a summary sentence that its source does not bear out."""

from collections.abc import Collection, Iterable

from sumtrace.attribution.phrases.clauses import Clauses
from sumtrace.attribution.phrases.figures import Figure, agree, implied_figures, stated_figures
from sumtrace.attribution.phrases.names import unknown_names
from sumtrace.attribution.phrases.terms import SourceIndex
from sumtrace.sentences.word_units import Word

U = {"near": 2, "linked": 0.6, "around": 0.3, "margin": 0.6, "floor": 0.25, "decay": 0.7, "side": 0.6}
_MOST_COUNTED = 4  # a summary may count this many things that its source only lists

_Given = tuple[int, Figure]  # a source sentence's index, and a figure in it


def unmatched_details(
    clauses: Clauses, index: SourceIndex, sources: Collection[int]
) -> list[tuple[int, int]]:
    """Give the offsets of the details of a sentence that came from `sources`, or most nearly."""
    figures = stated_figures(clauses.text, index.language)
    found = [
        (figure.start, figure.end)
        for figure in figures
        if not _Claim(figure, clauses, index, sources).holds(figures)
    ]
    found += [
        (start, end)
        for start, end in unknown_names(clauses, index)
        if not any(figure.start < end and start < figure.end for figure in figures)
    ]
    return sorted(found)


class _Claim:
    """One figure of a summary sentence, to be looked for in the source."""

    def __init__(
        self, figure: Figure, clauses: Clauses, index: SourceIndex, sources: Collection[int]
    ) -> None:
        self._figure, self._clauses, self._index, self._sources = figure, clauses, index, sources

    def holds(self, stated: Collection[Figure]) -> bool:
        """Say whether the source gives this figure for the same thing.

        The same value may stand in the source for something else. So it must fit the claim's
        words about as well as any rival does: a figure of the same kind in the claim's sources,
        which is not among the others that the summary sentence has `stated`.
        """
        figure, local = self._figure, self._given(self._sources)
        rivals = [
            (at, given)
            for at, given in local
            if given.kind == figure.kind and not any(agree(each, given) for each in stated)
        ]
        if not rivals and (self._needs_a_rival() or any(agree(figure, g) for _, g in local)):
            return True
        context = _closeness(zip(self._clauses.terms, self._clauses.words, strict=True), figure)
        rival = max((self._fit(context, *given) for given in rivals), default=0)
        if self._needs_a_rival() and rival < U["linked"] + 0.5:
            return True
        needed = max(U["floor"], rival - U["margin"])
        if any(agree(figure, given) and self._fit(context, at, given) >= needed for at, given in local):
            return True
        everywhere = self._given(range(len(self._index.texts)))
        return self._names_a_speaker() or any(
            self._fit(context, at, given) >= needed
            for at, given in everywhere
            if self._is_given_as(given, everywhere)
        )

    def _given(self, sentences: Iterable[int]) -> list[_Given]:
        texts, language = self._index.texts, self._index.language
        return [(at, given) for at in sentences for given in implied_figures(texts[at], language)]

    def _needs_a_rival(self) -> bool:
        """A faithful summary often adds "one of", "the first", "two men" or "today" of its own."""
        figure = self._figure
        spelled = self._clauses.text[figure.start].isalpha()
        counts = figure.kind in ("number", "ordinal") and figure.value <= _MOST_COUNTED
        return figure.kind == "day" or (spelled and counts)

    def _names_a_speaker(self) -> bool:
        before = self._clauses.text[: self._figure.end].casefold()
        return any(before.endswith(name.casefold()) for name in set(self._index.speakers) if name)

    def _is_given_as(self, given: Figure, everywhere: list[_Given]) -> bool:
        figure = self._figure
        if agree(figure, given):
            return True
        # "Eighty-five" is $85K in a conversation that has spoken of eighty thousand.
        return (
            given.kind == "number"
            and figure.kind in ("number", "money")
            and given.value < 1000
            and figure.value in (given.value * 1e3, given.value * 1e6, given.value * 1e9)
            and any(figure.value / 3 < other.value < figure.value * 3 for _, other in everywhere)
        )

    def _fit(self, context: dict[tuple[str, bool], float], at: int, given: Figure) -> float:
        """Score how far a source's figure is about what the claim is about."""
        around = _closeness(self._index.located(at), given)
        shared = sum(
            weight * max(around.get((term, side), 0), U["side"] * around.get((term, not side), 0))
            for (term, side), weight in context.items()
        )
        if at in self._sources:
            return shared + U["linked"]
        is_near = any(abs(at - source) <= U["near"] for source in self._sources)
        whole = len(self._index.terms[at].intersection(self._clauses.terms)) - 1
        return shared + max(U["around"] * is_near, min(U["linked"], 0.15 * whole))


def _closeness(terms: Iterable[tuple[str, Word]], figure: Figure) -> dict[tuple[str, bool], float]:
    """Weigh each term by how near it is to `figure`, and say whether it comes after it."""
    words = list(terms)
    before = [term for term, word in reversed(words) if word.end <= figure.start]
    after = [term for term, word in words if word.start >= figure.end]
    closeness: dict[tuple[str, bool], float] = {}
    for is_after, side in enumerate((before, after)):
        for distance, term in enumerate(side):
            closeness.setdefault((term, bool(is_after)), U["decay"] ** distance)
    return closeness
