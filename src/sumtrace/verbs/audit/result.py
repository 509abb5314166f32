"""What an audit finds. Positions run from 0, the start of a source, to 1, its end."""

from typing import Literal

from pydantic import Field

from sumtrace.types.base import Estimate, Record, SavedResult, Signature, Skipped
from sumtrace.types.generation import Usage
from sumtrace.types.points import ByThird, CoverageDetails, ErrorDetails, KindDetails
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.decision.result import Advice, Answer, Match
from sumtrace.verbs.quality.result import Quality

Verdict = Literal[
    "earlier", "later", "skips_middle", "favours_middle", "equivalent", "inconclusive"
]
Thirds = tuple[float, float, float]

EVEN = "even coverage"  # the baseline where there are no references
LABELS = "labels"  # as `labelled_by`: a file of labels, and no model
LENGTH, SOURCES = "source length", "number of sources"  # the breakdowns that need no column
NO_VALUE, OTHER = "(no value)", "(other)"  # the groups that are not a column's own values
BINS = 30


def baseline_words(baseline: str) -> str:
    """A baseline as a sentence names it."""
    return "the references" if baseline == REFERENCE else baseline


class Density(Record):
    """Heights over BINS equal bins, with a 95% band. Even coverage is 1 throughout."""

    values: tuple[float, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]


class SeveralSources(Record):
    """Figures for the rows that have several sources. The profile's position is the global one."""

    documents: int
    local_position: Estimate  # inside the source that a sentence is in
    local_density: Density
    entropy: Estimate  # bits, over a row's sources
    jaccard: Estimate | None  # overlap with the sources that the baseline draws on


class Share(Record):
    """How much of the summary goes to one speaker or section, in the documents that have it."""

    kind: Literal["speaker", "section"]
    label: str
    documents: int
    text_share: float  # of the source's words
    share: Estimate
    versus_text: Estimate
    versus_baseline: Estimate | None
    left_out: float  # share of the documents whose summary never draws on it
    left_out_rate: Estimate  # the same, with its interval


class MustCover(Record):
    """How often a summary misses the passages that it has to reach."""

    passages: int
    missed: Estimate
    passages_by_third: tuple[int, int, int]
    missed_by_third: tuple[Estimate | None, Estimate | None, Estimate | None]


class Profile(Record):
    """Where one system's summaries come from. `raw_` figures are before any labels correct them."""

    documents: int
    corrected: bool  # by labels
    position: Estimate
    raw_position: Estimate
    median: float
    thirds: Thirds
    raw_thirds: Thirds
    third_estimates: tuple[Estimate, Estimate, Estimate]
    density: Density
    words: float  # a summary's mean length
    sentences: float
    all_sentences: int | None = None  # counted over its summaries, copies too
    unsupported: int | None  # sentences with no source; None from an uncalibrated method
    unsupported_rate: Estimate | None
    set_aside: int  # preambles, headings and think blocks
    several_sources: SeveralSources | None = None
    shares: tuple[Share, ...] = ()
    must_cover: MustCover | None = None
    summaries: int  # given or asked for, whether or not they were usable
    skipped_rate: Estimate | None = None  # the share of those that add no position
    weak: int | None = None  # sentences whose sources are in doubt; they count in every figure
    unmatched: int | None = None  # numbers, dates and names that their sources do not hold
    unmatched_rate: Estimate | None = None  # the share of sentences that have one
    paraphrase: float | None = None  # 0 for copied text; the method's error grows with it
    labelled: int = 0  # documents whose labels correct the position and the thirds
    labelled_sentences: int = 0
    raw_unsupported_rate: Estimate | None = None
    coverage: Estimate | None = None  # the share of key points that a summary holds
    coverage_thirds: ByThird | None = None  # of the points in each third of the source
    key_points: CoverageDetails | None = None
    error_rate: Estimate | None = None  # summaries with an unfaithful sentence, less false alarms
    errors: ErrorDetails | None = None
    kinds: dict[str, Estimate] = Field(default_factory=dict)  # the share of each that is kept
    kind_details: dict[str, KindDetails] = Field(default_factory=dict)
    dropped: tuple[str, ...] = ()  # the kinds that it is shown to keep less than half of
    absent: int = 0  # documents that other systems summarized and it did not; they count as skipped
    source_share: float | None = None  # its summaries' words, as a share of their sources'
    new_words: float | None = None  # the share of its content words that the sources lack
    # Sums of each figure over fixed groups of documents, by which `check` pairs two runs.
    by_group: dict[str, tuple[float, ...]] = Field(default_factory=dict)


class Pooled(Record):
    """The paper's tests, which pool the picked sentences as if they were independent."""

    ks: float
    ks_p: float
    t: float | None
    t_p: float | None
    kl: float  # KL(system‖baseline) in nats, on ten smoothed bins
    js: float  # the Jensen-Shannon divergence, likewise
    wasserstein: float


class Caveat(Record):
    """Something that undermines a verdict, and so is said before it."""

    kind: Literal["cut", "unfinished", "skipped", "unsupported", "copies", "uncalibrated"]
    text: str


class SystemAudit(Profile):
    """A profile, and how it differs from the baseline's on the documents that both cover."""

    baseline: str  # REFERENCE, EVEN or a system's name
    paired: int  # distinct documents behind the shift
    shift: Estimate
    raw_shift: Estimate
    middle_shift: Estimate
    length_matched_shift: Estimate | None  # by regression; None if lengths do not overlap
    verdict: Verdict
    explanation: str  # the verdict in words, which begin with any truncation
    documents_needed: int | None  # in all, to settle an inconclusive verdict
    pooled: Pooled | None
    usage: Usage | None = None  # of a system that was run here
    caveats: tuple[Caveat, ...] = ()  # what undermines the verdict; `explanation` begins with them
    labels_needed: int | None = None  # more sentences to label, to settle an inconclusive verdict

    @property
    def finding(self) -> str:
        """The explanation without the caveats that it begins with."""
        words = self.explanation
        for caveat in self.caveats:
            words = words.removeprefix(caveat.text).lstrip()
        return words


class Cell(Record):
    """One system in one group of documents. No test here is adjusted."""

    documents: int
    position: Estimate
    shift: Estimate | None  # None for the baseline itself
    several_sources: SeveralSources | None = None  # when grouped by the number of sources


class Group(Record):
    label: str
    documents: int
    systems: dict[str, Cell]  # the reference is under REFERENCE


class SentenceToLabel(Record):
    id: str
    system: str
    sentence: int  # its index in the summary
    chance: float  # of being drawn, relative to the system's other sentences


class LabelPlan(Record):
    """The seeded sample of sentences to label next, in the order in which to label them."""

    sentences: tuple[SentenceToLabel, ...]
    minutes: int
    text: str  # how long it takes, and what it will settle


class Removal(Record):
    """Text of one kind that was taken out before anything was measured."""

    kind: str  # instruction, bibliography, or a kind that a reply has set aside
    system: str | None  # None if it came off the sources
    count: int
    examples: tuple[str, ...]  # the first few that differ; none if the run keeps no text


class Measured(Record):
    """An audit's figures, from which its decision is made."""

    signature: Signature
    corpus: str  # a digest of the sources and references, whatever their order
    documents: int
    baseline: str  # REFERENCE, EVEN or a system's name
    margin: float
    middle_margin: float
    reference: Profile | None
    systems: dict[str, SystemAudit]
    breakdowns: dict[str, tuple[Group, ...]]  # by length, by number of sources, and by column
    skipped: tuple[Skipped, ...] = ()
    removed: tuple[Removal, ...] = ()
    warnings: tuple[str, ...] = ()
    labelled_by: str | None = None  # "labels", or the SPEC of the model that labelled a sample
    ranking: tuple[str, ...] = ()  # by coverage, best first
    matches: tuple[Match, ...] = ()
    read: int = 0  # documents that the entailment model read


class Audit(Measured, SavedResult):
    """What each summarizer drops, whether it favours a position, and which is best.

    `reference` and each of `systems` have a `position`, `thirds`, `median` and `density`. A system
    also has `shift`, `middle_shift`, `verdict`, `caveats`, `explanation`, `unsupported`,
    `unmatched`, and `raw_` figures, which no labels have corrected. It also has:

    - `error_rate`: the share of its summaries with a sentence that is not faithful, less the
      model's own false alarms. `errors` has the counts and examples.
    - `kinds`: the share that it keeps of each kind of fact. `kind_details` has counts, examples and
      a line for the prompt. `dropped` names the kinds that it is shown to keep less than half of.
    - `coverage`, `coverage_thirds`: its share of points covered, in all and by third of the source.
    - `key_points`: counts, the `curve` along the source, tests of position (`trend`, `middle_gap`,
      `weakest_third`), `behind_best` and `tied`.
    - `must_cover`: how often the passages in that column are missed, even where the key points come
      from elsewhere.

    A system with no usable summary is not under `systems`, but in `skipped`, with a warning.

    Attributes:
        signature: The version, method, model and revision, precision, weights, splitter, language,
            selector and seed. They decide whether two figures can be compared.
        documents: How many rows were read.
        ranking: The systems' names in order of coverage, the highest first. It is empty with fewer
            than 20 distinct documents. To choose a system, read `winner`, which weighs errors and
            length too.
        answer: "winner", "same", "trade" or "cannot tell". None with fewer than two systems.
        winner: The system to ship, or None.
        recommendation: The answer and its reason, in two or three sentences.
        advice: For each system, its worst `finding`, two `examples` and one next `step`.
        matches: Each pair of systems, compared.
        read: How many documents the entailment model read. What it found in them corrects the
            figures of the other documents.
        breakdowns: Figures by source length, by number of sources, and by each column asked for.
        failed: Systems that were run and never replied. The command then exits with 3.
        skipped: Each summary that was left out of the figures, with its `id`, `system` and
            `reason`.
        removed: What was taken out of prompts and replies: `kind`, `system`, `count`, `examples`.
        warnings: What went to stderr.
        label_plan: The `sentences` to label next, the `minutes` that takes, and as `text` what it
            will settle.
        label_sample: The ids of the documents that those sentences are in.
        labelled_by: "labels", or the SPEC of the LLM whose labels correct the figures.
    """

    shown_by = "sumtrace.verbs.audit.page:audit_page"

    format: int = 1
    answer: Answer | None = None
    winner: str | None = None
    recommendation: str | None = None
    advice: dict[str, Advice] = Field(default_factory=dict)
    quality: Quality | None = None
    failed: tuple[str, ...] = ()  # systems that were run, and gave no reply at all
    label_plan: LabelPlan | None = None
    label_sample: tuple[str, ...] = ()
    label_files: tuple[str, ...] = ()  # those that were read, as typed
