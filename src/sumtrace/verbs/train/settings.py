"""Options for training and evaluating an extractive summarizer."""

from dataclasses import dataclass
from typing import Literal, get_args

from sumtrace.errors import InputError
from sumtrace.types.training import Selection

Strategy = Literal[
    "basic", "no-position", "only-position", "shuffling", "learned-mixin", "adversarial", "content"
]

ALL_BETAS = tuple(step / 10 for step in range(11))  # the paper's search


@dataclass(frozen=True)
class Training:
    """How to train. None takes the preset's value.

    Attributes:
        strategy: One of Xing et al.'s six, or `content`, which works best.
        preset: `paper` is a Transformer of 6 layers, 8 heads and width 512, and `small` one of 2, 4
            and 256. `narrow` has 1, 2 and 64, and trains about ten times as fast as `small`. These
            read `minilm`. `lexical` is one feed-forward layer of width 64.
        encoder: `transformer` or `feedforward`.
        vectors: What a sentence is the mean of. `minilm` or hf/MODEL: its rows in the token table
            of MiniLM-L6 or another ONNX model. `contextual` or contextual/MODEL: that model's
            outputs. A GloVe text file, which must then stay unchanged: its words' vectors.
            glove/MODEL: the same from a sentence-transformers word model, tested on a folder only.
            `lexical` instead counts how words recur, and learns small word vectors from scratch.
        selection: `top` picks the highest scores, as the paper does. `trigram` passes over a
            sentence that repeats a trigram. `coverage`, the default for `content`, picks those
            that most raise the expected overlap with a reference.
        epochs: The most epochs of pretraining.
        patience: Pretraining stops after this many epochs with no gain.
        epoch_size: Documents in an epoch. None is the whole corpus.
        rounds: How many rounds follow pretraining. Each has a new adversary, if the strategy uses
            adversaries.
        round_size: Documents in a round. None is a fifth of an epoch.
        betas: Weights of the summary's loss against the adversary's. The one that validates
            best is kept.
        bins: How many classes of position the adversary tells apart. The paper calls this M.
        language: The texts' language.
        seed: Seeds the weights and every draw.
    """

    strategy: Strategy = "adversarial"
    preset: str = "small"
    encoder: str | None = None
    vectors: str | None = None
    selection: Selection | None = None
    epochs: int = 10
    patience: int = 2
    epoch_size: int | None = None
    rounds: int = 10
    round_size: int | None = None
    betas: tuple[float, ...] = (0.9,)
    bins: int = 10
    language: str = "en"
    seed: int = 0


@dataclass(frozen=True)
class Trial:
    """How to evaluate.

    Attributes:
        sentences: How many sentences to extract, as one number for all corpora or one for each. The
            default is 1 where references have one sentence, and otherwise 3.
        selection: How checkpoints pick sentences. None is each one's own.
        references: How many references are drawn to fit each position prior.
        draws: How many priors are fitted and averaged over.
        probe: Whether a new classifier tries to read position from each checkpoint's encoder.
        language: The texts' language.
        seed: Seeds every draw.
    """

    sentences: tuple[int, ...] = ()
    selection: Selection | None = None
    references: int = 50
    draws: int = 20
    probe: bool = True
    language: str = "en"
    seed: int = 0

    def __post_init__(self) -> None:
        if min(*self.sentences, self.references, self.draws) < 1:
            raise InputError("sentences, references and draws must each be 1 or more.")
        if self.selection not in (*get_args(Selection), None):
            raise InputError(f"There is no selection {self.selection!r}.")
