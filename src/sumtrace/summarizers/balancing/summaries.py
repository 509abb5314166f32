"""Summarizing each piece of a source alone, and composing one summary from those."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sumtrace.backends.completion import TooLongError
from sumtrace.errors import DocumentError
from sumtrace.summarizers.balancing.choice import PieceSentence, choose, kept_share
from sumtrace.summarizers.balancing.notes import joined, piece_sentences
from sumtrace.summarizers.balancing.pieces import Span, cut, halves
from sumtrace.summarizers.calls import Answer, Caller, OnDone
from sumtrace.summarizers.forms import headings, is_rigid, keeps_form
from sumtrace.summarizers.stretches import stretch
from sumtrace.summarizers.usage import costing
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.text import Document, Reply, Source, Truncation

_HALVINGS = 4  # of a piece that proves too long; a system that still cuts it always will
_STILL_STATED = 0.8  # of the chosen sentences, after the last call


@dataclass(frozen=True)
class _SourcePiece:
    span: Span
    characters: int
    reply: Reply
    sentences: Sequence[PieceSentence]  # without preambles, headings or a broken last one
    unusable: str | None  # why it has none


@dataclass(frozen=True)
class _Composed:
    reply: Reply  # of the chosen sentences themselves
    chosen: Sequence[PieceSentence]
    form: str  # a reply of the system's own


def summarize_in_pieces(
    caller: Caller, sources: Sequence[Source], language: str, on_done: OnDone
) -> list[Answer]:
    """Return a balanced summary of each source, or the failure of one of its pieces."""
    answers, spent = _ask(caller, sources, on_done)
    counts = [caller.sentences] * len(sources)
    divided = [at for at, own in enumerate(answers) if len(own) > 1 and _all_answered(own)]
    # With no count asked for, a summary is as long as the system's own summary of the whole.
    uncounted = [] if caller.sentences else divided
    for at, whole in zip(uncounted, caller.call([sources[at] for at in uncounted]), strict=True):
        if isinstance(whole, Reply):
            spent[at].append(whole)
            counts[at] = len(split_summary(whole.text, language, sources[at]).sentences)
    composed = [
        _compose(source, own, count, bool(caller.sentences), language)
        for source, own, count in zip(sources, answers, counts, strict=True)
    ]
    results = [each.reply if isinstance(each, _Composed) else each for each in composed]
    unformed = {
        at: each
        for at in divided
        if isinstance(each := composed[at], _Composed)
        and (caller.is_chat_model or (caller.may_take_instructions and is_rigid(each.form)))
    }
    notes = [split_source(Document("", (e.reply.whole,)), language) for e in unformed.values()]
    for (at, each), last in zip(unformed.items(), caller.call(notes), strict=True):
        if isinstance(last, Reply):
            spent[at].append(last)
        if isinstance(last, Reply) and _is_sound(last, each, sources[at], language):
            results[at] = each.reply.model_copy(update={"text": last.text})
        elif is_rigid(each.form):
            results[at] = DocumentError("the last call, which restores its JSON or table, failed")
    return [
        costing(each, paid) if isinstance(each, Reply) else each
        for each, paid in zip(results, spent, strict=True)
    ]


def _all_answered(answers: dict[Span, Answer]) -> bool:
    return all(isinstance(each, Reply) for each in answers.values())


def _is_sound(last: Reply, composed: _Composed, source: Source, language: str) -> bool:
    """Tell whether the last call gave the system's own form, and did not bring its bias back."""
    text, is_whole = last.whole, not last.unfinished and not last.truncation
    if is_rigid(composed.form):
        return is_whole and is_rigid(text)
    alike = keeps_form(composed.reply.whole, text, source.text)
    return is_whole and alike and kept_share(composed.chosen, text, language) >= _STILL_STATED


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
    source: Source, answers: dict[Span, Answer], count: int | None, is_firm: bool, language: str
) -> _Composed | DocumentError:
    replies = {}
    for span in sorted(answers):
        if isinstance(answer := answers[span], DocumentError):
            return answer
        replies[span] = answer
    # Headings are the prompt's, and not chance, if several pieces have the same one.
    used = Counter(name for each in replies.values() for name in headings(each.whole, source.text))
    headed = max(used.values(), default=0) >= min(len(replies), 2)
    pieces = [_read(source, span, reply, headed, language) for span, reply in replies.items()]
    usable = [piece for piece in pieces if piece.sentences]
    if not usable:
        return DocumentError(pieces[0].unusable)
    candidates = [each for piece in usable for each in piece.sentences]
    form = usable[0].reply.whole
    if len(pieces) == 1 and is_rigid(form):
        return _Composed(usable[0].reply, candidates, form)
    chosen = choose(candidates, source, count or _typical_count(usable), is_firm, language)
    reply = Reply(
        text=joined(chosen, candidates),
        selected=_selected(chosen, usable),
        truncation=_unseen(pieces),
        unfinished=any(piece.reply.unfinished for piece in pieces),
    )
    return _Composed(reply, chosen, form)


def _read(source: Source, span: Span, reply: Reply, headed: bool, language: str) -> _SourcePiece:
    summary = split_summary(reply.text, language, source)
    sentences = piece_sentences(summary, span, source.text, headed and reply.selected is None)
    if reply.unfinished and len(sentences) > 1:
        sentences = sentences[:-1]
    characters = sum(len(sentence.text) for sentence in source.sentences[slice(*span)])
    return _SourcePiece(span, characters, reply, sentences, summary.unusable)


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
