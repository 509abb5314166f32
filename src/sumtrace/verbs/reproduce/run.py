"""The `reproduce` verb."""

import logging
from collections.abc import Mapping
from pathlib import Path

from sumtrace.errors import InputError
from sumtrace.metrics.settings import Scoring
from sumtrace.protocols import Progress
from sumtrace.reporting.saving import Out, saving
from sumtrace.summarizers.registry import Systems
from sumtrace.summarizers.rows import checked_limit
from sumtrace.types.generation import Generation
from sumtrace.types.reading import Reading
from sumtrace.types.settings import Method
from sumtrace.types.version import VERSION
from sumtrace.verbs.reproduce.folder import earlier_run, export
from sumtrace.verbs.reproduce.rahimi.run import Rahimi
from sumtrace.verbs.reproduce.result import Paper, Reproduction
from sumtrace.verbs.reproduce.settings import ReproductionRequest
from sumtrace.verbs.reproduce.timing import duration
from sumtrace.verbs.reproduce.xing.run import Xing
from sumtrace.verbs.train.examples import Corpora, quiet
from sumtrace.verbs.train.settings import ALL_BETAS, Training

PAPERS: dict[str, type[Rahimi] | type[Xing]] = {"rahimi": Rahimi, "xing": Xing}
log = logging.getLogger(__name__)


def reproduce(
    paper: Paper,
    corpora: Mapping[str, Corpora | None] | None = None,
    systems: Systems = (),
    *,
    out: Out = None,
    method: Method | str | None = None,
    training: Training = Training(betas=ALL_BETAS),
    seeds: int = 3,
    generation: Generation = Generation(),
    quality: Scoring = Scoring(),
    reading: Reading = Reading(),
    limit: int | None = None,
    seed: int = 0,
    dry_run: bool = False,
    overwrite: bool = False,
    cache: bool = True,
    keep_text: bool = True,
    progress: Progress = quiet,
) -> Reproduction:
    """Make a paper's tables and figures, and say whether each of its claims held.

    It first logs how long it will take. The same call resumes a run that was stopped.

    Args:
        paper: `rahimi` or `xing`.
        corpora: Corpora by name, where None fetches the public one. Without any, the paper's own
            are fetched. Rahimi et al.'s are cnndm, xsum, samsum, arxiv, govreport and multinews,
            and the labelled sourcesum_xsum_reference and sourcesum_cnn_reference. Xing et al.'s
            are train (which may be a list of paths), validation, cnndm and xsum.
        systems: Summarizers to run, as `audit` takes them. Stored summaries are always used.
        out: A folder for the run, its report, tables and figures. Only a dry run needs none.
        method: How summaries are traced. None is `paper` for rahimi, and for xing's extracts
            `bigram`.
        training: For xing: the preset, the length of training, and the betas to search.
        seeds: For xing: how many models of basic, shuffling and adversarial.
        generation: How systems are run. For rahimi, each corpus has the paper's prompt unless
            this gives one.
        quality: For rahimi: the metrics of Tables 8 and 9. ROUGE is always among them.
        reading: How the corpora are read.
        limit: Draw so many documents of each corpus, by `seed`. None is the paper's sample sizes
            for rahimi, and all for xing. Of a labelled set, the first so many articles are used.
        seed: Seeds every draw, and is the first model's seed.
        dry_run: Only say how long the run would take.
        overwrite: Replace a finished run in `out`.
        cache: Whether finished work is kept and reused.
        keep_text: For rahimi: False keeps sources and summaries out of `out` and the cache.
        progress: A function that is called with what is being done, how much is finished, and the
            total.
    """
    if paper not in PAPERS:
        raise InputError(f"There is no paper {paper!r}. Choose {' or '.join(PAPERS)}.")
    if out is None and not dry_run:
        raise InputError("Give --out, a folder for the tables, the figures and the report.")
    method = method or PAPERS[paper].method
    request = ReproductionRequest(
        corpora=corpora or {},
        systems=systems,
        out=Path(out or "").expanduser(),
        method=Method(method) if isinstance(method, str) else method,
        training=training,
        seeds=seeds,
        generation=generation,
        quality=quality,
        reading=reading,
        limit=checked_limit(limit),
        seed=seed,
        cache=cache,
        keep_text=keep_text,
        progress=progress,
    )
    with saving(None if dry_run else out, overwrite) as saver:
        replaced = None if dry_run else earlier_run(request.out)
        experiments = PAPERS[paper](request)
        steps = tuple(experiments.steps())
        result = Reproduction(paper=paper, version=VERSION, seed=seed, limit=limit, steps=steps)
        if dry_run:
            return result
        log.info("This will take about %s, less what the cache holds.", duration(steps))
        result = experiments.run(result)
        saver.finish(result)
    export(result, request.out, replaced)
    return result
