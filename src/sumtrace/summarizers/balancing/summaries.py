"""Summarizing each piece of a source alone, and composing one summary from those."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sumtrace.backends.completion import TooLongError
from sumtrace.errors import DocumentError
from sumtrace.summarizers.balancing.choice import PieceSentence, choose
from sumtrace.summarizers.balancing.pieces import Span, cut, halves
from sumtrace.summarizers.calls import Answer, Caller, OnDone
from sumtrace.summarizers.stretches import stretch
from sumtrace.summarizers.usage import costing
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.types.text import Reply, Source, Truncation

_HALVINGS = 4  # of a piece that proves too long; a system that still cuts it always will


@dataclass(frozen=True)
class _SourcePiece:
    span: Span
    characters: int
    reply: Reply
    sentences: tuple[str, ...]  # the reply's, without preambles, headings or a broken last one
    unusable: str | None  # why it has none


def summarize_in_pieces(
    caller: Caller, sources: Sequence[Source], language: str, on_done: OnDone
) -> list[Answer]:
    """Return a balanced summary of each source, or the failure of one of its pieces.

    With no count asked for, a summary has as many sentences as a typical piece gets.
    """
    answers, spent = _ask(caller, sources, on_done)
    return [
        _compose(source, own, paid, caller.sentences, language)
        for source, own, paid in zip(sources, answers, spent, strict=True)
    ]


def _ask(
    caller: Caller, sources: Sequence[Source], on_done: OnDone
) -> tuple[list[dict[Span, Answer]], list[list[Reply]]]:
    """Return each source's answers by piece, and every reply that it paid for.

    A server's window shows only when a piece overflows it. That piece is then halved.
    """
    answers: list[dict[Span, Answer]] = [{} for _ in sources]
    spent: list[list[Reply]] = [[] for _ in sources]
    waiting = [(n, span) for n, source in enumerate(sources) for span in cut(source, caller.fits)]
    share = len(sources) / max(1, len(waiting))
    hear = (lambda done: on_done(int(done * share))) if on_done else None
    for halvings in range(_HALVINGS + 1):
        asked, waiting = waiting, []
        given = caller.call([stretch(sources[n], *span) for n, span in asked], hear)
        for (n, span), answer in zip(asked, given, strict=True):
            if isinstance(answer, Reply):
                spent[n].append(answer)
            if _overflowed(answer) and span[1] - span[0] > 1 and halvings < _HALVINGS:
                waiting += [(n, half) for half in halves(sources[n], span, np.inf)]
            else:
                answers[n][span] = answer
        hear = None
    return answers, spent


def _overflowed(answer: Answer) -> bool:
    if isinstance(answer, Reply):
        return answer.truncation is not None
    return isinstance(answer, TooLongError)


def _compose(
    source: Source,
    answers: dict[Span, Answer],
    spent: Sequence[Reply],
    count: int | None,
    language: str,
) -> Answer:
    pieces = []
    for span in sorted(answers):
        if isinstance(answer := answers[span], DocumentError):
            return answer
        pieces.append(_read(source, span, answer, language))
    usable = [piece for piece in pieces if piece.sentences]
    if not usable:
        return DocumentError(pieces[0].unusable)
    candidates = [
        PieceSentence(text, piece.span, rank)
        for piece in usable
        for rank, text in enumerate(piece.sentences)
    ]
    chosen = choose(candidates, source, count or _typical_count(usable), language)
    reply = Reply(
        text=tuple(candidate.text for candidate in chosen),
        selected=_selected(chosen, usable),
        truncation=_unseen(pieces),
        unfinished=any(piece.reply.unfinished for piece in pieces),
    )
    return costing(reply, spent)


def _read(source: Source, span: Span, reply: Reply, language: str) -> _SourcePiece:
    summary = split_summary(reply.text, language, source)
    texts = tuple(" ".join(text.split()) for text in summary.texts)
    if reply.unfinished and len(texts) > 1:
        texts = texts[:-1]
    characters = sum(len(sentence.text) for sentence in source.sentences[slice(*span)])
    return _SourcePiece(span, characters, reply, texts, summary.unusable)


def _typical_count(pieces: Sequence[_SourcePiece]) -> int:
    """Return the median count of a reply's sentences, where a longer piece has more say."""
    counts = [len(piece.sentences) for piece in pieces]
    sizes = [piece.characters + 1 for piece in pieces]
    below = np.cumsum(np.take(sizes, np.argsort(counts)))
    return sorted(counts)[int(np.searchsorted(below, below[-1] / 2, side="right"))]


def _selected(
    chosen: Sequence[PieceSentence], pieces: Sequence[_SourcePiece]
) -> tuple[int, ...] | None:
    """Return the source's indices of an extractive system's sentences."""
    by_span = {piece.span: piece.reply.selected or () for piece in pieces}
    if any(len(by_span[piece.span]) != len(piece.sentences) for piece in pieces):
        return None
    return tuple(each.piece[0] + by_span[each.piece][each.rank] for each in chosen)


def _unseen(pieces: Sequence[_SourcePiece]) -> Truncation | None:
    """Record the pieces that were cut or got no usable summary, as a cut of the whole."""
    causes, lost = set(), 0.0
    for piece in pieces:
        if not piece.sentences:
            causes.add("pieces that got no usable summary")
            lost += piece.characters
        elif truncation := piece.reply.truncation:
            causes.add(truncation.cause)
            lost += piece.characters * (1 - truncation.kept)
    if not causes:
        return None
    whole = sum(piece.characters for piece in pieces)
    return Truncation(cause=" and ".join(sorted(causes)), kept=1 - lost / whole)
