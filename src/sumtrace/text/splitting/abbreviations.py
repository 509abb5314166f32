"""Full stops that belong to an abbreviation which no list holds.

Law, finance and science shorten words freely, so the shape of the text decides: a stop after a
short word ends no sentence when what follows cannot begin one.
"""

import re

_SHORT = r"[A-Z][a-z'’]{0,6}\."
_WORD = r"(?:[A-Z][\w'’]{0,15}|&|of)"
# Short capitalized words with stops, which lead to a number, a section sign or a party's name.
_CITATION = re.compile(
    rf"\b{_SHORT}(?:"
    rf"(?! No\.)(?: ?(?:& )?{_SHORT}){{1,8}}(?= ?[\d§¶]| \((?:19|20)\d\d\))"
    rf"|(?: ?{_WORD}\.?){{0,5}}(?=,? (?:[§¶]|(?:ch|tit|pt)\. \d))"
    rf"|(?: (?:& )?{_SHORT}){{0,4}}(?= (?:v\. |& |(?:Co|Corp|Inc|Ltd)\b))"
    rf")|\bv\.(?: {_WORD}\.?){{1,6}}(?=, (?:\d|Inc|No\.))"
)
_CITATION_SIGN = re.compile(r"[\d§¶&]|v\. |Co|Inc|Ltd")
_LAST_WORD = re.compile(r"(?<![\w.'’-])[^\W\d_]{1,7}(?=\.$)")
_NEXT = re.compile(
    r"\s{1,4}(?:(?P<word>(?!http|www)[a-zß-ÿ]+|\([a-z]{2,})\b"
    r"|(?:[$€£¥§¶~]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR)\s?\d|(?!\d\d?[.)] [A-Z])\d|\(\d)"
)
_AFTER_NUMBER = re.compile(r"[\d(\[] ?$")
_VOWEL = re.compile(r"[aeiouyà-ÿ]|[^a-z]", re.IGNORECASE)
# Words that open or close a sentence in text that was typed without capitals.
_EVERYDAY = re.compile(
    r"i|you|he|she|it|we|they|me|him|her|us|them|this|that|there|here|then|but|so|well|yes|yeah"
    r"|no|ok|okay|please|thanks|what|how|why|let|too|now|up|out",
    re.IGNORECASE,
)
# Shortened words with nothing in their shape to show it, which stand before an amount.
_BEFORE_AMOUNT = re.compile(r"appr?o?x?|abt|avg|ca|est|[ei][xn]cl|max|min|para|sec|subd|tit|vol")


def is_abbreviation(text: str, start: int, stop: int) -> bool:
    """Return whether the full stop just before `stop` is inside the sentence begun at `start`."""
    last = _LAST_WORD.search(text, max(start, stop - 8), stop)
    if not last:
        return False
    word = last[0]
    following = _NEXT.match(text, stop)
    if following and following["word"]:
        opening = text[start : start + 8].lstrip(" \t\r\n\"'“‘(*")
        everyday = _EVERYDAY.fullmatch(word) or _EVERYDAY.fullmatch(following["word"])
        return not everyday and not opening[:1].islower()
    if following and not _EVERYDAY.fullmatch(word):
        before = text[max(start, last.start() - 4) : last.start()]
        short = len(word.removesuffix("s")) <= 3
        stands_out = short or not before.strip() or bool(_AFTER_NUMBER.search(before))
        if (word.istitle() and stands_out) or _BEFORE_AMOUNT.fullmatch(word.lower()):
            return True
        if word.islower() and not _VOWEL.search(word) and not _AFTER_NUMBER.search(before):
            return True
    if not word[0].isupper() or not _CITATION_SIGN.search(text, max(start, stop - 60), stop + 80):
        return False
    nearby = _CITATION.finditer(text, max(start, stop - 60), stop + 80)
    return any(found.start() < stop <= found.end() for found in nearby)
