"""Model sizes, and how a `Training` becomes an architecture."""

from dataclasses import dataclass
from typing import get_args

from sumtrace.errors import InputError
from sumtrace.summarizers.networks import LAYERS
from sumtrace.types.training import LEXICAL, Architecture, Selection
from sumtrace.verbs.train.settings import Strategy, Training


@dataclass(frozen=True)
class TrainingPreset:
    shape: Architecture
    rate: float  # at the end of the warm-up
    warm_up: int  # steps
    documents: int  # in a step
    dropout: float = 0.0
    weight_decay: float = 0.0


_PAPER = Architecture(
    vectors="minilm", encoder="transformer", layers=6, heads=8, width=512, inner_width=2048
)
_SMALL = {"layers": 2, "heads": 4, "width": 256, "inner_width": 512}
_NARROW = {"layers": 1, "heads": 2, "width": 64, "inner_width": 128}
_LEXICAL = Architecture(
    vectors=LEXICAL, encoder="feedforward", layers=1, heads=4, width=64, inner_width=128
)

PRESETS = {
    "narrow": TrainingPreset(
        _PAPER.model_copy(update=_NARROW), rate=2e-3, warm_up=40, documents=32
    ),
    "small": TrainingPreset(_PAPER.model_copy(update=_SMALL), rate=5e-4, warm_up=40, documents=16),
    # The paper's 2e-3 is read as the factor of Vaswani et al.'s schedule: 2e-3 / sqrt(400).
    "paper": TrainingPreset(_PAPER, rate=1e-4, warm_up=400, documents=32, dropout=0.1),
    "lexical": TrainingPreset(_LEXICAL, rate=6e-3, warm_up=200, documents=32, weight_decay=0.05),
}
_AT_LEAST = {"epochs": 1, "patience": 1, "epoch_size": 1, "rounds": 0, "round_size": 1, "bins": 2}


def architecture_for(training: Training) -> Architecture:
    """Return the network to train, and check every option before any corpus is read."""
    choices = {
        "strategy": get_args(Strategy),
        "preset": tuple(PRESETS),
        "encoder": tuple(LAYERS),
        "selection": get_args(Selection),
    }
    for name, allowed in choices.items():
        if (value := getattr(training, name)) not in (*allowed, None):
            raise InputError(f"There is no {name} {value!r}. Choose from {', '.join(allowed)}.")
    for name, least in (_AT_LEAST | {"seed": 0}).items():
        if (value := getattr(training, name)) is not None and value < least:
            raise InputError(f"{name} must be {least} or more, not {value}.")
    if not training.betas or not all(0 <= beta <= 1 for beta in training.betas):
        raise InputError(f"beta must be from 0 to 1, not {list(training.betas)}.")
    if not training.rounds and training.strategy in ("adversarial", "shuffling"):
        raise InputError(f"The {training.strategy} strategy needs one round or more.")
    shape, content = PRESETS[training.preset].shape, training.strategy == "content"
    changes = {
        "vectors": training.vectors or shape.vectors,
        "encoder": training.encoder or shape.encoder,
        "sees_content": training.strategy != "only-position",
        "sees_position": not content and training.strategy != "no-position",
        "selection": training.selection or ("coverage" if content else "top"),
    }
    return shape.model_copy(update=changes)
