"""What is known of a word with a capital: whether it is a name, and a country's other names."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from babel import Locale
from babel.core import get_global

from sumtrace.text.stems import term

# The stems of ordinary English words, then names with their capitals. scripts/word_cases.py
# counts them in news, reports, meetings and chats.
WORD_CASES = Path(__file__).with_name("word_cases.txt")


def is_ordinary(word: str) -> bool:
    """Say whether a lowercased English word is often written without a capital, as "agent" is."""
    return term(word, "en") in _word_cases()


def is_known_name(word: str) -> bool:
    """Say whether a lowercased word is nearly always written with a capital, as "dana" is."""
    return word.title() in _word_cases()


def names_of_its_country(word: str) -> frozenset[str]:
    """Give "netherlands" for "dutch", and the reverse, and "uk " and "u k " for "british"."""
    return frozenset(_countries().get(word, ()))


@cache
def _word_cases() -> frozenset[str]:
    return frozenset(WORD_CASES.read_text(encoding="utf-8").split())


@cache
def _countries() -> dict[str, set[str]]:
    """CLDR has no adjectives for countries, but "Dutch Guilder" and "American English" have one."""
    english = Locale("en")
    related: dict[str, set[str]] = defaultdict(set)
    for land, currencies in get_global("territory_currencies").items():
        own = [english.currencies.get(code, "") for code, *_ in currencies if code[:2] == land]
        own.append(english.languages.get(f"en_{land}", ""))
        country = english.territories.get(land, "").lower()
        names = {name.rpartition(" ")[0].lower() for name in own} | {country}
        if len(initials := [word[0] for word in country.split()]) > 1:
            names |= {gap.join(initials) + " " for gap in ("", " ")}
        for name in names - {""}:
            related[name] |= names - {""}
    return related
