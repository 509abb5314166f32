"""Whether a sentence gives a key point's statement another number or name, or denies it.

Such a sentence shares nearly all of the point's words, so a match of words alone would accept it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from sumtrace.attribution.phrases.clauses import Clauses
from sumtrace.attribution.phrases.terms import SourceIndex, term
from sumtrace.sentences.quantities import Quantity, quantities
from sumtrace.sentences.word_units import content_words

_NAME = "name"
_START = "^"  # stands before a sentence's first word
_DENIAL = re.compile(
    r"\b(?:not|no|never|cannot|without|against|neither|nor|unable|(?:fail|refus|declin|reject)\w+"
    r"|den(?:y|ies|ied))\b(?! only)|n['’]t\b",
    re.IGNORECASE,
)
_FLAT_DENIAL = re.compile(
    r"(?:\b(?:not|never|cannot|no longer|(?:decided|voted) against)|n['’]t)\b(?! only)",
    re.IGNORECASE,
)
_BETWEEN_NAMES = re.compile(r"[\s.'’-]*|\s*(?:,|&|,? and)\s*")
_CAPITALISED = re.compile(r"\b[^\W\d_a-z]\w*")
_NOUNS_HAVE_CAPITALS = ("de", "lb")


@dataclass(frozen=True, slots=True)
class _Detail:
    """A quantity or a run of names, and the terms on either side of it."""

    kind: str
    values: frozenset[str]
    before: str
    after: str | None

    def stands_like(self, other: "_Detail") -> bool:
        return self.before == other.before or (bool(self.after) and self.after == other.after)


class Conflicts:
    """Finds the conflicts between statements about one source."""

    def __init__(self, index: SourceIndex) -> None:
        self._index, self._language = index, index.language
        self._read: dict[str, list[_Detail]] = {}
        self._common: dict[str, bool] = {}

    def between(self, point: Clauses, sentences: Sequence[Clauses]) -> bool:
        """Tell whether the first of `sentences` contradicts `point`, and no other bears it out."""
        if self._language == "en" and _opposed(point, sentences[0]):
            return True
        wanted = self._details(point)
        given = self._details(sentences[0]) if wanted else []
        for detail in wanted:
            rivals = [each for each in given if self._rivals(detail, each, point)]
            if rivals and not any(self._borne_out(detail, each) for each in sentences):
                return True
        return False

    def lacks_quantity(self, point: Clauses, sentences: Sequence[Clauses]) -> bool:
        """Tell whether `point` has quantities, and `sentences` give none of them."""
        wanted = [detail for detail in self._details(point) if detail.kind != _NAME]
        return bool(wanted) and not any(self._borne_out(d, s) for d in wanted for s in sentences)

    def _rivals(self, detail: _Detail, other: _Detail, point: Clauses) -> bool:
        """Tell whether `other` takes the place of `detail`."""
        if detail.values & other.values or (detail.kind == _NAME) != (other.kind == _NAME):
            return False
        if detail.kind == _NAME:
            known = other.values.issubset(self._index.holders)
            same_verb = bool(detail.after) and detail.after == other.after
            subjects = detail.before == other.before == _START
            speakers = bool(detail.values & self._speakers and other.values & self._speakers)
            between = detail.before == other.before and not detail.after and not other.after
            return (
                same_verb
                or between
                or (speakers and detail.stands_like(other))
                or (subjects and not known)
            )
        if any(other.values & own.values for own in self._details(point)):
            return bool(detail.after) and detail.after == other.after  # two figures are exchanged
        invented = not other.values & self._index.holders.keys()
        return detail.stands_like(other) or (
            detail.kind == other.kind and (invented or detail.kind != "number")
        )

    def _borne_out(self, detail: _Detail, sentence: Clauses) -> bool:
        same = [each for each in self._details(sentence) if each.values & detail.values]
        if detail.kind == _NAME:
            # In the right role: "Ann owes Bo" has both of the names in "Bo owes Ann".
            return any(each.after == detail.after for each in same)
        return bool(same)

    def _details(self, sentence: Clauses) -> list[_Detail]:
        if sentence.text not in self._read:
            self._read[sentence.text] = self._find_details(sentence)
        return self._read[sentence.text]

    def _find_details(self, sentence: Clauses) -> list[_Detail]:
        figures = {each.start: each for each in quantities(sentence.text, self._language)}
        groups: list[Quantity | int | None] = []  # for each word: its quantity or its run of names
        for at, word in enumerate(sentence.words):
            group: Quantity | int | None = figures.get(word.start)
            if group is None and self._is_name(sentence, at):
                joined = (
                    at
                    and isinstance(groups[-1], int)
                    and _BETWEEN_NAMES.fullmatch(
                        sentence.text, sentence.words[at - 1].end, word.start
                    )
                )
                group = groups[-1] if joined else at
            groups.append(group)
        details, terms, first = [], [_START, *sentence.terms, None], 0
        for group, members in groupby(groups):
            stop = first + len(list(members))
            if group is not None:
                kind, values = _NAME, sentence.terms[first:stop]
                if isinstance(group, Quantity):
                    kind, values = group.kind, [_figure(group, values)]
                details.append(
                    _Detail(kind, frozenset(values), terms[first] or "", terms[stop + 1])
                )
            first = stop
        return details

    def _is_name(self, sentence: Clauses, at: int) -> bool:
        word = sentence.words[at]
        if not sentence.text[word.start].isupper():
            return False
        if sentence.terms[at] in self._speakers or self._language in _NOUNS_HAVE_CAPITALS:
            return sentence.terms[at] in self._speakers
        if word.text not in self._common:
            holders = self._index.holders.get(sentence.terms[at], ())
            stem = word.text[: max(len(sentence.terms[at]) - 1, 3)]
            self._common[word.text] = any(stem in self._index.texts[each] for each in holders)
        # Any word has a capital at the start, so there the source must show it to be a name.
        starts = not any(map(str.isalpha, sentence.text[: word.start]))
        shown = not starts or sentence.terms[at] in self._index.holders
        return shown and not self._common[word.text]

    @cached_property
    def _speakers(self) -> frozenset[str]:
        names = (content_words(name, self._language) for name in set(self._index.speakers) if name)
        return frozenset(term(word, self._language) for words in names for word in words)


def _figure(quantity: Quantity, terms: list[str]) -> str:
    """Name a quantity's value. People say "eighty-five" for $85K, but not for $85 million."""
    if quantity.kind in ("date", "time"):
        return quantity.normal.removesuffix(" am").removesuffix(" pm")
    value = quantity.value
    return f"{value / 1000 if value % 1000 == 0 and value < 1e6 else value:.15g}"


def _opposed(point: Clauses, sentence: Clauses) -> bool:
    """Tell whether one denies a word that the other, with no denial at all, states."""
    for denier, other in ((point, sentence), (sentence, point)):
        for denial in _FLAT_DENIAL.finditer(denier.text):
            following = (
                t
                for w, t in zip(denier.words, denier.terms, strict=True)
                if w.start >= denial.end()
            )
            if next(following, None) in other.terms and not _DENIAL.search(other.text):
                return True
    return False
