"""The audit: whether each summarizer favours a position."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from sumtrace.attribution.records import traced_document
from sumtrace.errors import InputError
from sumtrace.files.corpus import Corpus
from sumtrace.metrics.settings import Scoring
from sumtrace.protocols import Progress
from sumtrace.reporting.saving import Out, saving
from sumtrace.summarizers.registry import Systems, load_systems
from sumtrace.summarizers.rows import Ledger, balanced, batch_size, batched, open_corpus
from sumtrace.types.generation import Generation
from sumtrace.types.reading import Reading
from sumtrace.types.settings import Method
from sumtrace.types.text import REFERENCE, Document
from sumtrace.verbs.audit.auditor import Auditor, require_baseline
from sumtrace.verbs.audit.measures.breakdowns import require_columns
from sumtrace.verbs.audit.privacy import anonymous, without_text
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.audit.settings import Comparison, Engine
from sumtrace.verbs.audit.worker import Traced, Tracer

log = logging.getLogger(__name__)


def audit(
    corpus: Corpus,
    systems: Systems = (),
    *,
    method: Method | str = "fast",
    comparison: Comparison = Comparison(),
    reading: Reading = Reading(),
    generation: Generation = Generation(),
    quality: Scoring | bool = False,
    engine: Engine | str = "local",
    limit: int | None = None,
    balance: int | None = None,
    seed: int = 0,
    out: Out = None,
    overwrite: bool = False,
    cache: bool = True,
    keep_text: bool = True,
    progress: Progress | None = None,
) -> Audit:
    """Compare where each system's summaries come from with where the references come from.

    `corpus` is a path, rows or a DataFrame. All its stored summaries are audited, and `systems`
    adds summarizers to run: SPECs, or a mapping of names to SPECs or functions. `balance` samples
    that many rows for each number of sources. `out` is a folder for the run and its report.
    """
    method = Method(method) if isinstance(method, str) else method
    engine = Engine(engine) if isinstance(engine, str) else engine
    if engine.name == "ray" and generation.requests_per_minute:
        if not engine.workers:
            raise InputError("A rate limit is shared among Ray's workers, so give --workers too.")
        each = generation.requests_per_minute / engine.workers
        generation = replace(generation, requests_per_minute=each)
    tell = progress or (lambda *_: None)
    with saving(out, overwrite) as saver:
        running = load_systems(
            systems, generation, seed=seed, runtime=method.runtime, cache=cache, keep_text=keep_text
        )

        def vet(columns: set[str], stored: set[str]) -> None:
            require_columns(comparison.by, columns)
            require_baseline(comparison, [REFERENCE, *sorted(stored), *running])

        documents: Iterable[Document]
        documents, total = open_corpus(corpus, reading, limit, vet)
        if balance is not None:
            documents = balanced(documents, balance, seed)
            total = len(documents)
        tracer, ledger = Tracer(running, method, cache), Ledger(running)
        attributor = tracer.attributor
        limits = attributor.recipe.limits
        auditor = Auditor(comparison, attributor.signature(seed), limits.spread if limits else None)
        scores = None
        if quality:
            from sumtrace.verbs.quality.tally import (
                QualityTally,  # its libraries are slow to import
            )

            language = attributor.method.language
            scoring = quality if isinstance(quality, Scoring) else Scoring()
            scores = QualityTally(
                scoring, generation, language=language, runtime=method.runtime, cache=cache
            )

        def on_reply(name: str, done: int) -> None:
            tell(f"Running {name}", ledger.documents + done, total)

        batches = batched(documents, batch_size(running, attributor.recipe.documents))
        tell("Tracing documents", 0, total)
        work: Iterable[Traced] = map(partial(tracer, on_reply=on_reply), batches)
        if engine.name == "ray":
            from sumtrace.verbs.audit.ray_engine import on_ray

            work = on_ray(tracer, batches, engine, cache)
        for traced in work:
            rows = [row if keep_text else anonymous(row) for row in traced.batch.rows]
            for row, attributions in zip(rows, traced.attributions, strict=True):
                auditor.add(row, attributions)
            saver.add(
                traced_document(
                    row if keep_text else without_text(row), found, auditor.baseline, keep_text
                )
                for row, found in zip(rows, traced.attributions, strict=True)
            )
            if scores:
                scores.add(rows)
            ledger.add(traced.batch)
            tell("Tracing documents", ledger.documents, total)

        usage = ledger.usage()
        result = auditor.result(ledger.documents, ledger.skipped, usage)
        for warning in result.warnings:
            log.warning(warning)
        finished = {
            "warnings": (*attributor.warnings, *result.warnings),
            "failed": tuple(name for name, used in usage.items() if not used.replies),
            "quality": scores and scores.result(seed),
        }
        result = result.model_copy(update=finished)
        saver.finish(result)
    return result
