"""A summary sentence's content words, and how strongly each is parted from the one before."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache

from sumtrace.text.stems import terms_of
from sumtrace.text.words import Word, located_words, read

NO_BREAK, CONJUNCTION, COMMA, FULL_BREAK = range(4)

_JOINERS = "and|but|while|whereas|although|though|so|yet"
_LINKS = "because|after|before|when|which|who|where|with|despite|due to|if|unless|as"
# Every break starts with one of a few characters, which lets the search skip quickly. The groups
# are numbered from the strongest break down.
_BREAK = re.compile(
    r"[ ,;:.!?()—\n；。，、：](?!(?<= )[^abdisuwy–-])(?:"
    rf"((?<=[;；。\n])|(?<=[a-z\d)]{{3}}[.!?])[\"'”’]?\s(?=[A-Z])|(?<=,) (?:{_JOINERS})\b)"
    r"|((?<=[,:])(?!\d)|(?<=[()，、：—])|(?<= )[-–]+\s)"
    rf"|((?<= )(?:{_JOINERS}|{_LINKS})\b))"
)
_EDGES = " \t\r\n,;:.!?-–—*_，、：；。"


@dataclass(frozen=True, slots=True)
class Clauses:
    """A sentence, ready to be cut between any two of its content words."""

    text: str
    words: list[Word]
    terms: list[str]
    breaks: list[int]  # the strength of the break before each word
    cuts: dict[int, int]  # for a word that has a break before it, that break's offset

    def bounds(self, first: int, stop: int) -> tuple[int, int]:
        """Give the offsets of `words[first:stop]`, with the function words that go with them."""
        start = self.cuts.get(first, self.words[first - 1].end) if first else 0
        end = self.cuts.get(stop, self.words[stop - 1].end) if stop < len(self.words) else None
        phrase = self.text[start:end]
        start += len(phrase) - len(phrase.lstrip(_EDGES + ")"))
        return start, start + len(phrase.lstrip(_EDGES + ")").rstrip(_EDGES))


@lru_cache(maxsize=1024)  # coverage reads the same sentences straight after they are linked
def read_clauses(text: str, language: str) -> Clauses:
    """Find a sentence's content words and the breaks between them."""
    words, text = located_words(text, language), read(text, language).text
    starts = [word.start for word in words]
    breaks, cuts = [NO_BREAK] * len(words), {}
    for found in _BREAK.finditer(text):
        cut, strength = found.start(), FULL_BREAK + 1 - (found.lastindex or 0)
        after = bisect_left(starts, cut)
        if 0 < after < len(words) and words[after - 1].end <= cut and strength > breaks[after]:
            breaks[after], cuts[after] = strength, cut + (found[0] == ")")
    return Clauses(text, words, terms_of([word[0] for word in words], language), breaks, cuts)
