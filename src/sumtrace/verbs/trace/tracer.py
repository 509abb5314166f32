"""Summaries traced to their sources, by a model that stays loaded."""

import functools
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, islice

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.custom import as_method
from sumtrace.coverage.kinds.own import Kinds, read_kinds
from sumtrace.coverage.review import NOT_ENGLISH, Review, without_verdicts
from sumtrace.coverage.reviewer import ONLY, Reviewer, Submission, omissions, reviewed_sentences
from sumtrace.entailment.reader import open_entailment
from sumtrace.errors import InputError
from sumtrace.protocols import PairScorer, Progress
from sumtrace.reading.documents.sources import SourceInput, TextInput, source_document, summary_text
from sumtrace.text.languages import source_language
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.text.splitting.units import language_code
from sumtrace.types.points import FACTS, KEY_POINTS
from sumtrace.types.reading import UTF8
from sumtrace.types.settings import Method
from sumtrace.verbs.trace.key_points import read_key_points
from sumtrace.verbs.trace.result import Trace
from sumtrace.verbs.trace.unused import find_unused

_PAIRS_IN_A_BATCH = 128
_Request = tuple[Submission, Reviewer]  # the reviewer is for the source's language


class Tracer:
    """Trace many summaries with one loaded model. Threads may share a Tracer.

    Args:
        method: The attribution method: its name, a `Method` with its settings, or your scorer.
        cache: Whether to keep scores on disk, and to use those that are there.
        entailment: The model that reads for meaning: a hub model or a folder, an LLM as
            openai/MODEL or hf/MODEL, or "none". None is a small local model.
        kinds: Your own kinds of fact, as {name: example sentences} or a TOML file of the same.
        progress: A function that is called with what is being done, how much is finished, and the
            total.
    """

    def __init__(
        self,
        method: Method | str | PairScorer = "fast",
        cache: bool = True,
        *,
        entailment: str | None = None,
        kinds: Kinds | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._method = own = as_method(method)
        self._progress, own_kinds = progress, read_kinds(kinds)
        model = open_entailment(entailment, own.runtime, own.generation, cache)
        self._reviewer = functools.cache(
            lambda language: Reviewer(
                Attributor(replace(own, language=language), cache), model, own_kinds
            )
        )
        self._reviewer(language_code(self._method.language))  # so a wrong setting fails now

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
            encoding: The encoding of any text that is given as a Path.
        """
        submission, reviewer = self._read(source, summary, encoding)
        if key_points is not None:
            submission = replace(submission, key_points=read_key_points(key_points, encoding))
        return self._trace_batch([(submission, reviewer)])[0]

    def trace_many(
        self, pairs: Iterable[tuple[SourceInput, TextInput]], *, encoding: str = UTF8
    ) -> list[Trace]:
        """Trace each pair, in batches, and return the traces in the same order.

        Args:
            pairs: Each a (source, summary), in any form that `trace` takes.
            encoding: The encoding of any text that is given as a Path.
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
        return Submission(whole, claims), self._reviewer(language)

    def _trace_batch(self, requests: Sequence[_Request]) -> list[Trace]:
        traces: list[Trace] = []
        for reviewer, group in groupby(requests, key=lambda request: request[1]):
            reviews = reviewer.review([submission for submission, _ in group], self._progress)
            traces += (_result(review, reviewer) for review in reviews)
        return traces


def _result(review: Review, reviewer: Reviewer) -> Trace:
    source, summary, model = review.source, review.summaries[ONLY], reviewer.entailment
    attribution, links, listed = (
        review.attributions[ONLY],
        review.links[ONLY],
        review.points[KEY_POINTS],
    )
    read = review.faithfulness.get(ONLY, ())
    unread = (without_verdicts([review], model) if read else [NOT_ENGLISH]) if model else []
    reviewer.attributor.warn(*unread)
    signature = reviewer.attributor.signature()
    return Trace(
        signature=signature.model_copy(
            update={"entailment": model.name if model and read else None}
        ),
        source=source.sentences,
        summary=reviewed_sentences(review),
        position=links.position,
        set_aside=summary.set_aside,
        warnings=(*attribution.warnings, *unread),
        unused=find_unused(source.sentences, links),
        points=tuple(point.record(source) for point in listed.points),
        covered=tuple(each.record() for each in listed.outcomes[ONLY]),
        omissions=omissions(review.points[FACTS], ONLY, source),
    )
