"""The details of a statement, which no other word can stand for: quantities, days and names."""

import re
from dataclasses import dataclass
from itertools import groupby

from sumtrace.attribution.phrases.clauses import Clauses
from sumtrace.attribution.phrases.terms import SourceIndex
from sumtrace.text.quantities import MONTHS, Quantity, quantities
from sumtrace.text.quantities.quantity import NAMED_KINDS
from sumtrace.text.stems import term
from sumtrace.text.words import content_words

NAME, SPEAKER, NUMBER = "name", "speaker", "number"
START = "^"  # stands before a sentence's first word

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CALENDAR = dict.fromkeys(MONTHS, "month") | dict.fromkeys(_WEEKDAYS, "weekday")
_NEAR_DAYS = ("yesterday", "today", "tomorrow")
_BETWEEN_NAMES = re.compile(r"[\s.'’-]*|\s*(?:,|&|,? and)\s*")
_NOUNS_HAVE_CAPITALS = ("de", "lb")


@dataclass(frozen=True, slots=True)
class Detail:
    """A quantity, a day or a run of names, and the terms on either side of it."""

    kind: str
    values: frozenset[str]
    measure: str | None  # the value with its unit, where one is said
    before: str
    after: str | None

    @property
    def is_name(self) -> bool:
        return self.kind in (NAME, SPEAKER)

    @property
    def is_quantity(self) -> bool:
        return self.kind not in (NAME, SPEAKER, "month", "weekday", "day")

    def agrees(self, other: "Detail") -> bool:
        if self.measure and other.measure:
            return self.measure == other.measure
        return bool(self.values & other.values)

    def is_followed_like(self, other: "Detail") -> bool:
        return self.after is not None and self.after == other.after


class DetailReader:
    """Reads statements about one source, which shows what is a name."""

    def __init__(self, index: SourceIndex) -> None:
        self._index, self._language = index, index.language
        self._read: dict[str, list[Detail]] = {}
        self._speakers = {
            term(word, index.language)
            for speaker in set(index.speakers)
            for word in content_words(speaker or "", index.language)
        }

    def details(self, sentence: Clauses) -> list[Detail]:
        if sentence.text not in self._read:
            self._read[sentence.text] = self._find(sentence)
        return self._read[sentence.text]

    def _find(self, sentence: Clauses) -> list[Detail]:
        stated = quantities(sentence.text, self._language)
        figures = {each.start: each for each in stated if each.kind not in NAMED_KINDS}
        groups: list[Quantity | tuple[str, int] | None] = []  # the detail that each word is in
        for at, word in enumerate(sentence.words):
            kind = None if word.start in figures else self._kind(sentence, at)
            gap = sentence.words[at - 1].end, word.start
            last = groups[-1] if at and not isinstance(groups[-1], Quantity) else None
            if (
                kind == NAME
                and last
                and last[0] == NAME
                and _BETWEEN_NAMES.fullmatch(sentence.text, *gap)
            ):
                groups.append(last)
            else:
                groups.append((kind, at) if kind else figures.get(word.start))
        details, terms, first = [], [START, *sentence.terms], 0
        for group, members in groupby(groups):
            stop = first + len(list(members))
            values, measure = frozenset(sentence.terms[first:stop]), None
            if isinstance(group, Quantity):
                kind, values, measure = _read_quantity(group)
            elif group:
                kind = SPEAKER if group[0] == NAME and values & self._speakers else group[0]
            if group:
                after = sentence.terms[stop] if stop < len(groups) else None
                details.append(Detail(kind or NAME, values, measure, terms[first], after))
            first = stop
        return details

    def _kind(self, sentence: Clauses, at: int) -> str | None:
        word, stem = sentence.words[at], sentence.terms[at]
        if word.text in _NEAR_DAYS:
            return "day"
        if not sentence.text[word.start].isupper():
            return None
        if stem in self._speakers:
            return NAME
        if word.text in _CALENDAR or self._language in _NOUNS_HAVE_CAPITALS:
            return _CALENDAR.get(word.text)
        postings, lower_case = (
            self._index.postings.get(stem, ()),
            word.text[: max(len(stem) - 1, 3)],
        )
        if any(lower_case in self._index.texts[each] for each in postings):
            return None
        # Any word has a capital at the start, so there the source must show it to be a name.
        return NAME if postings or any(map(str.isalpha, sentence.text[: word.start])) else None


def _read_quantity(quantity: Quantity) -> tuple[str, frozenset[str], str | None]:
    """Return a quantity's kind, values and measure."""
    if quantity.kind == "date":
        return (
            "date",
            frozenset([term(quantity.unit.name, "en"), f"{quantity.value:g}"]),
            quantity.normal,
        )
    if quantity.kind == "time":
        values = frozenset(
            quantity.normal.removesuffix(quantity.unit.name).replace(":00", "").split()
        )
        return "time", values, quantity.normal if quantity.unit.name else None
    # People say "eighty-five" for $85K.
    value = quantity.value
    values = frozenset(f"{v:.15g}" for v in (value, value / 1000 if value >= 1000 else value))
    if quantity.kind in ("duration", "measure"):
        return (
            quantity.kind,
            values,
            f"{value * quantity.unit.size:.9g} {min(quantity.unit.measures)}",
        )
    if quantity.kind in ("year", "code"):
        return NUMBER, values, None
    return quantity.kind, values, quantity.normal if quantity.kind in ("money", "percent") else None
