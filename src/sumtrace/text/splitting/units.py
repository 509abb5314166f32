"""What splitting a source and splitting a summary share."""

import functools
import logging
import re
from collections.abc import Iterator, Sequence

from sumtrace.errors import InputError
from sumtrace.text.splitting.boundaries import Span, sentence_spans, worded
from sumtrace.text.splitting.layout import Block
from sumtrace.types.settings import AUTO

LONGEST_WHOLE = 300  # characters; a longer turn or list item is a paragraph, and is split

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*")
# The languages that sentencex has rules for, and Chinese, which has no abbreviations with stops.
_WITH_RULES = re.compile(
    "am|ar|bg|bn|ca|da|de|el|en|es|fi|fr|gu|hi|hy|it|ja|kk|kn|ml|mr|my|nl|pa|pl|pt|ru|sk|ta|te|uk|zh"
)

_log = logging.getLogger(__name__)


def encodable(text: str) -> str:
    """Return `text` with U+FFFD for each half of an emoji that a cut left behind. Offsets hold."""
    return text if text.isascii() else _HALF_CHARACTER.sub("\ufffd", text)


@functools.cache
def language_code(language: str) -> str:
    """Return the splitter's name for a language: `de` for `de-AT`, `deu` or `ger`.

    sentencex takes any code that it lacks for English, without a word. A language that was to be
    detected, and was not, is English too.
    """
    tag = _LANGUAGE_TAG.fullmatch("en" if language == AUTO else language.strip().lower())
    if tag and _WITH_RULES.fullmatch(tag[1]):
        return tag[1]
    import langcodes

    code = (
        tag
        and langcodes.tag_is_valid(tag[1])
        and langcodes.get(tag[1]).prefer_macrolanguage().language
    )
    if not code or code == "und":
        raise InputError(f"--language {language}: give a language code, such as en, de or zh.")
    if not _WITH_RULES.fullmatch(code):
        _log.warning(
            "--language %s: the splitter has no abbreviations for it, and uses those of English "
            "or of a related language. If that cuts sentences short, give them already split.",
            language,
        )
    return code


def block_spans(text: str, block: Block, language: str, *, cased: bool) -> Iterator[Span]:
    """Yield the units of a block. A short turn or list item is one."""
    if block.kind != "prose" and block.end - block.start <= LONGEST_WHOLE:
        yield from worded(text, block.start, block.end)
        return
    for start, end in sentence_spans(text[block.start : block.end], language, cased=cased):
        yield block.start + start, block.start + end


def given_spans(sentences: Sequence[str]) -> Iterator[Span]:
    """Yield where each sentence lies once they are joined one a line."""
    start = 0
    for sentence in sentences:
        yield start, start + len(sentence)
        start += len(sentence) + 1
