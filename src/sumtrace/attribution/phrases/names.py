"""The names in a summary sentence that its source never gives."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

from sumtrace.attribution.phrases.clauses import Clauses
from sumtrace.attribution.phrases.terms import SourceIndex
from sumtrace.text.stems import term
from sumtrace.text.words import Word

_CAPITALIZES_NOUNS = ("de", "lb")
_SHARED_START = 4  # letters that make "Syrian" a form of "Syria"
_ALIKE = 0.85  # the likeness that makes "Deidre" a spelling of "Deirdre"
_INSIDE_A_NAME = re.compile(r"[-'’]|\s+(?:(?:of|&|de|da|van|von|bin)\s+|al-)?")
_LAND_AND_PEOPLE = (
    *(("denmark", "danish"), ("france", "french"), ("greece", "greek"), ("ireland", "irish")),
    *(("netherlands", "dutch"), ("norway", "norwegian"), ("poland", "polish")),
    *(("spain", "spanish"), ("switzerland", "swiss"), ("wales", "welsh")),
)
# Words that take a capital without naming anything that a source has to give.
_GENERIC = frozenset(
    """
    mr mrs ms dr prof sir st jr sr inc ltd corp co president ceo cfo cto tv ai hr id pm faq eta
    us usa uk eu united states america american americans britain british kingdom english
    agent caller client customer speaker user team manager management company everyone everybody
    nobody somebody person people police staff support sales finance legal engineering marketing
    product government court group committee board patient doctor host guest participant
    """.split()  # noqa: SIM905 - one word a line would fill the page
)
_OPENS_A_STATEMENT = re.compile(r"(?:^|[:.!?\"“‘(\[|•*#—–]|\s['-])[\s*_]*$")
# At a sentence's start only what follows can tell a name from any other word.
_WHAT_PEOPLE_DO = re.compile(
    r" (?:(?:will|has|had|also) )?(?:said|says|told|tells?|ask(?:s|ed)?|agree[sd]?|offer(?:s|ed)"
    r"|approve[sd]?|promise[sd]?|propose[sd]?|send|sent|want(?:s|ed)|think(?:s)?|call(?:s|ed)?"
    r"|confirm(?:s|ed)?|decide[sd]?|apologi[sz]e[sd]?|follow up|meet|met)\b"
)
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
        named = [word for word in run if word.text not in _GENERIC and len(word.text) > 1]
        known = [term(word.text, index.language) in index.postings for word in named]
        if known == [True, False] and _has_another_surname(named, text, index):
            yield named[0].start, named[1].end
        if not named or any(known) or text[run[0].start - 1 : run[0].start].isdigit():
            continue
        if _OPENS_A_STATEMENT.search(text, max(run[0].start - 8, 0), run[0].start):
            alone = named == run[:1] and not _could_be_a_person(run[0], text)
            if alone or _LABEL.match(text, run[0].start):
                continue
        if not _is_given(named, run, text, index):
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


def _could_be_a_person(word: Word, text: str) -> bool:
    is_noun = word.text.endswith(("s", "ing", "ion", "ment", "ist", "or", "man", "men"))
    return not is_noun and bool(_WHAT_PEOPLE_DO.match(text, word.end))


def _has_another_surname(name: list[Word], text: str, index: SourceIndex) -> bool:
    """Say whether the summary has "Dana Smith" for the source's "Dana Ruiz"."""
    first, last = name
    if text[first.end : last.start] != " " or _is_given([last], name, text, index):
        return False
    if _OPENS_A_STATEMENT.search(text, max(first.start - 8, 0), first.start) and _LABEL.match(text):
        return False
    full_name = re.compile(rf"\b{re.escape(text[first.start : first.end])} [A-Z][a-z]")
    postings = index.postings[term(first.text, index.language)]
    return any(full_name.search(f"{index.speakers[at]}: {index.texts[at]}") for at in postings)


def _is_given(named: list[Word], run: list[Word], text: str, index: SourceIndex) -> bool:
    letters, initials = _spellings(index)
    if len(run) > 1 and f" {''.join(word.text[0] for word in run)} " in letters:
        return True
    for word in named:
        plain = _plain(word.text)
        if text[word.start : word.end].rstrip("s").isupper():
            if plain.rstrip("s") in initials or f" {plain} " in letters:
                return True
        elif _has_a_form_of(plain, letters):
            return True
    return False


def _has_a_form_of(name: str, letters: str) -> bool:
    starts = [name[: max(_SHARED_START, len(name) - _SHARED_START)]]
    starts += [other for pair in _LAND_AND_PEOPLE if name in pair for other in pair]
    if any(f" {start}" in letters for start in starts):
        return True
    return bool(
        get_close_matches(name, re.findall(rf" ({re.escape(name[:1])}\w+)", letters), 1, _ALIKE)
    )


@lru_cache(maxsize=8)
def _spellings(index: SourceIndex) -> tuple[str, str]:
    """Give the source's words without accents, and their initials with and without small words."""
    whole = " ".join([*index.texts, *(speaker or "" for speaker in set(index.speakers))])
    words = re.findall(r"[^\W_]+", _plain(whole))
    every = "".join([word[0] for word in words])
    large = "".join([word[0] for word in words if len(word) > 3])
    return f" {' '.join(words)} ", f"{every} {large}"


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()
