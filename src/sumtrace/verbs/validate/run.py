"""How well an attribution method finds labelled sources."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sumtrace.attribution.attributor import Attributor, warnings_of
from sumtrace.errors import InputError, ModelError
from sumtrace.protocols import PairScorer, Progress
from sumtrace.reading.datasets.published import LABELLED, data_set
from sumtrace.reading.tables.labels import read_labels
from sumtrace.reading.tables.records import Tabular
from sumtrace.reporting.saving import Out, saving
from sumtrace.summarizers.rows import checked_limit
from sumtrace.types.attribution import Labelled
from sumtrace.types.base import Skipped
from sumtrace.types.reading import UTF8
from sumtrace.types.settings import Method
from sumtrace.verbs.validate.documents import attribute, gather
from sumtrace.verbs.validate.result import Rival, Validation
from sumtrace.verbs.validate.scores import Scored, accuracy, histogram, label_weights, paired_tests

_MANY_UNSUPPORTED = 0.1
log = logging.getLogger(__name__)


def validate(
    labelled: Tabular,
    *,
    method: Method | str | PairScorer = "fast",
    compare: Sequence[Method | str | PairScorer] = (),
    encoding: str = UTF8,
    limit: int | None = None,
    seed: int = 0,
    out: Out = None,
    overwrite: bool = False,
    cache: bool = True,
    progress: Progress | None = None,
) -> Validation:
    """Score `method` against labelled sources, and test each of `compare` against it.

    Picks are scored whether or not a sentence is supported. Position errors are an audit's own.

    Args:
        labelled: A file or rows of labels, or the name of a published set.
        method: The attribution method, which may be an LLM as openai/MODEL or hf/MODEL.
        compare: Other methods. A name may be METHOD:SELECTOR, and takes `method`'s other settings.
        encoding: The file's encoding.
        limit: Use only the first so many articles.
        seed: Seeds the bootstrap.
        out: A folder to save the run and its report in.
        overwrite: Replace a run that `out` already holds.
        cache: Read and write the cache.
        progress: A function that is called with what is being done, how much is finished, and the
            total.
    """
    rows, skipped = _read(labelled, encoding, limit)
    with saving(out, overwrite) as saver:
        first = Attributor(method, cache)
        others = (
            [compare] if isinstance(compare, str) or not isinstance(compare, Iterable) else compare
        )
        rivals = dict(_rival(other, first.method, cache) for other in others)
        scored, unanswered = _score([first, *rivals.values()], rows, seed, progress)
        tests = paired_tests(scored[1:], scored[0])
        notes = list(_notes(scored[0], first, len(unanswered)))
        for note in notes:
            log.warning(note)
        rows = scored[0].rows
        result = Validation(
            **dict(accuracy(scored[0])),
            rows=len(rows),
            articles=len({row.article for row in rows}),
            label_histogram=histogram(list(map(label_weights, rows))),
            compared={
                name: Rival(**dict(accuracy(each)), differences=differences)
                for name, each, differences in zip(rivals, scored[1:], tests, strict=True)
            },
            skipped=(*skipped, *unanswered),
            warnings=(*warnings_of(a for each in scored for a in each.attributions), *notes),
        )
        saver.finish(result)
    return result


def _read(
    labelled: Tabular, encoding: str, limit: int | None
) -> tuple[list[Labelled], list[Skipped]]:
    if isinstance(labelled, str) and labelled in LABELLED:
        labelled = data_set(labelled)
    every = read_labels(labelled, encoding)
    articles = set(list(dict.fromkeys(row.article for row in every))[: checked_limit(limit)])
    every = [row for row in every if row.article in articles]
    if not any(row.sources for row in every):
        raise InputError("No summary sentence has a labelled source. Mark each source with an x.")
    unlabelled = (row for row in every if not row.sources)
    skipped = [
        Skipped(id=row.id, system=None, reason="no source is labelled") for row in unlabelled
    ]
    return [row for row in every if row.sources], skipped


def _rival(given: Method | str | PairScorer, first: Method, cache: bool) -> tuple[str, Attributor]:
    if isinstance(given, str):
        # A model's own name may hold a colon, as Ollama's do.
        name, _, selector = (given, "", "") if "/" in given else given.partition(":")
        model, support = (first.model, first.support) if name == first.name else (None, None)
        shared = Method(language=first.language, runtime=first.runtime, generation=first.generation)
        given = replace(shared, name=name, selector=selector or None, model=model, support=support)
    attributor = Attributor(given, cache)
    own = attributor.method
    return ":".join(filter(None, [own.name, own.selector, own.model])), attributor


def _score(
    attributors: list[Attributor], rows: list[Labelled], seed: int, progress: Progress | None
) -> tuple[list[Scored], list[Skipped]]:
    """Attribute with each method. A row that one of them skips is left out for all of them."""
    summaries = gather(rows, attributors[0].method.language)
    found = [attribute(each, summaries, progress) for each in attributors]
    skipped = [
        Skipped(id=row.id, system=attributor.method.name, reason=reason)
        for attributor, attributions in zip(attributors, found, strict=True)
        for summary, attribution in zip(summaries, attributions, strict=True)
        for row, reason in zip(summary.rows, attribution.scores.skipped, strict=False)
        if reason
    ]
    lost = {skip.id for skip in skipped}
    if len(lost) == len(rows):
        raise ModelError(f"Every sentence was skipped. {skipped[0].system}: {skipped[0].reason}.")
    kept = [[row.id not in lost for row in summary.rows] for summary in summaries]
    scored = [
        Scored(attributor.signature(seed), summaries, attributions).only(kept)
        for attributor, attributions in zip(attributors, found, strict=True)
    ]
    return scored, skipped


def _notes(scored: Scored, attributor: Attributor, unanswered: int) -> Iterator[str]:
    rows = len(scored.rows)
    if unanswered:
        yield f"{unanswered:,} answers are missing, so the scores rest on the other {rows:,} rows."
    unsupported = sum(told is False for found in scored.attributions for told in found.supported)
    if unsupported > _MANY_UNSUPPORTED * rows:
        yield (
            f"{attributor.method.name} finds no source for {unsupported:,} of {rows:,} sentences "
            "that have one. An audit would leave them out."
        )
