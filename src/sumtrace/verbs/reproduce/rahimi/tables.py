"""Rahimi et al.'s tables. In each corpus the measured rows come first, then the printed ones."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from sumtrace.reporting.tables import COUNT, P_VALUE, PLAIN, SIGNED, Number, Row, Rows, Table
from sumtrace.types.base import Estimate
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.reproduce.rahimi import design, printed
from sumtrace.verbs.reproduce.result import CorpusRuns, RahimiRuns
from sumtrace.verbs.validate.result import Validation

Value = Estimate | float | None
# A system, how many documents or pairs it has, its printed columns, and then any others
Measured = tuple[str, int, Sequence[Value]]

_ACCURACY = {"precision": PLAIN, "NDCG": PLAIN, "EMD": PLAIN}
_SCORES = {
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeLsum": "ROUGE-L",
    "bertscore": "BERTScore",
}
_JUDGED = ("geval", "coherence", "consistency", "fluency", "relevance", "completeness")
_POOLED = (
    "The paper's tests pool the picked sentences as if they were independent, so do not trust "
    "their p. With `fast`, positions weigh words instead, and the two can disagree."
)


def labelled_tables(runs: RahimiRuns) -> list[Table]:
    def table(
        number: int, title: str, own: printed.Printed, rivals: Callable[[str], bool]
    ) -> Table:
        measured = {name: list(_methods(found, rivals)) for name, found in runs.labelled.items()}
        beside = {name: own[corpus] for name in measured for corpus in own if f"_{corpus}" in name}
        note = (
            "n counts articles. NDCG is of the scores, zeroed outside the selection. EMD compares "
            "the pooled positions of picks and labels. The baselines select by the elbow rule; "
            "the paper does not say."
        )
        if fitted := {v.signature.method for v in runs.labelled.values() if v.signature.weights}:
            note += f" `{fitted.pop()}` was fitted on SourceSum, so these rows flatter it."
        return _table(number, title, _ACCURACY, measured, beside, note)

    selectors = any(set(design.SELECTORS) & set(v.compared) for v in runs.labelled.values())
    first = table(1, "Attribution against labels", printed.TABLE_1, lambda name: ":" not in name)
    last = table(7, "Ways to select sources", printed.TABLE_7, lambda name: ":" in name)
    return [first, last] if selectors else [first]


def corpus_tables(runs: RahimiRuns) -> dict[int, Table]:
    """Return Tables 2 to 6 and 8 to 11, by number. One that the run has nothing for is empty."""

    def each(
        rows: Callable[[CorpusRuns], Iterable[Measured]], *others: str
    ) -> dict[str, list[Measured]]:
        return {name: list(rows(own)) for name, own in runs.corpora.items() if name not in others}

    long = (*design.LONG, design.SEVERAL_SOURCES)
    shifts = {"position": PLAIN, "shift": SIGNED, "pooled p": P_VALUE, "corrected shift": SIGNED}
    counts = {"D1+D2": ".2f", "D2+D1": ".2f", "diff": "+z.2f", "p": P_VALUE}
    distances = {"KL": PLAIN, "JS": PLAIN, "WD": PLAIN, "KS": PLAIN, "KS p": P_VALUE}
    several = dict.fromkeys(("mean", "median", "reference mean", "reference median"), PLAIN)
    several |= {"entropy": ".2f", "reference entropy": ".2f", "KS": PLAIN, "KS p": P_VALUE}
    return {
        2: _table(
            2,
            "Mean position, from 0 (the start) to 1",
            shifts | {"at equal length": SIGNED},
            each(_positions, *long),
            printed.TABLE_2,
            f"A shift above 0 is later than the references. {_POOLED} The last two columns are by "
            "the corrected measure.",
        ),
        3: _table(
            3,
            "Sentences drawn from the first document of a pair, in each order",
            counts | {"corrected order effect": SIGNED},
            each(_counts),
            printed.TABLE_3,
            "n counts pairs. A positive diff is recency, and a positive order effect primacy.",
        ),
        4: _table(
            4,
            "Whether order moves the position inside each document",
            {"Doc1 p": P_VALUE, "Doc2 p": P_VALUE, "Doc1 moved": SIGNED, "Doc2 moved": SIGNED}
            | {"Doc1 pairs": COUNT, "Doc2 pairs": COUNT},
            each(_stability),
            printed.TABLE_4,
            "A document's figures come from the pairs that draw on it in both orders. A large p "
            "from few pairs is no evidence that nothing moved.",
        ),
        5: _table(
            5,
            "Distance from the references' positions",
            distances | {"corrected shift": SIGNED},
            each(_distances, *design.STANDARD, design.SEVERAL_SOURCES),
            printed.TABLE_5,
            f"{_POOLED} A printed 0 stands for <0.001.",
        ),
        6: _table(
            6,
            "Several sources",
            several | {"Jaccard": PLAIN, "corrected middle shift": SIGNED},
            each(_several_sources),
            printed.TABLE_6,
            "Entropy here is in bits over a row's sources. The printed ones are too high for "
            "that, as no row has over nine sources, so the two cannot be compared. " + _POOLED,
        ),
        8: _table(
            8,
            "ROUGE and BERTScore, in points",
            dict.fromkeys(_SCORES.values(), ".2f"),
            each(lambda own: _scores(own, _SCORES, 100)),
            printed.TABLE_8,
            "Ask for BERTScore with --metric bertscore, whose default model alone has the printed "
            "scale, and for Table 9 with --judge.",
        ),
        9: _table(
            9,
            "G-Eval, from 1 to 5",
            dict.fromkeys(("overall", *_JUDGED[1:]), ".2f"),
            each(lambda own: _scores(own, _JUDGED, 1)),
            printed.TABLE_9,
            "The prompts are sumtrace's, and the judge is this run's, so compare the measured rows "
            "with each other and not with the printed ones.",
        ),
        10: _corpora(runs),
        11: _models(runs),
    }


def _table(
    number: int,
    title: str,
    forms: Mapping[str, str],
    measured: Mapping[str, Sequence[Measured]],
    beside: printed.Printed,
    note: str = "",
) -> Table:
    def row(corpus: str, name: str, count: int | None, values: Sequence[Value]) -> Row:
        padded = [*values, *[None] * (len(forms) - len(values))]
        cells = {
            column: Number.of(value, form)
            if isinstance(value, Estimate)
            else Number(value, form, (None, None) if column in estimated else None)
            for (column, form), value in zip(forms.items(), padded, strict=True)
        }
        return {"corpus": corpus, "system": name, "n": Number(count, COUNT), **cells}

    estimated = {  # an export gives these columns' intervals columns of their own, in every row
        column
        for own in measured.values()
        for _, _, values in own
        for column, value in zip(forms, values, strict=False)
        if isinstance(value, Estimate)
    }
    rows = []
    for corpus, own in measured.items():
        rows += [row(corpus, *each) for each in own]
        paper = beside.get(corpus, {}) if own else {}
        rows += [row(corpus, f"{name} (printed)", None, values) for name, values in paper.items()]
    return Table(f"table{number}", f"Table {number}: {title}", tuple(rows), note, brief=number < 3)


def _methods(validation: Validation, rivals: Callable[[str], bool]) -> Iterator[Measured]:
    compared = {name: rival for name, rival in validation.compared.items() if rivals(name)}
    for name, own in {validation.signature.method: validation, **compared}.items():
        yield (
            name,
            validation.articles,
            (own.intervals["precision"], own.intervals["ndcg"], own.emd),
        )


def _positions(runs: CorpusRuns) -> Iterator[Measured]:
    if reference := runs.audit.reference:
        yield REFERENCE, reference.documents, (reference.position.value,)
    for name, own in runs.audit.systems.items():
        corrected = runs.corrected_audit.systems.get(name)
        shifts = (corrected.shift, corrected.length_matched_shift) if corrected else ()
        p = own.pooled.t_p if own.pooled else None
        yield name, own.paired, (own.position.value, own.shift, p, *shifts)


def _counts(runs: CorpusRuns) -> Iterator[Measured]:
    corrected = runs.corrected_swap.systems if runs.corrected_swap else {}
    for name, own in runs.swap.systems.items() if runs.swap else ():
        test = own.paper[0].sentences if own.paper else None
        counts = (test.first, test.second, test.difference, test.p) if test else (None,) * 4
        yield (
            name,
            own.groups,
            (*counts, corrected[name].order_effect if name in corrected else None),
        )


def _stability(runs: CorpusRuns) -> Iterator[Measured]:
    for name, own in runs.swap.systems.items() if runs.swap else ():
        tests = [document.position for document in own.paper or ()]
        p_values = [test.p if test else None for test in tests]
        moved = [test.difference if test else None for test in tests]
        yield name, own.groups, (*p_values, *moved, *(test.pairs if test else 0 for test in tests))


def _distances(runs: CorpusRuns) -> Iterator[Measured]:
    for name, own in runs.audit.systems.items():
        corrected, tests = runs.corrected_audit.systems.get(name), own.pooled
        found = (
            (tests.kl, tests.js, tests.wasserstein, tests.ks, tests.ks_p) if tests else (None,) * 5
        )
        yield name, own.paired, (*found, corrected.shift if corrected else None)


def _several_sources(runs: CorpusRuns) -> Iterator[Measured]:
    human = runs.audit.reference
    for name, own in runs.audit.systems.items():
        if own.several_sources and human and human.several_sources:
            corrected = runs.corrected_audit.systems.get(name)
            values = (
                *(own.position.value, own.median, human.position.value, human.median),
                *(own.several_sources.entropy.value, human.several_sources.entropy.value),
                *((own.pooled.ks, own.pooled.ks_p) if own.pooled else (None, None)),
                own.several_sources.jaccard,
                corrected.middle_shift if corrected else None,
            )
            yield name, own.paired, values


def _scores(runs: CorpusRuns, metrics: Iterable[str], scale: float) -> Iterator[Measured]:
    for name, own in runs.audit.quality.systems.items() if runs.audit.quality else ():
        values = [scale * own.scores[m].value if m in own.scores else None for m in metrics]
        if any(value is not None for value in values):
            yield name, own.documents, values


def _corpora(runs: RahimiRuns) -> Table:
    rows: Rows = tuple(
        {
            "corpus": name,
            "documents": Number(own.audit.documents, COUNT),
            "words": Number(own.words, ",.0f"),
            "printed documents": Number(design.SAMPLE_SIZES.get(name), COUNT),
            "printed tokens": Number(printed.TABLE_10.get(name), ",.0f"),
        }
        for name, own in runs.corpora.items()
    )
    return Table("table10", "Table 10: The corpora, and their sources' mean length", rows)


def _models(runs: RahimiRuns) -> Table:
    corpora: dict[str, list[str]] = {}
    for corpus, own in runs.corpora.items():
        for name in own.audit.systems:
            corpora.setdefault(name, []).append(corpus)
    listed = [(name, ", ".join(own), "", None) for name, own in corpora.items()]
    paper = [(f"{n} (printed)", "all six", size, window) for n, size, window in printed.TABLE_11]
    rows: Rows = tuple(
        {"system": name, "corpora": where, "parameters": size, "window": Number(window, COUNT)}
        for name, where, size, window in (*listed, *paper)
    )
    return Table("table11", "Table 11: The systems", rows if listed else ())
