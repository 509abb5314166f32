"""Whether a model that knows only English can read a text."""

import re
from collections.abc import Sequence

_WORD = re.compile(r"[^\W\d_]+")
_NOT_LATIN = re.compile(r"[^\x00-\u024f]")
# Frequent in any English, spoken or written, and rare in its neighbours' languages.
_COMMON_WORDS = """
the of and to is that it for with you this are be have has not at by from but they she we will can
what were been his had would there your my or which their about how if just i he after said could
who when into out
"""
_COMMON = frozenset(_COMMON_WORDS.split())
_ENOUGH_WORDS = 40


def looks_english(texts: Sequence[str]) -> bool:
    """Judge by up to 200 sentences. Too little text in Latin letters passes."""
    words = _WORD.findall(" ".join(text[:500] for text in texts[:200]).lower())
    letters = "".join(words)
    if len(_NOT_LATIN.findall(letters)) > 0.3 * len(letters):
        return False
    common = sum(map(_COMMON.__contains__, words))
    return len(words) < _ENOUGH_WORDS or common >= 0.05 * len(words)
