"""From each system's scores on each document to the paper's tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from sumtrace.stats.bootstrap import estimate, resampled_means
from sumtrace.types.base import Estimate, Floats, Ints
from sumtrace.verbs.train.examples import Example
from sumtrace.verbs.train.printed import printed_scores
from sumtrace.verbs.train.result import ROUGES, Probe, Subset, TableCell, TableRow

_BASELINES = ("lead", "basic", "shuffling", "textrank")
_MARKS = {"basic": "↓↑", "shuffling": "⇓⇑"}
_MARKED_BELOW = 0.01
_SUBSET_DOCUMENTS, _FEWEST_IN_A_SUBSET = 100, 5


@dataclass(frozen=True)
class SystemScores:
    """One checkpoint, or one other system, on one corpus."""

    rouge: Floats  # (documents, ROUGES) in points; NaN where it has no summary
    shares: Floats | None = None  # (documents, tenths) of an extract's picks; 0 if it has none
    probe: Probe | None = None
    lead: float | None = None

    @property
    def columns(self) -> Floats:
        """Each document's ROUGEs, and then the percentage of its picks in the first tenth."""
        first = np.full(len(self.rouge), np.nan) if self.shares is None else self.shares[:, 0]
        return np.column_stack([self.rouge, 100 * first])


Scored = Mapping[str, Sequence[SystemScores]]  # by row, which has an entry for each seed


def table_1(corpus: str | None, scored: Scored, seed: int) -> dict[str, TableRow]:
    """Return each system's ROUGE on the documents that it has a summary of.

    `corpus` is which of the paper's test sets this is, whose figures then stand beside.
    """
    everything = np.arange(len(next(iter(scored.values()))[0].rouge))
    rows = {}
    for name, row in _rows(scored, everything, seed, partial(printed_scores, corpus)).items():
        own = scored[name]
        shares = [each.shares.sum(axis=0) for each in own if each.shares is not None]
        leads = [each.lead for each in own if each.lead is not None]
        total = np.sum(shares, axis=0)
        of_the_whole_corpus = {
            "histogram": tuple((total / total.sum()).tolist()) if total.any() else None,
            "probe": _pooled([each.probe for each in own if each.probe]),
            "lead_prior": float(np.mean(leads)) if leads else None,
        }
        rows[name] = row.model_copy(update=of_the_whole_corpus)
    return rows


def table_2(
    corpus: str | None, examples: Sequence[Example], scored: Scored, seed: int
) -> dict[str, Subset]:
    """Score the first, median and last documents by the mean index of three oracle sentences."""
    three = [index for index, example in enumerate(examples) if len(example.oracle.picks) == 3]
    ranked = np.array(sorted(three, key=lambda index: sum(examples[index].oracle.picks)))
    size = min(_SUBSET_DOCUMENTS, len(ranked) // 3)
    if size < _FEWEST_IN_A_SUBSET:
        return {}
    starts = {"early": 0, "middle": (len(ranked) - size) // 2, "late": len(ranked) - size}
    subsets = {}
    for part, start in starts.items():
        printed = partial(printed_scores, corpus, subset=part)
        rows = _rows(scored, ranked[start : start + size], seed, printed)
        subsets[part] = Subset(documents=size, systems=rows)
    return subsets


def _rows(
    scored: Scored, documents: Ints, seed: int, printed: Callable[[str], dict[str, float]]
) -> dict[str, TableRow]:
    """Score each system, and compare it with each baseline that covers all of its documents."""
    scores = {
        name: np.mean([each.columns[documents] for each in own], axis=0)
        for name, own in scored.items()
    }
    rows = {}
    for name, own in scores.items():
        covered = np.isfinite(own[:, 0])
        others = {
            other: scores[other][covered]
            for other in _BASELINES
            if other in scores and other != name and np.isfinite(scores[other][covered, 0]).all()
        }
        if covered.any():
            *rouge, first_tenth = _cells(own[covered], others, printed(name), seed)
            seeds = [each.columns[documents] for each in scored[name] if each.lead is not None]
            rows[name] = TableRow(
                rouge=dict(zip(ROUGES, rouge, strict=True)),
                first_tenth=first_tenth if np.isfinite(own[covered, -1]).all() else None,
                seed_means=tuple(float(each[:, -2].mean()) for each in seeds),
                seed_first_tenths=tuple(
                    float(each[:, -1].mean()) for each in seeds if np.isfinite(each[:, -1]).all()
                ),
                documents=None if covered.all() else int(covered.sum()),
            )
    return rows


def _cells(
    own: Floats, others: Mapping[str, Floats], printed: Mapping[str, float], seed: int
) -> list[TableCell]:
    columns = np.stack([own, *(own - other for other in others.values())], axis=1)
    means, resampled, units = columns.mean(axis=0), resampled_means(columns, seed), len(own)
    cells = []
    for column, kind in enumerate((*ROUGES, "first tenth")):
        against = {
            name: estimate(means[row, column], resampled[:, row, column], units, test=True)
            for row, name in enumerate(others, 1)
            if np.isfinite(means[row, column])
        }
        marks = "".join(_mark(against.get(name), arrows) for name, arrows in _MARKS.items())
        score = estimate(means[0, column], resampled[:, 0, column], units, bounds=(0, 100))
        cells.append(TableCell(score=score, against=against, marks=marks, paper=printed.get(kind)))
    return cells


def _mark(difference: Estimate | None, arrows: str) -> str:
    if difference is None or difference.p is None or difference.p >= _MARKED_BELOW:
        return ""
    return arrows[difference.value > 0]


def _pooled(probes: Sequence[Probe]) -> Probe | None:
    """Average the seeds' probes. They share documents, so the interval errs on the wide side."""
    if not probes:
        return None
    ends = [(p.accuracy.value, p.accuracy.low, p.accuracy.high) for p in probes]
    value, low, high = np.mean(np.array(ends, dtype=float), axis=0)
    return Probe(accuracy=Estimate(value=value, low=low, high=high), chance=probes[0].chance)
