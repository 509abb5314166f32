"""Summaries traced to their sources, by a model that stays loaded."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.custom import as_method
from sumtrace.attribution.records import traced_sentences
from sumtrace.attribution.spans import link
from sumtrace.errors import InputError
from sumtrace.protocols import PairScorer
from sumtrace.reading.documents.sources import SourceInput, TextInput, source_document, summary_text
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.attribution import Attribution, Pairs
from sumtrace.types.reading import UTF8
from sumtrace.types.settings import Method
from sumtrace.types.text import Source, Summary
from sumtrace.verbs.trace.key_points import read_key_points
from sumtrace.verbs.trace.result import Trace
from sumtrace.verbs.trace.unused import find_unused

_PAIRS_IN_A_BATCH = 128


@dataclass(frozen=True, slots=True)
class _Request:
    source: Source
    summary: Summary

    @property
    def pairs(self) -> Pairs:
        speakers = tuple(sentence.speaker for sentence in self.source.sentences)
        return Pairs(self.summary.texts, self.source.texts, speakers)


class Tracer:
    """Trace many summaries with one loaded model. Threads may share a Tracer.

    Args:
        method: The attribution method: its name, a `Method` with its settings, or your scorer.
        cache: Whether to keep scores on disk, and to use those that are there.
    """

    def __init__(self, method: Method | str | PairScorer = "fast", cache: bool = True) -> None:
        self._attributor = Attributor(as_method(method), cache)
        self._language = self._attributor.method.language
        self._signature = self._attributor.signature()

    def __repr__(self) -> str:
        return f"Tracer({self._signature.method!r})"

    def trace(
        self,
        source: SourceInput,
        summary: TextInput,
        *,
        key_points: TextInput | None = None,
        encoding: str = UTF8,
    ) -> Trace:
        """Find where each sentence and phrase of a summary came from.

        Args:
            source: The text itself, a Path, a list of sentences, a list of turns or {id: text}.
            summary: The text itself, a Path or a list of sentences.
            key_points: Statements that the summary should make: a list, or text or a Path with
                one a line. The result's `missed` has those that it does not make.
            encoding: Of the files that Paths name.
        """
        request = self._read(source, summary, encoding)
        if key_points is None:
            return self._trace_batch([request])[0]
        from sumtrace.coverage.scoring import cover_one  # most calls never need its model

        given = read_key_points(key_points, encoding)
        (trace,) = self._trace_batch([request])
        points, covered = cover_one(given, request.source, request.summary, self._attributor)
        return trace.model_copy(update={"points": points, "covered": covered})

    def trace_many(
        self, pairs: Iterable[tuple[SourceInput, TextInput]], *, encoding: str = UTF8
    ) -> list[Trace]:
        """Trace each pair, in batches, and return the traces in the same order.

        Args:
            pairs: Each a (source, summary), in any form that `trace` takes.
            encoding: Of the files that Paths name.
        """
        requests = (self._read_pair(number, pair, encoding) for number, pair in enumerate(pairs))
        traces: list[Trace] = []
        while batch := list(islice(requests, _PAIRS_IN_A_BATCH)):
            traces += self._trace_batch(batch)
        return traces

    def _read_pair(self, number: int, pair: object, encoding: str) -> _Request:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"pairs[{number}] must be a tuple of a source and a summary.")
        try:
            return self._read(pair[0], pair[1], encoding)
        except InputError as error:
            raise InputError(f"pairs[{number}]: {error}") from error

    def _read(self, source: SourceInput, summary: TextInput, encoding: str) -> _Request:
        whole = split_source(source_document(source, encoding), self._language)
        claims = split_summary(summary_text(summary, encoding), self._language, whole)
        if not whole.has_text:
            raise InputError("The source is empty: there is no sentence to trace a summary to.")
        if not claims.sentences:
            name = summary if isinstance(summary, os.PathLike) else "The summary"
            raise InputError(f"{name}: there is nothing to trace ({claims.unusable}).")
        return _Request(whole, claims)

    def _trace_batch(self, requests: Sequence[_Request]) -> list[Trace]:
        asked = [each.pairs for each in requests]
        return list(map(self._result, requests, self._attributor.attribute(asked)))

    def _result(self, request: _Request, attribution: Attribution) -> Trace:
        source, summary = request.source, request.summary
        links = link(summary, source, attribution, self._language)
        return Trace(
            signature=self._signature,
            source=source.sentences,
            summary=traced_sentences(summary, attribution, links),
            position=links.position,
            set_aside=summary.set_aside,
            warnings=attribution.warnings,
            unused=find_unused(source.sentences, links),
        )
