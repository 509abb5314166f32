"""The `train` verb."""

import math
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from sumtrace.errors import InputError, ModelError, missing_extra
from sumtrace.protocols import Progress
from sumtrace.reading.corpus import Corpus
from sumtrace.store.checkpoints import (
    Checkpoint,
    check_destination,
    load_checkpoint,
    save_checkpoint,
)
from sumtrace.summarizers.trained import SHIPPED, SentenceScorer
from sumtrace.types.reading import Reading
from sumtrace.types.settings import Runtime
from sumtrace.types.training import Prior, Trained
from sumtrace.verbs.train.examples import Corpora, Labeller, quiet
from sumtrace.verbs.train.presets import architecture_for
from sumtrace.verbs.train.prior import fit_lead, source_weights
from sumtrace.verbs.train.settings import Training
from sumtrace.verbs.train.validation import hold_out


def train(
    corpus: Corpora | None,
    out: Path | str,
    training: Training = Training(),
    *,
    validation: Corpus | None = None,
    start: Path | str | None = None,
    adapt_to: Corpus | None = None,
    lead_prior: float | None = None,
    reading: Reading = Reading(),
    runtime: Runtime = Runtime(),
    limit: int | None = None,
    cache: bool = True,
    overwrite: bool = False,
    progress: Progress = quiet,
) -> Trained:
    """Train an extractive summarizer, and save it in `out` for `checkpoint/PATH` to load.

    Args:
        corpus: Documents with references, or a list of paths. With None, nothing is trained and
            torch is not needed: `start` is saved with a new position prior.
        out: The checkpoint's folder.
        training: The strategy, the network and how long to train.
        validation: A corpus to stop early and choose beta by. None holds out a tenth.
        start: The checkpoint to give a new prior. None is the shipped model.
        adapt_to: References to fit the position prior to.
        lead_prior: Sets how much early sentences are favoured, in place of `adapt_to`. 0 favours
            none, and 0.5 suits most news.
        reading: How the corpora are read.
        runtime: Where training runs.
        limit: Use the first so many documents.
        cache: Whether labels, vectors and finished epochs are kept, so that a run resumes.
        overwrite: Replace a checkpoint in `out`.
        progress: A function that is called with what is being done, how much is finished, and the
            total.
    """
    if adapt_to is not None and lead_prior is not None:
        raise InputError("Give --adapt-to or --lead-prior, not both.")
    if lead_prior is not None and not math.isfinite(lead_prior):
        raise InputError(f"--lead-prior must be a finite number, not {lead_prior}.")
    if corpus is None and adapt_to is None and lead_prior is None:
        raise InputError("Give a corpus to train on, or --adapt-to or --lead-prior.")
    if corpus is not None and start is not None:
        raise InputError("--from only gives a checkpoint a new prior. Leave out the corpus.")
    architecture_for(training)
    out = Path(out).expanduser()
    check_destination(out, overwrite)
    labeller = Labeller(reading, training.language, cache, progress)
    most = limit if corpus is None else None
    # These are read first, so that a mistyped path costs no training.
    references, skipped = ([], []) if adapt_to is None else labeller.read(adapt_to, most)
    if corpus is None:
        checkpoint = load_checkpoint(Path(start).expanduser() if start else SHIPPED)
    else:
        checkpoint = _trained(corpus, validation, training, labeller, runtime, limit)
    prior = Prior(lead=lead_prior or 0.0)
    if references:
        scorer = SentenceScorer(checkpoint, runtime)
        scores = [scorer.score(scorer.encode(scorer.read(e.texts))) for e in references]
        lead = fit_lead(scores, [source_weights(example.oracle) for example in references])
        prior = Prior(lead=lead, references=len(references))
    changes = {"prior": prior, "skipped": (*checkpoint.about.skipped, *skipped)}
    about = checkpoint.about.model_copy(update=changes)
    save_checkpoint(out, replace(checkpoint, about=about))
    return about


def require_torch() -> None:
    if find_spec("torch") is None:
        raise ModelError(missing_extra("Training", "torch"))


def _trained(
    corpus: Corpora,
    validation: Corpus | None,
    training: Training,
    labeller: Labeller,
    runtime: Runtime,
    limit: int | None,
) -> Checkpoint:
    require_torch()
    from sumtrace.verbs.train.strategies import device_for, fit, prepare, vectors_for

    device, vectors = device_for(runtime), vectors_for(training, runtime)
    held, unusable = ([], []) if validation is None else labeller.read(validation)
    examples, skipped = labeller.read(corpus, limit)
    if not held:
        examples, held = hold_out(examples)
    data = prepare(examples, held, vectors, labeller.cache, labeller.progress)
    checkpoint = fit(data, training, device, labeller.cache, labeller.progress)
    about = checkpoint.about.model_copy(update={"skipped": (*skipped, *unusable)})
    return replace(checkpoint, about=about)
