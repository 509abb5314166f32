"""The audit: whether each summarizer favours a position."""

import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from sumtrace.attribution.custom import as_method
from sumtrace.attribution.judge import Judge, on_server_of
from sumtrace.coverage.origins import choose_origin
from sumtrace.errors import InputError
from sumtrace.metrics.settings import Scoring
from sumtrace.protocols import PairScorer, Progress
from sumtrace.reading.corpus import Corpus
from sumtrace.reporting.saving import Out, saving
from sumtrace.summarizers.flags import reading_flags, typed_path
from sumtrace.summarizers.registry import Systems, load_systems, resolved_systems
from sumtrace.summarizers.rows import (
    RunTally,
    batch_size,
    batched,
    open_corpus,
    sample_by_sources,
)
from sumtrace.summarizers.specs import Spec
from sumtrace.types.generation import Generation
from sumtrace.types.reading import Reading
from sumtrace.types.settings import Method
from sumtrace.types.text import REFERENCE, Document
from sumtrace.verbs.audit.auditor import Auditor, require_baseline
from sumtrace.verbs.audit.coverage.measure import Coverage
from sumtrace.verbs.audit.coverage.records import writing_points
from sumtrace.verbs.audit.decision.recommendation import recommend
from sumtrace.verbs.audit.engines.cores import helpers_for, on_cores
from sumtrace.verbs.audit.labels.fitting import Labels, LabelTables
from sumtrace.verbs.audit.labels.labelling import Labelling, choose_verifier
from sumtrace.verbs.audit.labels.sample import SHEET_DOCUMENTS
from sumtrace.verbs.audit.measures import measures
from sumtrace.verbs.audit.position.breakdowns import require_columns
from sumtrace.verbs.audit.records import anonymous, saved_document
from sumtrace.verbs.audit.result import LABELS, Audit
from sumtrace.verbs.audit.saved_audit import SavedAudit, is_run
from sumtrace.verbs.audit.settings import Comparison, Engine
from sumtrace.verbs.audit.worker import Traced, Worker

log = logging.getLogger(__name__)


def audit(
    corpus: Corpus,
    systems: Systems = (),
    *,
    method: Method | str | PairScorer = "fast",
    comparison: Comparison = Comparison(),
    reading: Reading = Reading(),
    generation: Generation = Generation(),
    quality: Scoring | bool = False,
    labels: LabelTables | None = None,
    verify: Method | str | None = None,
    verify_documents: int = SHEET_DOCUMENTS,
    key_points: Spec | None = None,
    points_out: Out = None,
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
    """Measure where each system's summaries come from, what they drop, and which is best.

    Args:
        corpus: a path, rows or a DataFrame, all of whose stored summaries are audited. A saved
            audit's folder gives its texts again.
        systems: summarizers to run too: SPECs, or a mapping of names to SPECs, functions,
            `System`s or `Summarizer`s.
        method: how sentences are traced: a name, a `Method` or a `PairScorer`.
        comparison: the baseline, the margins and the breakdowns.
        reading: how the corpus is read.
        generation: how the systems run, and how the LLM of `verify` is reached.
        quality: whether to score the summaries too, or with which metrics.
        labels: a file, several files or rows of `id`, `system`, `sentence` and `sources`, for a
            random sample of the documents. They correct positions, thirds and shifts.
        verify: an LLM, as openai/MODEL or hf/MODEL, to label a seeded sample instead. That
            corrects coverage too. A `Method` of that name gives it a server of its own.
        verify_documents: the size of its sample.
        key_points: where key points come from: "reference", "peers", "none", or a SPEC or
            function that summarizes each piece of a source alone. None is the `key_points` or
            `must_cover` column, else the references, else the peers.
        points_out: a JSON Lines file that gets a row for every key point and system: `id`,
            `system`, `point` (its index), `text` (empty without `keep_text`), `position` (null if
            no source was found), `probability` and `covered`.
        engine: where the work runs.
        limit: use only the first so many documents.
        balance: sample so many rows for each number of sources.
        seed: seeds every draw.
        out: a folder for the run, its report and the sheet to label.
        overwrite: whether to replace a run in `out`.
        cache: whether to read and write the cache.
        keep_text: False keeps sources and summaries out of the run, its report and the cache.
        progress: called with what is being done, how many so far, and of how many.
    """
    method = on_server_of(generation, as_method(method))
    engine = Engine(engine) if isinstance(engine, str) else engine
    verifier = choose_verifier(verify, verify_documents, generation, labels is not None)
    if not comparison.correct and (verifier or labels is not None):
        raise InputError("--labels and --verify correct the figures, so leave out --no-correction.")
    tell = progress or (lambda *_: None)
    earlier = SavedAudit(corpus, limit) if is_run(corpus) else None
    comparison = earlier.comparison(comparison) if earlier else comparison
    method = earlier.method(method) if earlier else method
    with saving(out, overwrite) as saver, writing_points(points_out, keep_text, corpus) as write:
        load = partial(
            load_systems,
            generation=generation,
            processes=engine.workers or 1,
            seed=seed,
            runtime=method.runtime,
            cache=cache,
            keep_text=keep_text,
        )
        running = load(systems)
        _require_workers(engine, systems, generation)
        given = None if labels is None else Labels(labels, reading.encoding)
        judge = verifier and Judge(
            verifier.name, verifier.generation, runtime=method.runtime, seed=seed, cache=cache
        )

        def vet(columns: set[str], stored: set[str]) -> None:
            require_columns(comparison.by, columns)
            require_baseline(comparison, [REFERENCE, *sorted(stored), *running])

        documents: Iterable[Document]
        documents, total = (
            (earlier.documents(), earlier.total)
            if earlier
            else open_corpus(corpus, reading, limit, vet)
        )
        if balance is not None:
            documents = sample_by_sources(documents, balance, seed)
            total = len(documents)
        origin, documents = choose_origin(key_points, documents, running, load)
        coverage = Coverage(origin)
        worker, run_tally = Worker(running, method, cache, origin), RunTally(running)
        attributor = worker.attributor
        calibrated = attributor.spec.limits is not None
        auditor = Auditor(
            comparison, attributor.signature(seed), calibrated, measures(comparison, coverage)
        )
        labelling = Labelling(auditor, given, verify_documents, method.language, seed)
        scores = None
        if quality:
            from sumtrace.verbs.quality.tally import QualityTally  # it is slow to import

            language = attributor.method.language
            scoring = quality if isinstance(quality, Scoring) else Scoring()
            scores = QualityTally(
                scoring, generation, language=language, runtime=method.runtime, cache=cache
            )

        on_reply = run_tally.reply_progress(tell, total)
        batches = batched(documents, batch_size(running, attributor.spec.documents))
        tell("Tracing documents", 0, total)
        work: Iterable[Traced] = map(partial(worker, on_reply=on_reply), batches)
        if engine.name == "ray":
            from sumtrace.verbs.audit.engines.ray_data import on_ray

            work = on_ray(worker, batches, engine)
        elif helpers := helpers_for(worker, total):
            work = on_cores(worker, batches, helpers)
        warnings: dict[str, None] = {}
        for traced in work:
            warnings |= dict.fromkeys(traced.warnings)
            rows = traced.rows if keep_text else list(map(anonymous, traced.rows))
            for row in rows:
                labelling.add(auditor.add(row), row)
                write(row)
            saver.add(
                saved_document(r, auditor.baseline_so_far, comparison, keep_text) for r in rows
            )
            if scores:
                scores.add([each.row for each in rows])
            run_tally.add(traced.batch)
            tell("Tracing documents", run_tally.documents, total)

        usage, skipped, read = run_tally.usage(), run_tally.skipped, run_tally.documents
        failed = tuple(name for name, used in usage.items() if not used.replies)
        if earlier:
            usage, skipped = earlier.usage() | usage, earlier.with_reasons(skipped)
            read += sum(skip.system is None for skip in earlier.skipped())
        notes = given.finish() if given else []
        if judge:
            notes += labelling.verify(judge, tell)
            coverage.verify(labelling.for_the_judge, judge.covers)
        result = auditor.result(
            read, skipped, usage, verifier.name if verifier else LABELS if given else None
        )
        for warning in (*result.warnings, *notes):
            log.warning("%s", warning)
        if out is not None:
            labelling.write_sheet(Path(out).expanduser(), keep_text)
        finished = {
            "warnings": (*warnings, *result.warnings, *notes),
            "failed": failed,
            "recommendation": recommend(result),
            "quality": scores and scores.result(seed),
            "label_sample": tuple(each.row.document.id for each in labelling.for_a_person),
            "label_files": given.files if given else (),
            "keep_text": keep_text,
            "corpus_path": earlier.result.corpus_path if earlier else typed_path(corpus),
            "reading_flags": earlier.result.reading_flags if earlier else reading_flags(reading),
            "out": typed_path(out),
        }
        result = result.model_copy(update=finished)
        saver.finish(result)
    return result


def _require_workers(engine: Engine, systems: Systems, generation: Generation) -> None:
    if engine.name == "ray" and not engine.workers:
        settings = [
            generation,
            *(s.generation(generation) for s in resolved_systems(systems).values()),
        ]
        if any(each.requests_per_minute for each in settings):
            raise InputError("A rate limit is shared among Ray's workers, so give --workers too.")
