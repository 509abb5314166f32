"""How long Xing et al.'s experiment takes: a few steps of each kind are timed, and scaled."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain

from sumtrace.reading.corpus import Corpus, read_corpus
from sumtrace.summarizers.trained import SentenceScorer
from sumtrace.types.reading import Reading
from sumtrace.types.text import Document
from sumtrace.verbs.reproduce.result import TimedStep
from sumtrace.verbs.reproduce.settings import ReproductionRequest
from sumtrace.verbs.reproduce.timing import timed
from sumtrace.verbs.reproduce.xing.design import ONE_SEED, SEEDED, SWAPPED_DOCUMENTS
from sumtrace.verbs.train.bench import Bench, ScoredCheckpoint
from sumtrace.verbs.train.examples import Example, Labeller, quiet
from sumtrace.verbs.train.phases import SENTENCES_FOR_AN_ADVERSARY
from sumtrace.verbs.train.settings import Trial
from sumtrace.verbs.train.strategies import device_for, fit, prepare, round_size, vectors_for

_SAMPLE = 160  # documents
_BLIND_SHARE = 0.3  # of a step's cost, for a position-only model, which encodes each length once
_FORWARD_SHARE = 1 / 3  # of a step's cost
_ADVERSARY_SHARE = 1.0  # of a step's cost for each sentence that it learns from, with its states


def xing_steps(
    request: ReproductionRequest,
    training_parts: Sequence[tuple[Corpus, Reading]],
    tested: Sequence[Example],
) -> list[TimedStep]:
    """Estimate each step. Early stopping makes the range: from `patience` + 1 epochs to all."""
    training, runtime = request.training, request.method.runtime
    documents = chain.from_iterable(read_corpus(*part) for part in training_parts)
    sample: list[Document] = []
    count = characters = 0
    for count, document in enumerate(documents, 1):
        characters += _characters(document)
        sample += [document] * (count <= _SAMPLE)
    labeller = Labeller(request.reading, training.language, False, quiet)
    device, vectors = device_for(runtime), vectors_for(training, runtime)
    labelled, labelling = timed(lambda: list(labeller.label(iter(sample))))
    examples = [each for each in labelled if isinstance(each, Example)]
    if not examples:
        return []  # reading the corpus will say what is wrong with it
    data, averaging = timed(lambda: prepare(examples, examples[:10], vectors, False, quiet))
    once = replace(training, strategy="basic", epochs=1, epoch_size=None, rounds=0)
    with _unlogged():
        fit(data, replace(once, epoch_size=1), device, False, quiet)  # torch's first step is slow
        checkpoint, stepping = timed(lambda: fit(data, once, device, False, quiet))
    bench = Bench("", tested[:_SAMPLE], 3, [], Trial(probe=False), False, quiet)
    entrant = ScoredCheckpoint("", SentenceScorer(checkpoint, runtime), "")
    scoring = timed(lambda: bench.score(entrant))[1] / len(tested[:_SAMPLE])

    scale = characters / sum(map(_characters, sample))
    step = stepping * scale / count  # for one document
    sentences = scale * sum(len(example.texts) for example in examples) / count
    size = training.epoch_size or count
    validating = step * _FORWARD_SHARE * min(count, 500)
    epoch, rounds = step * size + validating, step * training.rounds * round_size(training, size)
    learning = step * _ADVERSARY_SHARE * min(count, SENTENCES_FOR_AN_ADVERSARY / sentences)
    debiasing = rounds + training.rounds * learning
    # In units of one model: basic and shuffling for each seed, no-position, learned-mixin, and
    # the position-only model, both alone and inside learned-mixin.
    trained = 2 * request.seeds + 2 + _BLIND_SHARE * (1 + _FORWARD_SHARE)
    fewest = min(training.epochs, training.patience + 1)
    models = len(SEEDED) * request.seeds + len(ONE_SEED)
    swapped = (len(training.betas) + len(SEEDED) + len(ONE_SEED)) * 2
    fixed = {
        f"Label {count:,} training documents": (labelling + averaging) * scale,
        f"Search {len(training.betas)} values of beta": len(training.betas) * debiasing,
        "Fine-tune or debias the other models": trained * rounds + (request.seeds - 1) * debiasing,
        f"Score {models} models on {len(tested):,} documents": models * len(tested) * scoring,
        "Measure order effects": swapped * min(SWAPPED_DOCUMENTS, len(tested)) * scoring,
    }
    steps = [TimedStep(what=what, least_seconds=s, most_seconds=s) for what, s in fixed.items()]
    pretraining = TimedStep(
        what=f"Pretrain {2 * request.seeds + 3} models for up to {training.epochs} epochs",
        least_seconds=trained * epoch * fewest,
        most_seconds=trained * epoch * training.epochs,
    )
    return [steps[0], pretraining, *steps[1:]]


@contextmanager
def _unlogged() -> Iterator[None]:
    """Keep the epochs that are only timed out of the log of those that count."""
    notes = logging.getLogger("sumtrace.verbs.train")
    level = notes.level
    notes.setLevel(logging.WARNING)
    try:
        yield
    finally:
        notes.setLevel(level)


def _characters(document: Document) -> int:
    return sum(len("".join(source)) for source in document.sources)
