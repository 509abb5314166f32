"""The names in a summary sentence that its source never gives."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import chain

from sumtrace.attribution.phrases.clauses import Clauses
from sumtrace.attribution.phrases.terms import SourceIndex
from sumtrace.text.names import is_known_name, is_ordinary, names_of_its_country
from sumtrace.text.stems import term
from sumtrace.text.words import Word, words

_CAPITALIZES_NOUNS = ("de", "lb")
_VOWELS = frozenset("aeiouy")
_SHARED_START = 4  # letters that make "Syrian" a form of "Syria"
_ALIKE = 0.85  # the likeness that makes "Deidre" a spelling of "Deirdre"
_INSIDE_A_NAME = re.compile(r"[-'’]|\s+(?:(?:of|&|de|da|van|von|bin)\s+|al-)?")
_OPENS_A_STATEMENT = re.compile(r"(?:^|[:.!?\"“‘(\[|•*#—–]|\s['-])[\s*_]*$")
# At a sentence's start, only what follows can tell a rare name from a rare word.
_SPEAKS_OR_PROMISES = (" said", " says", " will ", " to ")
_LABEL = re.compile(r"[^.:]{0,60}:")


def unknown_names(clauses: Clauses, index: SourceIndex) -> Iterator[tuple[int, int]]:
    """Give the offsets of each name that the source gives nowhere, even in part or as initials."""
    text = clauses.text
    unknown = [
        word
        for word, stem in zip(clauses.words, clauses.terms, strict=True)
        if stem not in index.postings and text[word.start].isupper()
    ]
    if not unknown or index.language in _CAPITALIZES_NOUNS:
        return
    for run in _capitalized_runs(clauses):
        named = [word for word in run if _could_be_a_name(word, text)]
        known = [term(word.text, index.language) in index.postings for word in named]
        if known == [True, False] and _has_another_surname(named, text, index):
            yield named[0].start, named[1].end
        if not named or any(known) or text[run[0].start - 1 : run[0].start].isdigit():
            continue
        if _OPENS_A_STATEMENT.search(text, max(run[0].start - 8, 0), run[0].start):
            alone = named == run[:1] and not _opens_with_a_name(run[0], text, index.language)
            if alone or _LABEL.match(text, run[0].start):
                continue
        if not _is_given(named, run, index):
            yield named[0].start, named[-1].end


def _capitalized_runs(clauses: Clauses) -> list[list[Word]]:
    """Group neighbouring capitalized words. A sentence in title case or capitals has none."""
    text = clauses.text
    runs: list[list[Word]] = []
    capitalized = [word for word in clauses.words if text[word.start].isupper()]
    if len(capitalized) == len(clauses.words) > 3:
        return runs
    for word in capitalized:
        if runs and _INSIDE_A_NAME.fullmatch(text, runs[-1][-1].end, word.start):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _could_be_a_name(word: Word, text: str) -> bool:
    """Rule out ordinary words, and abbreviations such as "Mr" or "ADLs", which may be anything."""
    is_short = text[word.start : word.end].rstrip("s").isupper() or (
        word.text.isascii() and _VOWELS.isdisjoint(word.text)
    )
    return not is_short and (is_known_name(word.text) or not is_ordinary(word.text))


def _opens_with_a_name(word: Word, text: str, language: str) -> bool:
    if language != "en" or is_ordinary(word.text):
        return text.startswith(_SPEAKS_OR_PROMISES[:3], word.end)
    return is_known_name(word.text) or text.startswith(_SPEAKS_OR_PROMISES, word.end)


def _has_another_surname(name: list[Word], text: str, index: SourceIndex) -> bool:
    """Say whether the summary has "Dana Smith" for the source's "Dana Ruiz"."""
    first, last = name
    if text[first.end : last.start] != " " or _is_given([last], name, index):
        return False
    if _OPENS_A_STATEMENT.search(text, max(first.start - 8, 0), first.start) and _LABEL.match(text):
        return False
    full_name = re.compile(rf"\b{re.escape(text[first.start : first.end])} [A-Z][a-z]")
    postings = index.postings[term(first.text, index.language)]
    return any(full_name.search(f"{index.speakers[at]}: {index.texts[at]}") for at in postings)


def _is_given(named: list[Word], run: list[Word], index: SourceIndex) -> bool:
    letters = _spellings(index)
    initials = [word.text[0] for word in run]
    if len(run) > 1 and any(f" {gap.join(initials)} " in letters for gap in ("", " ")):
        return True
    return any(_has_a_form_of(_plain(word.text), letters) for word in named)


def _has_a_form_of(name: str, letters: str) -> bool:
    starts = [name[: max(_SHARED_START, len(name) - _SHARED_START)]]
    if any(f" {start}" in letters for start in chain(starts, names_of_its_country(name))):
        return True
    alike = set(re.findall(rf" ({re.escape(name[:1])}\w+)", letters))
    if len(name) <= _SHARED_START and not is_known_name(name):  # "Appt" for "appointment"
        remaining = map(iter, alike)
        if any(all(letter in word for letter in name) for word in remaining):
            return True
    return bool(get_close_matches(name, alike, 1, _ALIKE))


@lru_cache(maxsize=8)
def _spellings(index: SourceIndex) -> str:
    """Give the source's words without accents, each between spaces."""
    whole = " ".join([*index.texts, *(speaker or "" for speaker in set(index.speakers))])
    return f" {' '.join(words(_plain(whole)))} "


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()
