"""How long a text may be. Each limit is far above real use."""

from sumtrace.errors import InputError
from sumtrace.types.text import Text

DOCUMENT_CHARACTERS = 10_000_000  # about three times War and Peace
DOCUMENT_SENTENCES = 200_000
DOCUMENT_BREAKS = 1_000_000  # stops and line breaks, which can be counted before any splitting
SUMMARY_CHARACTERS = 1_000_000
SUMMARY_SENTENCES = 10_000


def characters(text: Text) -> int:
    return len(text) if isinstance(text, str) else sum(map(len, text))


def refuse_over(limit: int, size: int, what: str, unit: str = "characters") -> None:
    if size > limit:
        raise InputError(
            f"{what} is over the limit of {limit:,} {unit}. Divide it into smaller texts."
        )
