"""One method's scores on labelled summaries, with intervals by article."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from sumtrace.attribution.spans import link
from sumtrace.attribution.weighing import labelled_weights, source_weights
from sumtrace.errors import ModelError
from sumtrace.stats.bootstrap import ratio_estimate
from sumtrace.stats.decisions import holm
from sumtrace.stats.positions import positions, spread
from sumtrace.types.attribution import Attribution, Labelled, Pairs, Scores
from sumtrace.types.base import Bools, Estimate, Floats, Signature
from sumtrace.verbs.validate.documents import LabelledSummary
from sumtrace.verbs.validate.result import BINS, Accuracy

PER_ROW = ("precision", "recall", "f1", "ndcg")


def row_scores(attribution: Attribution, truth: Bools) -> dict[str, float]:
    """Score an attribution of one summary sentence, which has at least one labelled source."""
    picked = attribution.weights[0] > 0
    hits = int((picked & truth).sum())
    # Tied sentences share the mean of their gains, so the order of the source plays no part.
    _, tie = np.unique(-np.where(picked, attribution.scores.pairs[0], 0), return_inverse=True)
    sizes = np.bincount(tie)
    gains = np.repeat(np.bincount(tie, truth) / sizes, sizes)
    discounts = 1 / np.log2(np.arange(len(truth)) + 2)
    return {
        "precision": hits / max(picked.sum(), 1),
        "recall": hits / truth.sum(),
        "f1": 2 * hits / (picked.sum() + truth.sum()),
        "ndcg": gains @ discounts / discounts[: truth.sum()].sum(),
    }


@dataclass(frozen=True)
class Scored:
    """One method's attribution of each of `summaries`."""

    signature: Signature
    summaries: Sequence[LabelledSummary]
    attributions: Sequence[Attribution]

    @property
    def rows(self) -> list[Labelled]:
        return [row for summary in self.summaries for row in summary.rows]

    def only(self, kept: Sequence[Sequence[bool]]) -> "Scored":
        """Keep the rows of each summary that `kept` marks."""
        summaries, attributions = [], []
        for summary, found, own in zip(self.summaries, self.attributions, kept, strict=True):
            if at := np.flatnonzero(own).tolist():
                support = None if found.scores.support is None else found.scores.support[at]
                scores, told = (
                    Scores(found.scores.pairs[at], support),
                    compress(found.supported, own),
                )
                summaries.append(replace(summary, rows=list(compress(summary.rows, own))))
                attributions.append(
                    Attribution(scores, found.weights[at], tuple(told), warnings=found.warnings)
                )
        return Scored(self.signature, summaries, attributions)

    def row_values(self) -> dict[str, Floats]:
        """Return each of PER_ROW, for each row."""
        singles = (
            found.rows(slice(number, number + 1))
            for found in self.attributions
            for number in range(len(found.weights))
        )
        truths = (label_weights(row) > 0 for row in self.rows)
        each = list(map(row_scores, singles, truths))
        return {key: np.array([scores[key] for scores in each]) for key in PER_ROW}


def label_weights(row: Labelled) -> Floats:
    return np.isin(np.arange(len(row.source)), row.sources) / len(row.sources)


def histogram(weights: Sequence[Floats]) -> tuple[float, ...]:
    return tuple(np.mean([spread(row, BINS) for row in weights], axis=0))


def accuracy(scored: Scored) -> Accuracy:
    from scipy.stats import wasserstein_distance

    seed, rows = scored.signature.seed, scored.rows
    picks = [row for found in scored.attributions for row in found.weights if row.any()]
    if not picks:
        raise ModelError(f"{scored.signature.method} named no source for any labelled sentence.")
    intervals = {
        key: _by_article(values, [row.article for row in rows], seed, bounds=(0, 1))
        for key, values in scored.row_values().items()
    }
    placed = _position_errors(scored, gate=True) or _position_errors(scored, gate=False)
    articles, errors = zip(*placed, strict=True)
    error = _by_article(np.array(errors), articles, seed, bounds=(-1, 1))
    intervals["position_error"] = error
    pooled = (
        np.concatenate([np.flatnonzero(row) / max(len(row) - 1, 1) for row in chosen])
        for chosen in (picks, map(label_weights, rows))
    )
    return Accuracy(
        signature=scored.signature,
        **{key: found.value for key, found in intervals.items()},
        emd=wasserstein_distance(*pooled),
        intervals=intervals,
        histogram=histogram(picks),
    )


def paired_tests(rivals: list[Scored], first: Scored) -> list[dict[str, Estimate]]:
    """Test each rival against `first`, paired by row, with Holm's correction over the rivals."""
    tests: list[dict[str, Estimate]] = [{} for _ in rivals]
    articles, seed = [row.article for row in first.rows], first.signature.seed
    own, *others = (scored.row_values() for scored in (first, *rivals))
    for key in PER_ROW:
        family = [_by_article(other[key] - own[key], articles, seed, test=True) for other in others]
        for test, found, p in zip(tests, family, holm([e.p or 1 for e in family]), strict=True):
            test[key] = found.model_copy(update={"p": found.p and p})
    return tests


def _position_errors(scored: Scored, gate: bool) -> list[tuple[str, float]]:
    """Return the article, and the audit's position minus the labels'.

    With `gate`, an unsupported sentence has no position, as in an audit.
    """
    errors, language = [], scored.signature.language
    for labelled, found in zip(scored.summaries, scored.attributions, strict=True):
        if gate:
            kept = np.array([told is not False for told in found.supported])
            found = replace(found, weights=found.weights * kept[:, None])
        summary, size = labelled.summary, len(labelled.source.sentences)
        handed = link(summary, labelled.source, found, language).words
        weights = source_weights(Pairs(summary.texts, labelled.source.texts), found, handed)
        sources = [row.sources for row in labelled.rows]
        if found.scores.support is None:  # such a method weighs sentences, so its labels do too
            truth: Floats | None = np.mean([label_weights(row) for row in labelled.rows], axis=0)
        else:
            truth = labelled_weights(summary.texts, sources, size, language)
        if weights and truth is not None:
            errors.append(
                (labelled.rows[0].article, float((weights.shares - truth) @ positions(size)))
            )
    return errors


def _by_article(
    values: Floats,
    articles: Sequence[str],
    seed: int,
    *,
    test: bool = False,
    bounds: tuple[float, float] = (-np.inf, np.inf),
) -> Estimate:
    unit = np.unique(articles, return_inverse=True)[1]
    totals, counts = np.bincount(unit, values).astype(float), np.bincount(unit).astype(float)
    return ratio_estimate(totals, counts, seed, test=test, bounds=bounds)
