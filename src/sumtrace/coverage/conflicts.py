"""Whether a sentence gives a key point's statement another number or name, or denies it.

Such a sentence shares nearly all of the point's words, so a match of words alone would accept it.
"""

import re
from collections.abc import Iterator, Sequence

from sumtrace.attribution.phrases.clauses import Clauses
from sumtrace.attribution.phrases.terms import SourceIndex
from sumtrace.coverage.details import NUMBER, SPEAKER, START, Detail, DetailReader

_MOST = 0.75
_FLAT_DENIAL = re.compile(
    r"(?:\b(?:not|never|cannot|no longer|(?:decided|voted) against)|n['’]t)\b(?! only)",
    re.IGNORECASE,
)
_ANY_DENIAL = re.compile(
    r"\b(?:not|no|never|cannot|without|against|neither|nor|unable|(?:fail|refus|declin|reject)\w*"
    r"|den(?:y|ies|ied))\b|n ?['’] ?t\b",
    re.IGNORECASE,
)


class Conflicts:
    """Finds the conflicts between statements about one source."""

    def __init__(self, index: SourceIndex) -> None:
        self._index, self._details = index, DetailReader(index).details

    def between(self, point: Clauses, sentences: Sequence[Clauses]) -> bool:
        """Tell whether the first of `sentences` contradicts `point`, and no other bears it out."""
        if self._index.language == "en" and _opposed(point, sentences[0]):
            return True
        if self._is_about_another(point, sentences):
            return True
        wanted = self._details(point)
        for detail in wanted:
            for other in self._details(sentences[0]):
                if self._replaces(other, detail, wanted):
                    # Where the point has both, as "Ann owes Bo" has, each must keep its role.
                    exchanged = other.kind == SPEAKER or any(map(other.agrees, wanted))
                    if not self._borne_out(detail, sentences, in_role=exchanged):
                        return True
        return False

    def lacks_quantity(self, point: Clauses, sentences: Sequence[Clauses]) -> bool:
        """Tell whether `point` has quantities, and `sentences` give none of them."""
        wanted = [detail for detail in self._details(point) if detail.is_quantity]
        return bool(wanted) and not any(self._borne_out(detail, sentences) for detail in wanted)

    def _is_about_another(self, point: Clauses, sentences: Sequence[Clauses]) -> bool:
        """Tell whether a word is exchanged that sets two like sentences of the source apart.

        Contracts and reports say the same of several parties, in the same words.
        """
        postings, said = self._index.postings, {t for each in sentences for t in each.terms}
        theirs = {(before, after): term for before, term, after in _in_context(sentences[0])}
        for before, ours, after in _in_context(point):
            other = theirs.get((before, after))
            if other and ours not in said and other not in point.terms:
                here, there = (
                    {at for at in postings.get(term, ()) if self._has_most(at, clauses)}
                    for term, clauses in ((ours, point), (other, sentences[0]))
                )
                if here and there and not here & there:
                    return True
        return False

    def _has_most(self, source: int, sentence: Clauses) -> bool:
        held = self._index.terms[source]
        return sum(term in held for term in sentence.terms) >= _MOST * len(sentence.terms)

    def _replaces(self, other: Detail, detail: Detail, wanted: Sequence[Detail]) -> bool:
        """Tell whether `other` takes the place of `detail`, which is one of the `wanted`."""
        if detail.agrees(other) or detail.is_name != other.is_name:
            return False
        followed, preceded = detail.is_followed_like(other), detail.before == other.before
        invented = not other.values & self._index.postings.keys()
        if detail.is_name:
            speakers = detail.kind == other.kind == SPEAKER
            last = detail.after is None and other.after is None
            return followed or (
                preceded and (last or speakers or (invented and detail.before == START))
            )
        if any(map(other.agrees, wanted)):
            return followed
        if detail.kind == other.kind and detail.kind != NUMBER:
            return True
        both_figures = detail.is_quantity and other.is_quantity
        return both_figures and (followed or preceded or (invented and detail.kind == other.kind))

    def _borne_out(
        self, detail: Detail, sentences: Sequence[Clauses], in_role: bool = False
    ) -> bool:
        return any(
            detail.agrees(each) and (each.after == detail.after or not in_role)
            for sentence in sentences
            for each in self._details(sentence)
        )


def _in_context(sentence: Clauses) -> Iterator[tuple[str, str, str]]:
    """Yield each term between the one before it and the one after."""
    padded = ["", *sentence.terms, ""]
    return zip(padded, sentence.terms, padded[2:], strict=False)


def _opposed(point: Clauses, sentence: Clauses) -> bool:
    """Tell whether one denies a word that the other, with no denial at all, states."""
    for denier, other in ((point, sentence), (sentence, point)):
        for denial in _FLAT_DENIAL.finditer(denier.text):
            words = zip(denier.words, denier.terms, strict=True)
            denied = next((stem for word, stem in words if word.start >= denial.end()), None)
            if denied in other.terms and not _ANY_DENIAL.search(other.text):
                return True
    return False
