"""A system's summary of each piece of a source alone, so that position cannot sway its choice."""

from collections.abc import Sequence
from itertools import islice

from sumtrace.errors import DocumentError
from sumtrace.summarizers.balancing.pieces import cut
from sumtrace.summarizers.running import Runner
from sumtrace.summarizers.stretches import stretch
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.replies.error_text import PLACEHOLDER
from sumtrace.text.words import count_words
from sumtrace.types.text import Reply, Source, Summary

_FEWEST_PIECES = 3
_MOST_WORDS = 600  # which fit a 1,024-token window


def summarize_pieces(
    system: Runner, sources: Sequence[Source], language: str
) -> list[Summary | DocumentError]:
    """Return the summaries of each source's pieces as one, in order.

    If any piece fails, so does its source, since the rest would favour the other positions. A piece
    with nothing to tell, whose summary is "N/A", has not failed.
    """
    pieces = [_pieces(source) for source in sources]
    replies = iter(system.run([piece for own in pieces for piece in own], None, language))
    return [
        _joined(list(islice(replies, len(own))), source, language)
        for source, own in zip(sources, pieces, strict=True)
    ]


def _pieces(source: Source) -> list[Source]:
    """Cut finely, since the system's own bias still acts inside each piece."""
    longest = min(count_words(source.text) / _FEWEST_PIECES, _MOST_WORDS)
    spans = cut(source, lambda piece: count_words(piece.text) <= longest)
    return [stretch(source, *span) for span in spans]


def _joined(
    replies: list[Reply | DocumentError], source: Source, language: str
) -> Summary | DocumentError:
    sentences: list[str] = []
    for reply in replies:
        if isinstance(reply, DocumentError):
            return reply
        summary = split_summary(reply.text, language, source)
        if not summary.sentences and summary.unusable != PLACEHOLDER:
            return DocumentError(summary.unusable or "empty summary")
        # A reply that ran out of tokens ends in half a sentence.
        sentences += summary.texts[:-1] or summary.texts if reply.unfinished else summary.texts
    if not sentences:
        return DocumentError(PLACEHOLDER)
    return split_summary(tuple(sentences), language, source)
