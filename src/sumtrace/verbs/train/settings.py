"""Options for training and evaluating an extractive summarizer."""

from dataclasses import dataclass
from typing import Literal, get_args

from sumtrace.errors import InputError
from sumtrace.types.training import Selection

Strategy = Literal[
    "basic", "no-position", "only-position", "shuffling", "learned-mixin", "adversarial", "content"
]


@dataclass(frozen=True)
class Training:
    """How to train. None takes the preset's value."""

    strategy: Strategy = "adversarial"
    preset: str = "small"  # small, paper or lexical
    encoder: str | None = None  # transformer or feedforward
    vectors: str | None = None  # minilm, lexical, a GloVe file, hf/MODEL or contextual/MODEL
    selection: Selection | None = None
    epochs: int = 10  # of pretraining, at most
    patience: int = 2  # pretraining stops after this many epochs with no gain
    epoch_size: int | None = None  # documents; None is the whole corpus
    rounds: int = 10  # of the second phase, each with a new adversary if the strategy has them
    round_size: int | None = None  # documents; None is a fifth of an epoch
    betas: tuple[float, ...] = (0.9,)  # the one that validates best is kept
    bins: int = 10  # the adversary's classes (M)
    language: str = "en"
    seed: int = 0


@dataclass(frozen=True)
class Trial:
    """How to evaluate."""

    # For all corpora, or for each. Empty: 1 where references are one sentence, and else 3.
    sentences: tuple[int, ...] = ()
    selection: Selection | None = None  # None: each checkpoint's own
    references: int = 50  # in each draw that a prior is fitted to
    draws: int = 20
    probe: bool = True
    language: str = "en"
    seed: int = 0

    def __post_init__(self) -> None:
        if min(*self.sentences, self.references, self.draws) < 1:
            raise InputError("sentences, references and draws must each be 1 or more.")
        if self.selection not in (*get_args(Selection), None):
            raise InputError(f"There is no selection {self.selection!r}.")
