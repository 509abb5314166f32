"""Choosing among the sentences of the pieces' summaries, with no regard to where a piece stands."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum, log, sqrt

from sumtrace.coverage.kinds.facts import IMPORTANT, FactFinder
from sumtrace.summarizers.balancing.pieces import Span
from sumtrace.text.quantities import Quantity, agree, quantities
from sumtrace.text.words import content_words, count_words
from sumtrace.types.settings import Method
from sumtrace.types.text import Source

_STEM = 5  # letters
_SAID_AGAIN = 0.3  # what a word is still worth, each time that it has been said
_FURTHER_DOWN = 0.85  # a sentence's worth, for each before it in its piece's summary
_REPEAT = 0.75  # with this share of its words in one chosen sentence, it says nothing new
_STATES = 0.4  # with this share of its words, a sentence states a fact of the source
_FEWEST_WORDS = 8  # a fragment does not gain by being shorter than this


@dataclass(frozen=True)
class PieceSentence:
    """A sentence of one piece's summary."""

    text: str
    piece: Span
    rank: int  # its place in that summary
    heading: str = ""  # that it stood under, with the space or the line break after it
    marker: str = ""  # of a list item


def choose(
    candidates: Sequence[PieceSentence], source: Source, count: int, is_firm: bool, language: str
) -> list[PieceSentence]:
    """Pick up to `count` candidates that say most of what `source` is about, in its order.

    Facts of the kinds that matter come first, then a sentence for each heading that has none.
    Notes under headings get all of those, unless the count `is_firm`. Each further step takes the
    sentence that adds most for its length. Ties go by text, not by place.
    """
    worth = _worth(source, language)
    stems = {candidate: _stems(candidate.text, language) for candidate in candidates}
    chosen: list[PieceSentence] = []

    def gain(candidate: PieceSentence) -> tuple[float, str]:
        added = fsum(worth.get(stem, 0) for stem in stems[candidate])
        length = max(count_words(candidate.text), _FEWEST_WORDS)
        return _FURTHER_DOWN**candidate.rank * added / sqrt(length), candidate.text

    left = list(candidates)
    wanted = _with_important_facts(candidates, source, language)
    may_grow = not is_firm and any(each.heading for each in candidates)
    while left:
        filled = {"", *(each.heading.strip() for each in chosen)}
        needed = [each for each in wanted if each in left][:1]
        needed = needed or [each for each in left if each.heading.strip() not in filled]
        if len(chosen) >= count and not (needed and may_grow):
            break
        chosen.append(best := max(needed or left, key=gain))
        for stem in stems[best] & worth.keys():
            worth[stem] *= _SAID_AGAIN
        left = [other for other in left if not _repeats(stems[other], stems[best])]
    return sorted(chosen, key=lambda candidate: (candidate.piece, candidate.rank))


def _with_important_facts(
    candidates: Sequence[PieceSentence], source: Source, language: str
) -> list[PieceSentence]:
    """Return the candidate that best states each important fact, the most important first."""
    facts, _ = FactFinder(Method(language=language)).find(source)
    found = []
    for fact in sorted(facts, key=lambda each: (-each.importance, each.clauses.text)):
        stems, figure = _stems(fact.clauses.text, language), fact.figure
        shared = {
            each: len(stems & _stems(each.text, language))
            for each in candidates
            if fact.importance >= IMPORTANT and fact.sources[slice(*each.piece)].any()
            if not isinstance(figure, Quantity)
            or any(agree(own, figure) for own in quantities(each.text, language))
        }
        best = max(shared, key=lambda each: (shared[each], each.text), default=None)
        if best and (figure or shared[best] >= _STATES * len(stems)):
            found.append(best)
    return found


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


def kept_share(chosen: Sequence[PieceSentence], text: str, language: str) -> float:
    """Return the share of the `chosen` sentences that `text` still states, by their words."""
    stems = _stems(text, language)
    own = (_stems(each.text, language) for each in chosen)
    return sum(len(each & stems) >= _STATES * len(each) for each in own) / len(chosen)
