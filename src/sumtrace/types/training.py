"""Options for training an extractive summarizer, what a checkpoint records, and its evaluation."""

from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import Field

from sumtrace.errors import InputError
from sumtrace.types.base import Estimate, Record, Result, Skipped

Strategy = Literal[
    "basic", "no-position", "only-position", "shuffling", "learned-mixin", "adversarial", "content"
]
Selection = Literal["top", "trigram", "coverage"]

LEXICAL = "lexical"  # as `vectors`: words and their counts, with vectors learned from scratch
ROUGES = ("rouge1", "rouge2", "rougeLsum", "mean")  # the columns of Xing et al.'s Table 1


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


class Architecture(Record):
    """Everything that running a model's weights takes."""

    vectors: str
    vectors_revision: str | None = None
    encoder: str
    layers: int = Field(ge=1)
    heads: int = Field(ge=1)
    width: int = Field(ge=2)
    inner_width: int = Field(ge=1)
    sees_content: bool = True
    sees_position: bool = True
    selection: Selection = "top"


class Prior(Record):
    """Sentence i's content score loses `lead * log(1 + i)`. Below zero, later is better."""

    lead: float = Field(default=0.0, allow_inf_nan=False)
    references: int = 0  # how many it was fitted to; 0 if it was set


class Epoch(Record):
    """An epoch of pretraining, or a round of the second phase."""

    phase: str
    loss: float
    rouge: float | None = None  # mean of ROUGE-1 and -2 on the balanced validation set, in points
    adversary_accuracy: float | None = None


class Recipe(Record):
    """How a model was trained. Models that differ only in `seed` are evaluated as one system."""

    strategy: str
    preset: str
    documents: int  # in the training corpus
    documents_seen: int  # in all of its steps
    beta: float | None = None
    seed: int


class Trained(Result):
    """What `train` made, and what its checkpoint's model.json holds."""

    version: str
    architecture: Architecture
    prior: Prior = Prior()
    recipe: Recipe
    history: tuple[Epoch, ...] = ()
    beta_search: dict[str, float] = Field(default_factory=dict)  # each beta's validation ROUGE
    skipped: tuple[Skipped, ...] = ()


class TableCell(Record):
    """One ROUGE F1, in points out of 100. A system's seeds and draws are averaged first."""

    score: Estimate
    # This system minus `lead`, `basic`, `shuffling` and `textrank`, paired, where they were run.
    against: dict[str, Estimate] = Field(default_factory=dict)
    marks: str = ""  # at p < .01: ↑ or ↓ against basic, then ⇑ or ⇓ against shuffling
    paper: float | None = None  # what Xing et al. print for this cell


class Probe(Record):
    """How often a new classifier reads a sentence's tenth of the document from the encoder."""

    accuracy: Estimate
    chance: float  # always guessing the commonest tenth


class TableRow(Record):
    """One system on one set of documents."""

    rouge: dict[str, TableCell]  # by the names in ROUGES
    seed_means: tuple[float, ...] = ()  # each checkpoint's ROUGE-mean
    histogram: tuple[float, ...] | None = None  # Figure 2: picks' share in each tenth of a source
    probe: Probe | None = None
    lead_prior: float | None = None  # the prior's strength; for an adapted row, the draws' mean


class Subset(Record):
    """A column of Table 2: documents whose three oracle sentences lie early, midway or late."""

    documents: int
    systems: dict[str, TableRow]


class CorpusEvaluation(Record):
    """One test corpus. `systems` starts with `lead` and `oracle`."""

    documents: int
    sentences: int  # in each summary
    systems: dict[str, TableRow]  # Table 1; an adapted model's row is "NAME+prior"
    subsets: dict[str, Subset] = Field(
        default_factory=dict
    )  # early, middle and late; empty if too few documents qualify
    skipped: tuple[Skipped, ...] = ()


class Evaluation(Result):
    """Xing et al.'s Tables 1 and 2 and Figure 2."""

    version: str
    splitter: str
    seed: int
    corpora: dict[str, CorpusEvaluation]
