"""What an evaluation finds."""

from pydantic import Field

from sumtrace.types.base import Estimate, Record, Result, Skipped
from sumtrace.types.generation import Usage

ROUGES = ("rouge1", "rouge2", "rougeLsum", "mean")  # the columns of Xing et al.'s Table 1


class TableCell(Record):
    """One figure, in points out of 100. A system's seeds and draws are averaged first."""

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
    first_tenth: TableCell | None = None  # the percentage of its picks that lie there
    seed_first_tenths: tuple[float, ...] = ()  # the same for each checkpoint
    documents: int | None = None  # that it has a summary of; None if that is all of them


class Subset(Record):
    """A column of Table 2: documents whose three oracle sentences lie early, midway or late."""

    documents: int
    systems: dict[str, TableRow]


class CorpusEvaluation(Record):
    """One test corpus. `systems` starts with `lead` and `oracle`."""

    documents: int
    sentences: int  # in each summary
    systems: dict[str, TableRow]  # Table 1; an adapted model's row is "NAME+prior"
    # early, middle and late; empty if too few documents qualify
    subsets: dict[str, Subset] = Field(default_factory=dict)
    skipped: tuple[Skipped, ...] = ()
    usage: dict[str, Usage] = Field(default_factory=dict)  # of the systems that were run


class Evaluation(Result):
    """Xing et al.'s Tables 1 and 2 and Figure 2, for each of `corpora`.

    A corpus's `systems` are Table 1, where a strategy's seeds share a row. Each row has:

    - `rouge`: stemmed F1 in points, with paired differences under `against`, arrows for p < .01
      under `marks`, and the `paper`'s figure if the corpus's name has "cnn" or "xsum" in it.
    - `histogram`: Figure 2, the share of picks in each tenth of the source.
    - `probe`: how often a new classifier reads a sentence's tenth from the encoder. It needs torch.
    - `documents`: how many it has a summary of, if that is not all.

    Its `subsets` are Table 2: of the documents with three oracle sentences, the 100 with the
    lowest, the median and the highest mean index.
    """

    shown_by = "sumtrace.verbs.train.page:evaluation_page"

    version: str
    splitter: str
    seed: int
    corpora: dict[str, CorpusEvaluation]
