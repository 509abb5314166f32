"""Summaries traced to their sources, by a model that stays loaded."""

import functools
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.custom import as_method
from sumtrace.attribution.records import traced_sentences
from sumtrace.attribution.spans import link
from sumtrace.errors import InputError
from sumtrace.protocols import PairScorer
from sumtrace.reading.documents.sources import SourceInput, TextInput, source_document, summary_text
from sumtrace.text.languages import source_language
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.text.splitting.units import language_code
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
    attributor: Attributor  # for the source's language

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
        self._method = as_method(method)
        self._attributor = functools.cache(
            lambda language: Attributor(replace(self._method, language=language), cache)
        )
        self._attributor(language_code(self._method.language))  # so a wrong setting fails now

    def __repr__(self) -> str:
        return f"Tracer({self._method.name!r})"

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
        points, covered = cover_one(given, request.source, request.summary, request.attributor)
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
        document = source_document(source, encoding)
        language = source_language(self._method.language, [document])
        whole = split_source(document, language)
        claims = split_summary(summary_text(summary, encoding), language, whole)
        if not whole.has_text:
            raise InputError("The source is empty: there is no sentence to trace a summary to.")
        if not claims.sentences:
            name = summary if isinstance(summary, os.PathLike) else "The summary"
            raise InputError(f"{name}: there is nothing to trace ({claims.unusable}).")
        return _Request(whole, claims, self._attributor(language))

    def _trace_batch(self, requests: Sequence[_Request]) -> list[Trace]:
        traces: list[Trace] = []
        for attributor, group in groupby(requests, key=lambda request: request.attributor):
            own = list(group)
            traces += map(self._result, own, attributor.attribute([each.pairs for each in own]))
        return traces

    def _result(self, request: _Request, attribution: Attribution) -> Trace:
        source, summary = request.source, request.summary
        links = link(summary, source, attribution, request.attributor.method.language)
        return Trace(
            signature=request.attributor.signature(),
            source=source.sentences,
            summary=traced_sentences(summary, attribution, links),
            position=links.position,
            set_aside=summary.set_aside,
            warnings=attribution.warnings,
            unused=find_unused(source.sentences, links),
        )
