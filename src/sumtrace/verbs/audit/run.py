"""The audit, in five steps: read, run, measure, decide and save."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sumtrace.attribution.custom import as_method
from sumtrace.attribution.judge import on_server_of
from sumtrace.coverage.kinds.own import Kinds
from sumtrace.metrics.settings import Scoring
from sumtrace.protocols import PairScorer, Progress
from sumtrace.reading.corpus import Corpus
from sumtrace.reporting.saving import Out, saving
from sumtrace.summarizers.registry import Systems
from sumtrace.summarizers.rows import RunTally, batch_size, batched
from sumtrace.summarizers.specs import Spec
from sumtrace.types.generation import Generation
from sumtrace.types.reading import Reading
from sumtrace.types.settings import Method
from sumtrace.verbs.audit.coverage.records import writing_points
from sumtrace.verbs.audit.decision.recommendation import recommend
from sumtrace.verbs.audit.engines.cores import helpers_for, on_cores
from sumtrace.verbs.audit.errors.reading import READ_DOCUMENTS
from sumtrace.verbs.audit.inputs import AuditInputs, AuditRequest, invocation_of, read
from sumtrace.verbs.audit.labels.fitting import LabelTables
from sumtrace.verbs.audit.labels.labelling import choose_verifier
from sumtrace.verbs.audit.labels.sample import VERIFIED_DOCUMENTS
from sumtrace.verbs.audit.labels.sheet import free_sheet
from sumtrace.verbs.audit.measuring import Measuring
from sumtrace.verbs.audit.result import Audit, Measured
from sumtrace.verbs.audit.saved_audit import SavedAudit, is_run
from sumtrace.verbs.audit.settings import Comparison, Engine
from sumtrace.verbs.audit.worker import Traced, Worker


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
    verify_documents: int = VERIFIED_DOCUMENTS,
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
    entailment: str | None = None,
    entailment_documents: int = READ_DOCUMENTS,
    kinds: Kinds | None = None,
) -> Audit:
    """Measure whether each system's summaries are true, what they drop, and which is best.

    Args:
        corpus: a path, rows or a DataFrame. Every summary that it holds is audited. Give a saved
            audit's folder to measure its texts again.
        systems: summarizers to run on each document: SPECs such as "openai/gpt-4o-mini", or a
            mapping of names to SPECs, functions, `System`s or `Summarizer`s.
        method: how sentences are traced: a name, a `Method` or a `PairScorer`.
        comparison: the baseline, the margins and the breakdowns.
        reading: how the corpus is read.
        generation: how the systems run, and how the LLM of `verify` is reached.
        quality: whether to score the summaries too, or with which metrics.
        labels: a file, several files or rows of `id`, `system`, `sentence` and `sources`, for a
            random sample of the summaries' sentences. They correct positions, thirds, shifts and
            the share of sentences with no source. A later row replaces an earlier one.
        verify: an LLM, as openai/MODEL or hf/MODEL, that labels a random sample in place of
            `labels`. Its labels correct coverage too. To give it a server of its own, pass a
            `Method` with that name and a `generation`.
        verify_documents: how many documents that LLM labels.
        key_points: where key points come from: "reference", "facts", "peers", "none", or a SPEC or
            function that summarizes each piece of a source alone. By default they come from the
            `key_points` or `must_cover` column, or else from the references. With neither, they
            are the source's own "facts" and central sentences.
        points_out: a JSON Lines file that gets a row for every key point and system: `id`,
            `system`, `point` (its index), `text` (empty without `keep_text`), `position` (null if
            no source was found), `kind`, `probability`, `covered`, `contradicted` and `read`.
        engine: where the work runs: "local", "ray" or an `Engine`.
        limit: use only the first so many documents.
        balance: where rows have several sources, sample this many rows for each number of sources.
        seed: seeds every draw.
        out: a folder for the run, its report and the sheet to label.
        overwrite: whether to replace a run in `out`.
        cache: whether to read and write the cache.
        keep_text: False keeps sources and summaries out of the run, its report and the cache.
        progress: a function that is called with what is being done, how much is finished, and the
            total.
        entailment: the model that reads for meaning: a hub model or a folder, an LLM as
            openai/MODEL or hf/MODEL, or "none". None is a small local model.
        entailment_documents: how many documents that model reads, drawn by `seed`. What it finds in
            them corrects the figures of the other documents.
        kinds: your own kinds of fact, as {name: example sentences} or a TOML file of the same.
    """
    method = on_server_of(generation, as_method(method))
    earlier = SavedAudit(corpus, limit) if is_run(corpus) else None
    asked = AuditRequest(
        corpus=corpus,
        earlier=earlier,
        systems=systems,
        method=earlier.method(method) if earlier else method,
        comparison=earlier.comparison(comparison) if earlier else comparison,
        reading=reading,
        generation=generation,
        scoring=Scoring() if quality is True else quality or None,
        labels=labels,
        verifier=choose_verifier(verify, verify_documents, generation, labels is not None),
        verify_documents=verify_documents,
        key_points=key_points,
        entailment=entailment,
        entailment_documents=entailment_documents,
        kinds=kinds,
        engine=Engine(engine) if isinstance(engine, str) else engine,
        limit=limit,
        balance=balance,
        seed=seed,
        out=out,
        cache=cache,
        keep_text=keep_text,
        progress=progress or (lambda *_: None),
    )
    with (
        saving(out, overwrite, keep_text) as saver,
        writing_points(points_out, keep_text, corpus) as points,
    ):
        inputs = read(asked)
        worker = Worker(inputs.systems, inputs.method, cache, inputs.origin)
        measuring = Measuring(asked, inputs, worker.attributor)
        for traced in _run(asked, inputs, worker, measuring.run_tally):
            rows = measuring.add(traced)
            for row in rows:
                points.add(row)
            saver.add(map(measuring.record, rows))
        points.revised = revised = measuring.read_closely()
        saver.revise((number, measuring.record(row)) for number, row in revised.items())
        result = _decide(asked, measuring.finish(), measuring)
        saver.finish(result)
        if saver.folder:
            saver.beside.append(free_sheet(saver.folder))
            measuring.labelling.write_sheet(saver.folder, keep_text)
        if points_out:
            saver.beside.append(Path(points_out).expanduser())
    return result


def _run(
    asked: AuditRequest, inputs: AuditInputs, worker: Worker, tally: RunTally
) -> Iterator[Traced]:
    """Summarize and trace the documents, a batch at a time, on the engine that was asked for."""
    size = batch_size(inputs.systems, worker.attributor.spec.documents)
    batches = batched(inputs.documents, size)
    asked.progress("Tracing documents", 0, inputs.total)
    if asked.engine.name == "ray":
        from sumtrace.verbs.audit.engines.ray_data import on_ray

        yield from on_ray(worker, batches, asked.engine)
    elif helpers := helpers_for(worker, inputs.total):
        yield from on_cores(worker, batches, helpers)
    else:
        on_reply = tally.reply_progress(asked.progress, inputs.total)
        yield from map(partial(worker, on_reply=on_reply), batches)


def _decide(asked: AuditRequest, measured: Measured, measuring: Measuring) -> Audit:
    """Build the result: the figures, what follows from them, and how they were made."""
    plan = measuring.labelling.plan(measured)
    return Audit(
        **dict(measured),
        **dict(invocation_of(asked)),
        **vars(recommend(measured)),
        quality=measuring.quality(),
        failed=measuring.failed(),
        label_sample=tuple(dict.fromkeys(each.id for each in plan.sentences)) if plan else (),
        label_plan=plan,
        label_files=measuring.label_files,
    )
