"""A trained summarizer, and Xing et al.'s comparison of several."""

from sumtrace.reporting.charts import Curve, Curves
from sumtrace.reporting.outline import Figure, Page, Section
from sumtrace.reporting.parts import about, counted
from sumtrace.reporting.tables import COUNT, PERCENT, Number, Row, Rows, Table
from sumtrace.types.training import Trained
from sumtrace.verbs.train.result import CorpusEvaluation, Evaluation, TableRow

_POINTS, _GAP = ".2f", "+z.2f"
_ORACLE = "oracle"


def trained_page(trained: Trained) -> Page:
    recipe = trained.recipe
    rows: Rows = tuple(
        {
            "phase": epoch.phase,
            "loss": Number(epoch.loss),
            "validation ROUGE": Number(epoch.rouge, _POINTS),
            "adversary accuracy": Number(epoch.adversary_accuracy, PERCENT),
        }
        for epoch in trained.history
    )
    settings = [("version", trained.version), *recipe, *trained.architecture, *trained.prior]
    return Page(
        kind="Training",
        headline=f"A summarizer trained with the {recipe.strategy} strategy",
        lede=f"The {recipe.preset} preset, on {counted(recipe.documents, 'document')}.",
        sections=[Section("history", "History", [Table("history", "Epochs and rounds", rows)])],
        details=[about(settings, trained.skipped)],
    )


def evaluation_page(result: Evaluation) -> Page:
    corpora = result.corpora.items()
    settings = {"version": result.version, "splitter": result.splitter, "seed": result.seed}
    return Page(
        kind="Evaluation",
        headline="Extractive summarizers, against Lead and the oracle",
        lede=(
            "Lead takes a document's first sentences. The oracle takes those that best match the "
            "reference, so it shows where the content is. ROUGE is the overlap in words with the "
            "reference, in points out of 100."
        ),
        sections=[_corpus(n, name, corpus) for n, (name, corpus) in enumerate(corpora, 1)],
        details=[about(settings.items(), [s for _, corpus in corpora for s in corpus.skipped])],
    )


def _corpus(number: int, name: str, corpus: CorpusEvaluation) -> Section:
    """Parts are named by the corpus's `number`, since its name may be no name for a file."""
    oracle = corpus.systems[_ORACLE].histogram if _ORACLE in corpus.systems else None
    behind = [Curve(oracle, "muted")] if oracle else []
    figure = Figure(
        f"histograms-{number}",
        "Where each summarizer picks its sentences",
        [
            Curves(system, [Curve(row.histogram), *behind], shares=True)
            for system, row in corpus.systems.items()
            if row.histogram and system != _ORACLE
        ],
        "The share of picks in each tenth of the source, as in Figure 2 of Xing et al.",
        {"main": "the summarizer", "muted": "the oracle"},
    )
    means = [row.rouge["mean"] for row in corpus.systems.values()]
    scores = Table(
        f"rouge-{number}",
        "ROUGE",
        tuple(_scores(system, row) for system, row in corpus.systems.items()),
        f"{counted(corpus.documents, 'document')}, {counted(corpus.sentences, 'sentence')} a "
        "summary. The mean is of ROUGE-1 and -2."
        + " Arrows mark p < .01: ↑↓ against basic, and ⇑⇓ against shuffling."
        * any(mean.marks for mean in means)
        + " “Paper” is the mean that Xing et al. print." * any(mean.paper for mean in means),
    )
    subsets = Table(
        f"subsets-{number}",
        "By where the content is",
        tuple(
            {
                "content": part,
                "documents": Number(subset.documents, COUNT),
                "system": system,
                "mean": Number.of(row.rouge["mean"].score, _POINTS),
                "marks": row.rouge["mean"].marks,
            }
            for part, subset in corpus.subsets.items()
            for system, row in subset.systems.items()
        ),
        "Documents whose oracle sentences lie early, midway or late.",
        folded=True,
    )
    probes = Table(
        f"probes-{number}",
        "Position left in the encoder",
        tuple(
            {
                "system": system,
                "probe accuracy": Number.of(row.probe.accuracy, PERCENT),
                "chance": Number(row.probe.chance, PERCENT),
            }
            for system, row in corpus.systems.items()
            if row.probe
        ),
        "How often a new classifier can tell a sentence's tenth of the document from its vector.",
    )
    return Section(f"corpus-{number}", name, [scores, figure, subsets, probes])


def _scores(system: str, row: TableRow) -> Row:
    mean = row.rouge["mean"]
    return {
        "system": system,
        **{key: Number.of(cell.score, _POINTS) for key, cell in row.rouge.items()},
        "marks": mean.marks,
        "paper": Number(mean.paper, _POINTS),
        "minus lead": Number.of(mean.against.get("lead"), _GAP),
        "minus basic": Number.of(mean.against.get("basic"), _GAP),
        "prior": Number(row.lead_prior, ".2f"),
    }
