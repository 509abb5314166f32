"""The language of texts, by Google's CLD2, which gives none where it is unsure."""

import functools
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import pycld2

from sumtrace.text.overlap import other_text
from sumtrace.text.splitting.units import language_code
from sumtrace.types.settings import AUTO
from sumtrace.types.text import Document

_log = logging.getLogger(__name__)
_CHARACTERS = 1_000  # that are read of a text
_FEWEST_BYTES = 50  # of letters; a list of drugs passes for Latin
_LEAST_PERCENT = 70
_DOCUMENTS = 32  # that are read of a corpus


def language_of(texts: Iterable[str]) -> str | None:
    """Return the code of the language that most of these sentences are in, if that is clear."""
    return _detected(" ".join(each[:_CHARACTERS] for each in islice(texts, 30))[:_CHARACTERS])


@functools.lru_cache(maxsize=8)  # a source is compared with each of its summaries
def _detected(text: str) -> str | None:
    text = text.replace("\n", " ")
    text = text if text.isprintable() else "".join(filter(str.isprintable, " ".join(text.split())))
    reliable, size, ((_, code, percent, _), *_) = pycld2.detect(text, isPlainText=True)
    code = code.partition("-")[0]  # as in zh-Hant, or xx-Runr for a script alone
    clear = reliable and size >= _FEWEST_BYTES and percent >= _LEAST_PERCENT
    return str(code) if clear and code not in ("un", "xx", "xxx", "zzp") else None


def is_english(texts: Iterable[str]) -> bool:
    """Return whether these sentences are English, or too few to tell otherwise."""
    return language_of(texts) in ("en", None)


def other_language(summary: Sequence[str], source: Sequence[str]) -> str | None:
    """Return the reason, if a summary is in another language than its source."""
    ours = language_of(summary)
    theirs = ours and language_of(source)
    # Close languages are confused, and a source may hold two. Shared words settle both.
    if not theirs or ours == theirs or other_text("\n".join(source)).knows(" ".join(summary)):
        return None
    return f"in another language ({ours}) than its source ({theirs})"


def source_language(asked: str, documents: Iterable[Document]) -> str:
    """Return the language `asked` for or, for "auto", that of most of these sources."""
    if asked != AUTO:
        return language_code(asked)
    sources = (document.sources[0] for document in documents)
    votes = Counter(language_of([text] if isinstance(text, str) else text) for text in sources)
    del votes[None]
    return language_code(max(votes, key=votes.__getitem__, default=None) or "en")


def with_language(asked: str, documents: Iterable[Document]) -> tuple[str, Iterator[Document]]:
    """Return a corpus's language by its first documents, and then all of the documents."""
    rest = iter(documents)
    first = list(islice(rest, _DOCUMENTS if asked == AUTO else 0))
    language = source_language(asked, first)
    if asked == AUTO and language != "en":
        _log.info("The sources' language is %s. If it is not, give it with --language.", language)
    return language, chain(first, rest)
