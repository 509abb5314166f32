"""What reproducing a paper finds."""

from typing import Literal

from sumtrace.types.base import Estimate, Record, Result
from sumtrace.types.training import Trained
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.swap.result import Swap
from sumtrace.verbs.train.result import Evaluation
from sumtrace.verbs.validate.result import Validation

Paper = Literal["rahimi", "xing"]
Outcome = Literal["held", "did not hold", "cannot be told"]


class Judgement(Record):
    """Whether a claim held in this run, and the figures that say so."""

    outcome: Outcome
    evidence: str


class Claim(Judgement):
    """One of a paper's claims, judged by the run's method."""

    name: str
    statement: str
    where: str  # in the paper
    corrected: Judgement | None = None  # by the corrected measure, where that applies

    @property
    def disputed(self) -> bool:
        """Whether the corrected measure comes to another outcome."""
        return self.corrected is not None and self.corrected.outcome != self.outcome


class TimedStep(Record):
    """How long a part of the run takes on an idle machine, with nothing in the cache."""

    what: str
    least_seconds: float
    most_seconds: float


class CorpusRuns(Record):
    """Rahimi et al.'s experiments on one corpus: by the run's method, then by `fast`."""

    words: float  # in a source, on average
    audit: Audit
    corrected_audit: Audit
    swap: Swap | None = None
    corrected_swap: Swap | None = None


class RahimiRuns(Record):
    labelled: dict[str, Validation]
    corpora: dict[str, CorpusRuns]
    extractive: tuple[str, ...]  # systems left out of the claims, which are about language models

    @property
    def folders(self) -> set[str]:
        """The names of its parts in `runs`."""
        names = {*self.labelled, *self.corpora}
        for name, own in self.corpora.items():
            twice = own.audit.signature != own.corrected_audit.signature
            parts = {"corrected": twice, "swap": own.swap, "swap-corrected": twice and own.swap}
            names |= {f"{name}-{part}" for part, made in parts.items() if made}
        return names


class BetaTrial(Record):
    """The first seed's adversarial model at one beta, on the validation documents."""

    beta: float
    rouge: float  # on the balanced set, which beta is chosen by
    adversary_accuracy: float | None  # of the last round's new adversary
    order_effect: Estimate | None


class XingRuns(Record):
    evaluation: Evaluation
    models: dict[str, Trained]  # by the name of each one's folder in `models`
    beta: float
    beta_search: tuple[BetaTrial, ...]
    order_effects: dict[str, Estimate]  # of each strategy's first seed, on the first test corpus

    @property
    def folders(self) -> set[str]:
        """The names of its checkpoints in `models`."""
        return {*self.models, *(f"beta-{trial.beta:g}" for trial in self.beta_search)}


class Reproduction(Result):
    """A paper's tables and figures, and whether each of its claims held.

    Attributes:
        paper: `rahimi` or `xing`.
        claims: Each claim with its `outcome` and `evidence` by the run's method, and under
            `corrected` the same by `fast`, where that applies. A dry run has none.
        steps: How long each part was expected to take.
        rahimi: The audits, swaps and validations behind that paper's tables.
        xing: The models and their evaluation.
    """

    shown_by = "sumtrace.verbs.reproduce.page:reproduction_page"

    format: int = 1
    paper: Paper
    version: str
    seed: int
    limit: int | None
    steps: tuple[TimedStep, ...]
    claims: tuple[Claim, ...] = ()
    rahimi: RahimiRuns | None = None
    xing: XingRuns | None = None
    warnings: tuple[str, ...] = ()
