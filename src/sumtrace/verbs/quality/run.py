"""The `quality` verb: how good each system's summaries are."""

import logging

from sumtrace.errors import InputError, ModelError
from sumtrace.metrics.settings import Scoring
from sumtrace.metrics.unscored import NO_REFERENCE
from sumtrace.protocols import Progress
from sumtrace.reading.corpus import Corpus
from sumtrace.reporting.saving import Out, saving
from sumtrace.summarizers.registry import Systems, load_systems
from sumtrace.summarizers.rows import RunTally, batch_size, batched, make_rows, open_corpus
from sumtrace.text.languages import with_language
from sumtrace.types.generation import Generation
from sumtrace.types.reading import Reading
from sumtrace.types.settings import AUTO, Runtime
from sumtrace.verbs.quality.result import Quality
from sumtrace.verbs.quality.tally import QualityTally

_DOCUMENTS_IN_A_BATCH = 32
log = logging.getLogger(__name__)


def quality(
    corpus: Corpus,
    systems: Systems = (),
    *,
    scoring: Scoring = Scoring(),
    generation: Generation = Generation(),
    reading: Reading = Reading(),
    language: str = AUTO,
    runtime: Runtime = Runtime(),
    limit: int | None = None,
    seed: int = 0,
    out: Out = None,
    overwrite: bool = False,
    cache: bool = True,
    keep_text: bool = True,
    progress: Progress | None = None,
) -> Quality:
    """Score the corpus's stored summaries, and those of `systems`, which are run here.

    Args:
        corpus: A file, a folder, a hub data set or rows.
        systems: Summarizers to run on each document.
        scoring: Which metrics to compute. A `QualityMetric` of your own goes in its `metrics`.
        generation: How the systems are run, and how the judge's server is reached.
        reading: How the corpus's columns are read.
        language: The texts' language, as a code such as de. auto detects it.
        runtime: Where and how models run.
        limit: Use only the first so many documents.
        seed: Seeds the systems and the bootstrap.
        out: A folder to save the run and its report in.
        overwrite: Replace a run that `out` already holds.
        cache: Read and write the cache.
        keep_text: If False, no source or summary reaches the cache or the saved run.
        progress: A function that is called with what is being done, how much is finished, and the
            total.
    """
    loaded = load_systems(
        systems, generation, seed=seed, runtime=runtime, cache=cache, keep_text=keep_text
    )
    documents, total = open_corpus(corpus, reading, limit)
    language, documents = with_language(language, documents)
    tally = QualityTally(scoring, generation, language=language, runtime=runtime, cache=cache)
    run_tally = RunTally(loaded)
    report = progress or (lambda what, done, total: None)
    on_reply = run_tally.reply_progress(report, total)

    with saving(out, overwrite, keep_text) as saver:
        for some in batched(documents, batch_size(loaded, _DOCUMENTS_IN_A_BATCH)):
            batch = make_rows(some, loaded, language, on_reply)
            tally.add(batch.rows)
            run_tally.add(batch)
            report("Scoring", run_tally.documents, total)
        usage, scored = run_tally.usage(), tally.result(seed)
        _require_scores(scored)
        notes = [f"{name}: {note}" for name, used in usage.items() for note in used.notes]
        result = scored.model_copy(
            update={
                "documents": run_tally.documents,
                "usage": usage,
                "skipped": (*run_tally.skipped, *scored.skipped),
                "warnings": (*notes, *scored.warnings),
            }
        )
        for warning in result.warnings:
            log.warning("%s", warning)
        saver.finish(result)
    return result


def _require_scores(scored: Quality) -> None:
    if not scored.systems:
        raise InputError(
            "There is no usable summary to score. Give --system, or name a column of summaries "
            "with --summary-column."
        )
    if not scored.scores and scored.warnings:
        raise ModelError(scored.warnings[0])
    reasons = {skip.reason for skip in scored.skipped}
    if not scored.scores and (others := {r for r in reasons if NO_REFERENCE.reason not in r}):
        raise InputError(f"No summary could be scored: {min(others)}.")
    if not scored.scores:
        raise InputError(
            "ROUGE and BERTScore need references, and no summary has one. Name their column with "
            "--reference-column, or use --metric geval, which needs none."
        )
