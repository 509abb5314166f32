"""Words in any script, for measures that count overlap."""

import unicodedata

import regex

# These scripts put no spaces between words, so each character stands for one.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+", regex.V1)
_UNSPACED_CHARACTER = regex.compile(f"[{_UNSPACED}]")
_CHARACTERS_A_WORD = 3


def words(text: str) -> list[str]:
    """Lowercased, without punctuation."""
    found: list[str] = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return found


def count_words(text: str) -> int:
    """Words between spaces, with a low estimate for scripts that have no spaces."""
    return len(text.split()) + len(_UNSPACED_CHARACTER.findall(text)) // _CHARACTERS_A_WORD
