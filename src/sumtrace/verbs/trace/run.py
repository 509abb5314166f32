"""One summary, traced to its source."""

import os
from collections.abc import Sequence
from pathlib import Path

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.records import raw_position, traced_sentences
from sumtrace.errors import InputError
from sumtrace.files.sources import read_source, read_text
from sumtrace.sentences.cleaning import split_summary
from sumtrace.sentences.splitting import split_source
from sumtrace.types.attribution import Pairs
from sumtrace.types.reading import UTF8
from sumtrace.types.settings import Method
from sumtrace.types.text import Document, Text
from sumtrace.verbs.trace.result import Trace


def trace(
    source: str | Sequence[str] | Path,
    summary: str | Sequence[str] | Path,
    *,
    method: Method | str = "fast",
    encoding: str = UTF8,
    cache: bool = True,
) -> Trace:
    """Find the source sentences that each summary sentence came from.

    A string is the text itself, a list is its sentences, and a Path is a file to read.
    """
    if isinstance(source, Path):
        document = read_source(source, encoding)
    else:
        document = Document("source", (_text(source, "source"),))
    text = read_text(summary, encoding) if isinstance(summary, Path) else _text(summary, "summary")
    attributor = Attributor(method, cache)
    whole = split_source(document, attributor.method.language)
    claims = split_summary(text, attributor.method.language)
    if not whole.has_text:
        raise InputError("The source is empty: there is no sentence to trace a summary to.")
    if not claims.sentences:
        name = summary if isinstance(summary, Path) else "The summary"
        raise InputError(f"{name}: there is nothing to trace ({claims.unusable}).")
    (attribution,) = attributor.attribute([Pairs(claims.texts, whole.texts)])
    return Trace(
        signature=attributor.signature(),
        source=whole.sentences,
        summary=traced_sentences(claims, attribution),
        position=raw_position(attribution),
        set_aside=claims.set_aside,
        warnings=tuple(attributor.warnings),
    )


def _text(given: object, name: str) -> Text:
    if isinstance(given, str):
        if os.path.isfile(given):  # noqa: PTH113 - Path.is_file raises on a name that is too long
            raise InputError(f"The {name} {given!r} is the name of a file. Pass Path({given!r}).")
        return given
    if isinstance(given, Sequence) and all(isinstance(item, str) for item in given):
        return tuple(given)
    raise InputError(f"The {name} must be text, a list of sentences or a Path.")
