"""Each strategy as two phases: pretraining, then rounds.

Every strategy runs both, so that all take the same number of steps and can be compared.
"""

import copy
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import torch
from torch import nn

from sumtrace.errors import ModelError
from sumtrace.protocols import Progress
from sumtrace.store.cache import Cache, digest
from sumtrace.store.checkpoints import Checkpoint
from sumtrace.summarizers.lexical import LearnedTerms
from sumtrace.summarizers.vectors import Vectors, load_vectors
from sumtrace.types.base import Floats
from sumtrace.types.settings import Runtime
from sumtrace.types.training import LEXICAL, Architecture, Epoch, Provenance, Trained
from sumtrace.types.version import VERSION
from sumtrace.verbs.train.examples import Example
from sumtrace.verbs.train.inputs import Item, build_lexicon, vector_items, word_items
from sumtrace.verbs.train.networks import Network, VectorReader, WordReader, weights_of
from sumtrace.verbs.train.objectives import Adversarial, LearnedMixin, OracleLoss, RankingLoss
from sumtrace.verbs.train.phases import Phase, Trainer
from sumtrace.verbs.train.presets import PRESETS, architecture_for
from sumtrace.verbs.train.settings import Training
from sumtrace.verbs.train.validation import balanced

_DOCUMENTS_TO_STANDARDIZE_BY = 1000
_ROUNDS_IN_AN_EPOCH = 5
_GAIN_TRAVEL = 100.0  # chosen on validation data; the gain moves only against adversaries
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingData:
    """What any number of strategies and seeds can be trained on."""

    items: list[Item]
    validation: list[Item]
    validation_weights: Floats
    source: Vectors | LearnedTerms


def prepare(
    examples: Sequence[Example],
    validation: Sequence[Example],
    vectors: Vectors | None,
    cache: bool,
    progress: Progress,
) -> TrainingData:
    """Turn examples into a network's inputs: sentence vectors, or with no `vectors` words."""
    held = balanced(validation)
    everything, source = [*examples, *held.examples], vectors or build_lexicon(examples)
    if isinstance(source, LearnedTerms):
        items = word_items(everything, source, progress)
    else:
        items = vector_items(everything, source, cache, progress)
    return TrainingData(items[: len(examples)], items[len(examples) :], held.weights, source)


def vectors_for(training: Training, runtime: Runtime) -> Vectors | None:
    """Load the word vectors that the network reads. A lexical one learns its own."""
    spec = architecture_for(training).vectors
    return None if spec == LEXICAL else load_vectors(spec, runtime)


def device_for(runtime: Runtime) -> torch.device:
    """Return the device to train on, and hold torch to the runtime's threads."""
    if runtime.threads:
        torch.set_num_threads(runtime.threads)
    if runtime.device == "cuda" and not torch.cuda.is_available():
        raise ModelError("torch finds no CUDA device. Use --device cpu.")
    return torch.device("cuda" if runtime.device != "cpu" and torch.cuda.is_available() else "cpu")


def fit(
    data: TrainingData,
    training: Training,
    device: torch.device,
    cache: bool | Cache,
    progress: Progress,
) -> Checkpoint:
    """Train one strategy, and leave torch's random state as it was."""
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        return _fit(data, training, device, cache, progress)


def _fit(
    data: TrainingData,
    training: Training,
    device: torch.device,
    cache: bool | Cache,
    progress: Progress,
) -> Checkpoint:
    architecture, preset = architecture_for(training), PRESETS[training.preset]
    if isinstance(data.source, Vectors):
        found = {"vectors": data.source.spec, "vectors_revision": data.source.revision}
        architecture = architecture.model_copy(update=found)
    trainer = Trainer(
        data.items,
        data.validation,
        data.validation_weights,
        preset,
        training.language,
        training.seed,
        device,
        cache if isinstance(cache, Cache) else Cache("training", enabled=cache),
        progress,
    )
    documents = [
        [item.example.key.hex() for item in part] for part in (data.items, data.validation)
    ]
    setting = digest(VERSION, documents, repr(preset), training.seed).hex()

    def new_network(shape: Architecture) -> Network:
        torch.manual_seed(training.seed)
        return Network(shape, _reader(data, shape.width), preset.dropout)

    def run(phase: Phase, network: Network, objective: OracleLoss, *depends: object) -> list[Epoch]:
        # The key leaves the strategy out: basic, adversarial and each beta share a pretraining.
        shape, kind = network.architecture.model_dump(), objective.identity
        key = digest(setting, asdict(phase), shape, kind, depends)
        return trainer.run(phase, network, objective, key)

    size = training.epoch_size or len(data.items)
    history: list[Epoch] = []
    objective = RankingLoss() if training.strategy == "content" else OracleLoss()
    if training.strategy == "learned-mixin":
        blind = new_network(architecture.model_copy(update={"sees_content": False}))
        history += run(Phase("Position-only model", 1, size), blind, OracleLoss())
        objective = LearnedMixin(blind)
    network = new_network(architecture)
    shuffled = training.strategy == "shuffling"
    first = Phase(
        "Pretraining", training.epochs, size, shuffled=shuffled, patience=training.patience
    )
    history += (pretraining := run(first, network, objective))

    seen = len(pretraining) * size
    in_a_round = round_size(training, size)
    outcomes: dict[float | None, tuple[Network, list[Epoch]]] = {}
    betas: Sequence[float | None] = training.betas if training.strategy == "adversarial" else [None]
    for beta in betas if training.rounds else ():
        name, tuned = "Fine-tuning", copy.deepcopy(network)
        if beta is not None:
            name = f"Debiasing (beta {beta:g})"
            objective = Adversarial(beta, architecture.width, training.bins, training.rounds)
        travel = 0.0 if beta is None else _GAIN_TRAVEL
        second = Phase(name, training.rounds, in_a_round, seen, gain_travel=travel)
        outcomes[beta] = tuned, run(second, tuned, objective, asdict(first), beta, training.bins)
    scores = {beta: rounds[-1].rouge or 0.0 for beta, (_, rounds) in outcomes.items()}
    chosen = max(scores, key=scores.__getitem__, default=None)
    network, rounds = outcomes.get(chosen, (network, []))
    if not (network.gain > 0).any():
        log.warning("Debiasing left the model nothing to go on: all scores tie. Raise --beta.")
    recipe = Provenance(
        strategy=training.strategy,
        preset=training.preset,
        documents=len(data.items),
        documents_seen=seen + len(rounds) * in_a_round,
        beta=chosen,
        seed=training.seed,
    )
    about = Trained(
        version=VERSION,
        architecture=architecture,
        recipe=recipe,
        history=(*history, *rounds),
        beta_search={f"{beta:g}": score for beta, score in scores.items() if beta is not None},
    )
    lexicon = data.source.as_weights() if isinstance(data.source, LearnedTerms) else {}
    return Checkpoint(about, weights_of(network) | lexicon)


def round_size(training: Training, epoch_size: int) -> int:
    return training.round_size or -(-epoch_size // _ROUNDS_IN_AN_EPOCH)


def _reader(data: TrainingData, width: int) -> nn.Module:
    if isinstance(data.source, LearnedTerms):
        return WordReader(len(data.source.terms), width)
    sample = data.items[:: -(-len(data.items) // _DOCUMENTS_TO_STANDARDIZE_BY)]
    return VectorReader([np.asarray(item.inputs) for item in sample], width)
