"""What the checkpoint of an extractive summarizer records."""

from typing import Literal

from pydantic import Field

from sumtrace.types.base import Record, Result, Skipped

Selection = Literal["top", "trigram", "coverage"]

LEXICAL = "lexical"  # as `vectors`: words and their counts, with vectors learned from scratch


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
    gate: float | None = None  # of learned-mixin: the share of position that its frozen model took


class Provenance(Record):
    """How a model was trained. Models that differ only in `seed` are evaluated as one system."""

    strategy: str
    preset: str
    documents: int  # in the training corpus
    documents_seen: int  # in all of its steps
    beta: float | None = None
    seed: int


class Trained(Result):
    """What `train` made, and what its checkpoint's model.json holds."""

    shown_by = "sumtrace.verbs.train.page:trained_page"

    version: str
    architecture: Architecture
    prior: Prior = Prior()
    recipe: Provenance
    history: tuple[Epoch, ...] = ()
    beta_search: dict[str, float] = Field(default_factory=dict)  # each beta's validation ROUGE
    skipped: tuple[Skipped, ...] = ()
