"""What splitting a source and splitting a summary share."""

import re
from collections.abc import Iterator, Sequence

from sumtrace.errors import InputError
from sumtrace.sentences.boundaries import Span, sentence_spans, worded
from sumtrace.sentences.layout import Block

LONGEST_WHOLE = 300  # characters; a longer turn or list item is a paragraph, and is split

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*")


def encodable(text: str) -> str:
    """`text` with U+FFFD for each half of an emoji that a cut left behind. Offsets hold."""
    return text if text.isascii() else _HALF_CHARACTER.sub("\ufffd", text)


def language_code(language: str) -> str:
    """The splitter's name for a language: `de` for `de-AT`."""
    tag = _LANGUAGE_TAG.fullmatch(language.strip().lower())
    if not tag:
        raise InputError(f"--language {language}: give a language code, such as en, de or zh.")
    return tag[1]


def block_spans(text: str, block: Block, language: str, *, cased: bool) -> Iterator[Span]:
    if block.kind != "prose" and block.end - block.start <= LONGEST_WHOLE:
        yield from worded(text, block.start, block.end)
        return
    for start, end in sentence_spans(text[block.start : block.end], language, cased=cased):
        yield block.start + start, block.start + end


def given_spans(sentences: Sequence[str]) -> Iterator[Span]:
    """Where each sentence lies once they are joined one a line."""
    start = 0
    for sentence in sentences:
        yield start, start + len(sentence)
        start += len(sentence) + 1
