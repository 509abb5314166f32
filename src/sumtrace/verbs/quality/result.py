"""How good summaries are."""

from pydantic import ConfigDict

from sumtrace.types.base import Estimate, Record, Result, Skipped
from sumtrace.types.generation import Usage


class SystemQuality(Record):
    """One system's mean scores, each under its own name, as in `.rouge1` or `.scores["rouge1"]`.

    rouge1, rouge2, rougeL, rougeLsum and bertscore are F1, from 0 to 1. geval (the mean of the
    rest), coherence, consistency, fluency, relevance and completeness run from 1 to 5.
    """

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Estimate]

    documents: int
    words: float  # the summaries' mean length
    scored: dict[str, int]  # documents behind each score
    deviations: dict[str, float | None]  # standard deviation of each score over documents

    @property
    def scores(self) -> dict[str, Estimate]:
        return dict(self.__pydantic_extra__)


class Difference(Record):
    """`system` minus `baseline`, on the documents that both cover."""

    score: str
    system: str
    baseline: str
    documents: int
    difference: Estimate  # p is Holm-adjusted over the comparisons of this score


class Quality(Result):
    """Scores for each system, and paired tests between systems."""

    shown_by = "sumtrace.verbs.quality.page:quality_page"

    format: int = 1
    signature: dict[str, str]  # how each metric was computed, with the version, splitter and seed
    documents: int
    scores: tuple[str, ...]  # their names, in the order to show them
    systems: dict[str, SystemQuality]
    comparisons: tuple[Difference, ...]
    usage: dict[str, Usage] = {}  # noqa: RUF012 - of the systems that were run
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
