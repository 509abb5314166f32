"""A trained summarizer, and Xing et al.'s comparison of several."""

from sumtrace.reporting.charts import Curve, Curves
from sumtrace.reporting.outline import Chart, Notice, Page, Section
from sumtrace.reporting.parts import about, counted
from sumtrace.reporting.tables import COUNT, PERCENT, Number, Row, Rows, Table
from sumtrace.types.training import Trained
from sumtrace.verbs.train.result import CorpusEvaluation, Evaluation, TableRow

_POINTS, _GAP = ".2f", "+z.2f"
_ORACLE = "oracle"


def trained_page(trained: Trained) -> Page:
    recipe, prior = trained.recipe, trained.prior
    rows: Rows = tuple(
        {
            "phase": epoch.phase,
            "loss": Number(epoch.loss),
            "validation ROUGE": Number(epoch.rouge, _POINTS),
            "adversary accuracy": Number(epoch.adversary_accuracy, PERCENT),
            "gate": Number(epoch.gate),
        }
        for epoch in trained.history
    )
    searched = trained.beta_search.items() if len(trained.beta_search) > 1 else ()
    betas: Rows = tuple(
        {"beta": beta, "balanced validation ROUGE": Number(rouge, _POINTS)}
        for beta, rouge in searched
    )
    tables = [
        Table("history", "Epochs and rounds", rows),
        Table("betas", "The search for beta", betas, brief=True),
    ]
    settings = [("version", trained.version), *recipe, *trained.architecture, *prior]
    beta = "" if recipe.beta is None else f", beta {recipe.beta:g}"
    fitted = f", fitted to {counted(prior.references, 'reference')}" if prior.references else ""
    return Page(
        kind="Training",
        headline=f"A summarizer trained with the {recipe.strategy} strategy",
        lede=(
            f"The {recipe.preset} preset{beta}, on {counted(recipe.documents, 'document')}. "
            f"Vectors: {trained.architecture.vectors}. Lead prior: {prior.lead:g}{fitted}."
        ),
        sections=[Section("history", "History", tables)],
        details=[about(settings, trained.skipped)],
    )


def evaluation_page(result: Evaluation) -> Page:
    corpora = result.corpora.items()
    settings = {"version": result.version, "splitter": result.splitter, "seed": result.seed}
    usage = {f"{system} on {n}": used for n, c in corpora for system, used in c.usage.items()}
    return Page(
        kind="Evaluation",
        headline="Extractive summarizers, against Lead and the oracle",
        lede=(
            "Lead takes a document's first sentences. The oracle takes those that best match the "
            "reference, so it shows where the content is. ROUGE is the overlap in words with the "
            "reference, in points out of 100."
        ),
        sections=[_corpus(n, name, corpus) for n, (name, corpus) in enumerate(corpora, 1)],
        details=[about(settings.items(), [s for _, c in corpora for s in c.skipped], usage)],
        caveats=[Notice(note, name) for name, used in usage.items() for note in used.notes],
    )


def _corpus(number: int, name: str, corpus: CorpusEvaluation) -> Section:
    """Return a corpus's section. Parts go by its `number`, as its name may not suit a file."""
    oracle = corpus.systems[_ORACLE].histogram if _ORACLE in corpus.systems else None
    behind = [Curve(oracle, "muted")] if oracle else []
    figure = Chart(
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
        f"ROUGE on {counted(corpus.documents, 'document')} of {name} (Table 1 of Xing et al.)",
        tuple(_scores(system, row) for system, row in corpus.systems.items()),
        f"Extracts have {counted(corpus.sentences, 'sentence')}. The mean is of the three ROUGEs."
        + " A row that gives its documents has summaries of only those, so compare it by its "
        "differences, which are paired."
        * any(row.documents for row in corpus.systems.values())
        + " Arrows mark p < .01: ↑↓ against basic, and ⇑⇓ against shuffling."
        * any(map(_marks, corpus.systems.values()))
        + " “Paper” is the mean that Xing et al. print for the whole test split."
        * any(mean.paper for mean in means),
        brief=True,
    )
    subsets = Table(
        f"subsets-{number}",
        f"By where the content is in {name} (Table 2 of Xing et al.)",
        tuple(
            {
                "content": part,
                "documents": Number(subset.documents, COUNT),
                "system": system,
                "mean": Number.of(row.rouge["mean"].score, _POINTS),
                "marks": _marks(row),
                "paper": Number(row.rouge["mean"].paper, _POINTS),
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
        brief=True,
    )
    return Section(f"corpus-{number}", name, [scores, figure, subsets, probes], True)


def _scores(system: str, row: TableRow) -> Row:
    mean = row.rouge["mean"]
    return {
        "system": system,
        "documents": Number(row.documents, COUNT),
        **{key: Number.of(cell.score, _POINTS) for key, cell in row.rouge.items()},
        "marks": _marks(row),
        "paper": Number(mean.paper, _POINTS),
        "minus lead": Number.of(mean.against.get("lead"), _GAP),
        "minus basic": Number.of(mean.against.get("basic"), _GAP),
        "prior": Number(row.lead_prior, ".2f"),
        "each seed": " ".join(f"{m:.2f}" for m in row.seed_means if len(row.seed_means) > 1),
    }


def _marks(row: TableRow) -> str:
    """Return the arrows of each ROUGE that has any, as in "R1↓⇓ RL↓"."""
    cells = zip(("R1", "R2", "RL", "mean"), row.rouge.values(), strict=True)
    return " ".join(name + cell.marks for name, cell in cells if cell.marks)
