"""One method's scores on labelled rows, with intervals by article."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.correction import corrected, with_doubt
from sumtrace.protocols import Progress
from sumtrace.stats.bootstrap import estimate, ratio_estimate, resampled_means
from sumtrace.stats.decisions import FEWEST_UNITS, holm
from sumtrace.stats.positions import positions, spread
from sumtrace.types.attribution import Attribution, Labelled, Pairs
from sumtrace.types.base import Estimate, Floats, Ints
from sumtrace.verbs.validate.result import BINS, Accuracy
from sumtrace.verbs.validate.row_scores import row_scores

PER_ROW = ("precision", "recall", "f1", "ndcg")


@dataclass(frozen=True)
class Scored:
    attributor: Attributor
    attributions: list[Attribution]
    values: dict[str, Floats]  # each (rows,)


def label_weights(row: Labelled) -> Floats:
    return np.isin(np.arange(len(row.source)), row.sources) / len(row.sources)


def _attribute(
    attributor: Attributor, rows: list[Labelled], progress: Progress | None
) -> Iterator[Attribution]:
    step = 4 * attributor.recipe.documents
    for start in range(0, len(rows), step):
        asked = [Pairs((row.sentence,), row.source) for row in rows[start : start + step]]
        yield from attributor.attribute(asked, gate=False)
        if progress:
            progress(f"Scoring {attributor.method.name}", start + len(asked), len(rows))


def score_rows(attributor: Attributor, rows: list[Labelled], progress: Progress | None) -> Scored:
    attributions = list(_attribute(attributor, rows, progress))
    corrects = attributor.recipe.limits and len(rows) >= FEWEST_UNITS
    each = []
    for row, found in zip(rows, attributions, strict=True):
        labels, place = label_weights(row), positions(len(row.source))
        better = corrected(found.weights, found.scores.pairs) if corrects else found.weights
        errors = {
            "position_error": (better[0] - labels) @ place,
            "raw_position_error": (found.weights[0] - labels) @ place,
        }
        each.append(row_scores(found, labels > 0) | errors)
    values = {key: np.array([scores[key] for scores in each]) for key in each[0]}
    return Scored(attributor, attributions, values)


def accuracy(scored: Scored, rows: list[Labelled], article: Ints, seed: int) -> Accuracy:
    from scipy.stats import wasserstein_distance

    means = {key: float(values.mean()) for key, values in scored.values.items()}
    limits, counts = scored.attributor.recipe.limits, np.bincount(article)
    intervals = {}
    for key, values in scored.values.items():
        sums = resampled_means(np.column_stack([np.bincount(article, values), counts]), seed)
        replicates: Floats = sums[:, 0] / sums[:, 1]
        if key == "position_error" and limits:
            correction = means[key] - means["raw_position_error"]
            replicates = with_doubt(replicates, correction, limits.spread, seed)
        bounds = (0 if key in PER_ROW else -1, 1)
        intervals[key] = estimate(means[key], replicates, len(counts), bounds=bounds)
    picks = [found.weights[0] for found in scored.attributions]
    pooled = (
        np.concatenate([np.flatnonzero(row) / max(len(row) - 1, 1) for row in chosen])
        for chosen in (picks, map(label_weights, rows))
    )
    return Accuracy(
        signature=scored.attributor.signature(seed),
        **means,
        emd=wasserstein_distance(*pooled),
        intervals=intervals,
        histogram=tuple(np.mean([spread(weights, BINS) for weights in picks], axis=0)),
    )


def paired_tests(
    rivals: list[Scored], first: Scored, article: Ints, seed: int
) -> list[dict[str, Estimate]]:
    """Paired by row and resampled by article, with Holm's correction over the rivals."""
    tests: list[dict[str, Estimate]] = [{} for _ in rivals]
    counts = np.bincount(article).astype(float)
    for key in PER_ROW:
        sums = (np.bincount(article, r.values[key] - first.values[key]) for r in rivals)
        family = [ratio_estimate(each.astype(float), counts, seed, test=True) for each in sums]
        for test, found, p in zip(tests, family, holm([e.p or 1 for e in family]), strict=True):
            test[key] = found.model_copy(update={"p": found.p and p})
    return tests
