"""From each system's scores on each document to the paper's tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sumtrace.stats.bootstrap import estimate, resampled_means
from sumtrace.types.base import Estimate, Floats
from sumtrace.verbs.train.examples import Example
from sumtrace.verbs.train.published import published
from sumtrace.verbs.train.result import ROUGES, Probe, Subset, TableCell, TableRow

_BASELINES = ("lead", "basic", "shuffling", "textrank")
_MARKS = {"basic": "↓↑", "shuffling": "⇓⇑"}
_MARKED_BELOW = 0.01
_SUBSET_DOCUMENTS, _FEWEST_IN_A_SUBSET = 100, 5


@dataclass(frozen=True)
class Run:
    """One checkpoint, or one other system, on one corpus."""

    rouge: Floats  # (documents, ROUGES) in points
    histogram: Floats | None = None
    probe: Probe | None = None
    lead: float | None = None


def table_1(corpus: str, runs: Mapping[str, Sequence[Run]], seed: int) -> dict[str, TableRow]:
    rows = {}
    for name, cells in _cells(runs, slice(None), seed).items():
        own, paper = runs[name], published(corpus, name)
        histograms = [run.histogram for run in own if run.histogram is not None]
        leads = [run.lead for run in own if run.lead is not None]
        rows[name] = TableRow(
            rouge={k: cell.model_copy(update={"paper": paper.get(k)}) for k, cell in cells.items()},
            seed_means=tuple(float(run.rouge[:, -1].mean()) for run in own) if leads else (),
            histogram=tuple(np.mean(histograms, axis=0)) if histograms else None,
            probe=_pooled([run.probe for run in own if run.probe]),
            lead_prior=float(np.mean(leads)) if leads else None,
        )
    return rows


def table_2(
    examples: Sequence[Example], runs: Mapping[str, Sequence[Run]], seed: int
) -> dict[str, Subset]:
    """Of the documents with three oracle sentences: the first, median and last by mean index."""
    three = [index for index, example in enumerate(examples) if len(example.oracle.picks) == 3]
    ranked = sorted(three, key=lambda index: sum(examples[index].oracle.picks))
    size = min(_SUBSET_DOCUMENTS, len(ranked) // 3)
    if size < _FEWEST_IN_A_SUBSET:
        return {}
    starts = {"early": 0, "middle": (len(ranked) - size) // 2, "late": len(ranked) - size}
    subsets = {}
    for part, start in starts.items():
        cells = _cells(runs, ranked[start : start + size], seed)
        rows = {name: TableRow(rouge=own) for name, own in cells.items()}
        subsets[part] = Subset(documents=size, systems=rows)
    return subsets


def _cells(
    runs: Mapping[str, Sequence[Run]], documents: slice | list[int], seed: int
) -> dict[str, dict[str, TableCell]]:
    names = list(runs)
    by_system = [np.mean([run.rouge[documents] for run in own], axis=0) for own in runs.values()]
    scores = np.stack(by_system, axis=1)  # (documents, systems, ROUGES)
    means, resampled, units = scores.mean(axis=0), resampled_means(scores, seed), len(scores)

    def cell(system: int, column: int) -> TableCell:
        value, replicates = means[system, column], resampled[:, system, column]
        others = {name: names.index(name) for name in _BASELINES if name in runs}
        against = {
            name: estimate(
                value - means[other, column],
                replicates - resampled[:, other, column],
                units,
                test=True,
            )
            for name, other in others.items()
            if other != system
        }
        marks = "".join(_mark(against.get(name), arrows) for name, arrows in _MARKS.items())
        score = estimate(value, replicates, units, bounds=(0, 100))
        return TableCell(score=score, against=against, marks=marks)

    return {
        name: {kind: cell(system, column) for column, kind in enumerate(ROUGES)}
        for system, name in enumerate(names)
    }


def _mark(difference: Estimate | None, arrows: str) -> str:
    if difference is None or difference.p is None or difference.p >= _MARKED_BELOW:
        return ""
    return arrows[difference.value > 0]


def _pooled(probes: Sequence[Probe]) -> Probe | None:
    """Seeds share their documents, so averaging their intervals' ends errs on the wide side."""
    if not probes:
        return None
    ends = [(p.accuracy.value, p.accuracy.low, p.accuracy.high) for p in probes]
    value, low, high = np.mean(np.array(ends, dtype=float), axis=0)
    return Probe(accuracy=Estimate(value=value, low=low, high=high), chance=probes[0].chance)
