"""Whether one text says what a line of another does: the test that comes before any cut.

It compares stems, and needs no model. A false statement shares most stems with the true one, so it
passes too, as it should: it is a claim.
"""

import functools
import re
from collections import Counter, defaultdict

from sumtrace.text.function_words import FUNCTION_WORDS, TASK_WORDS
from sumtrace.text.words import words
from sumtrace.types.text import Document

_STEM = 5  # letters
_UNIT_END = re.compile(r"""[.!?:][*_"']*(?:\s|$|(?<="))|[\n\r|。！？：]""")
_LABEL = re.compile(r"[^\n.:,]{1,60}:(?!\d)")
_SHORT = 4  # stems; fewer are found by chance, unless they fill a sentence


def stems(text: str) -> set[str]:
    """Return the stems of the content words. Short words stand for other languages' grammar."""
    found = set(words(text)) - FUNCTION_WORDS
    return {word[:_STEM] for word in found if len(word.encode()) > 2 or word.isdigit()}


def own_words(text: str) -> list[str]:
    """List the words that are about a subject, and not about the task of summarizing it."""
    return [w for w in words(text) if w not in FUNCTION_WORDS and not TASK_WORDS.fullmatch(w)]


def draws_on(document: Document, passage: str, source: str) -> bool:
    """Return whether a summary or key point has words that can only come from `passage`.

    Labels do not count, since a reply repeats the names of the fields that it was asked for.
    """
    asked = {word[:_STEM] for word in own_words(passage)}
    least = max(_SHORT - 1, len(asked) / 3)
    texts = (*document.summaries.values(), document.reference, *document.key_points)
    for text in filter(None, (*texts, *document.must_cover) if len(asked) >= least else ()):
        unlabelled = _LABEL.sub("", text if isinstance(text, str) else "\n".join(text))
        for found in (asked & stems(unit) for unit in _UNIT_END.split(unlabelled)):
            if len(found) >= least and len(found - stems(source)) >= _SHORT - 1:
                return True
    return False


class OtherText:
    """A text to ask. It is read only once there is a question, and most replies raise none."""

    def __init__(self, text: str) -> None:
        self._text = text

    @functools.cached_property
    def _units(self) -> list[set[str]]:
        return list(filter(None, map(stems, _UNIT_END.split(self._text))))

    @functools.cached_property
    def _places(self) -> dict[str, set[int]]:
        places = defaultdict(set)
        for place, unit in enumerate(self._units):
            for stem in unit:
                places[stem].add(place)
        return dict(places)

    @functools.cached_property
    def _words(self) -> str:
        return f" {' '.join(words(self._text))} "

    def quotes(self, line: str) -> bool:
        """Return whether the text has these words in this order."""
        return f" {' '.join(words(line))} " in self._words

    def says(self, line: str, share: float = 0.6) -> bool:
        """Return whether a sentence, or two in a row, hold that `share` of the line's stems."""
        asked = stems(line)
        if len(asked) < _SHORT:
            held = Counter(place for stem in asked for place in self._places.get(stem, ()))
            return any(
                count >= max(2, share * len(asked), len(self._units[place]) / count)
                for place, count in held.items()
            )
        found = (self._places.get(stem, set()) for stem in asked)
        held = Counter(place for own in found for place in own | {each - 1 for each in own})
        return max(held.values(), default=0) >= share * len(asked) or self.quotes(line)

    def knows(self, line: str) -> bool:
        """Return whether most of the line's own words, and at least two, are anywhere in it."""
        asked = {word[:_STEM] for word in own_words(line)}
        return len(asked & self._places.keys()) >= max(2, 0.6 * len(asked))


other_text = functools.lru_cache(maxsize=2)(OtherText)  # a source is asked about each summary
