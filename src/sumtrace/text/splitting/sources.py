"""A document's sources into sentences, each with its speaker, section, page and time."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from sumtrace.text.limits import (
    DOCUMENT_BREAKS,
    DOCUMENT_CHARACTERS,
    DOCUMENT_SENTENCES,
    characters,
    refuse_over,
)
from sumtrace.text.splitting.bibliographies import bibliography_spans
from sumtrace.text.splitting.boundaries import Span
from sumtrace.text.splitting.layout import blanked, blocks, is_cased, looks_like_heading
from sumtrace.text.splitting.quotations import quoted_copy_spans
from sumtrace.text.splitting.speakers import turns
from sumtrace.text.splitting.units import block_spans, encodable, given_spans, language_code
from sumtrace.types.text import Document, Mark, Sentence, Source

# The number rises whenever the same text would be split differently.
SPLITTER = "sentencex-3"

_BETWEEN_SOURCES = "\n\n"
_BREAKS = ".!?。！？•\n\r\v\f\x85\u2028\u2029"


def split_source(document: Document, language: str = "en") -> Source:
    """Split a document's sources. Bibliographies and quoted copies stay, but give no sentences.

    A source that is already split keeps its sentences and their indices, blank ones too.
    """
    size = sum(map(characters, document.sources))
    what = f"The document {document.id}"
    refuse_over(DOCUMENT_CHARACTERS, size, what)
    language = language_code(language)
    texts: list[str] = []
    sentences: list[Sentence] = []
    offset = 0
    for part, source in enumerate(document.sources):
        text = encodable(source if isinstance(source, str) else "\n".join(source))
        refuse_over(DOCUMENT_BREAKS, sum(map(text.count, _BREAKS)), what, "stops and line breaks")
        units = _split(text, language) if isinstance(source, str) else _given(source)
        if document.marks and not part:
            units = _marked(units, document.marks)
        sentences += (
            Sentence(
                text=text[start:end],
                start=offset + start,
                end=offset + end,
                part=part,
                speaker=mark.speaker,
                section=mark.section,
                page=mark.page,
                time=mark.time,
                source_id=document.source_ids[part] if document.source_ids else None,
            )
            for (start, end), mark in islice(units, DOCUMENT_SENTENCES + 1)
        )
        refuse_over(DOCUMENT_SENTENCES, len(sentences), what, "sentences")
        texts.append(text)
        offset += len(text) + len(_BETWEEN_SOURCES)
    return Source(_BETWEEN_SOURCES.join(texts), tuple(sentences), len(texts))


def _split(text: str, language: str) -> Iterator[tuple[Span, Mark]]:
    text = blanked(text, bibliography_spans(text))
    text = blanked(text, quoted_copy_spans(text))
    found = blocks(text, dialogue=True)
    cased = is_cased(text)
    section = speaker = time = None
    for block, following in zip_longest(found, found[1:]):
        if block.turn:
            speaker, time = block.turn
        elif block.kind == "heading" or (
            following and not speaker and looks_like_heading(text, block, following)
        ):
            section = " ".join(text[block.start : block.end].split()).strip("*_:")
            speaker = time = None
        mark = Mark(block.start, speaker=speaker, section=section, time=time)
        for span in block_spans(text, block, language, cased=cased):
            yield span, mark


def _given(sentences: Sequence[str]) -> Iterator[tuple[Span, Mark]]:
    speaker = time = None
    for span, turn in zip(given_spans(sentences), turns(sentences), strict=True):
        if turn:
            speaker, time = turn
        yield span, Mark(span[0], speaker=speaker, time=time)


def _marked(
    units: Iterator[tuple[Span, Mark]], marks: Sequence[Mark]
) -> Iterator[tuple[Span, Mark]]:
    """Yield the units with the file format's marks, which win over what the text suggests."""
    starts = [mark.start for mark in marks]
    has_sections = any(mark.section or mark.time is not None for mark in marks)  # speech has none
    for span, seen in units:
        index = bisect_right(starts, span[0]) - 1
        known = marks[index] if index >= 0 else Mark(0)
        yield (
            span,
            Mark(
                span[0],
                page=known.page,
                time=seen.time if known.time is None else known.time,
                speaker=known.speaker or seen.speaker,
                section=known.section if has_sections else seen.section,
            ),
        )
