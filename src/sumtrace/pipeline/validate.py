"""How well an attribution method finds labelled sources."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sumtrace.attribution.accuracy import row_scores
from sumtrace.attribution.attributor import Attributor
from sumtrace.bias.correction import corrected, with_doubt
from sumtrace.bias.positions import positions, spread
from sumtrace.errors import InputError
from sumtrace.files.corpus import Corpus
from sumtrace.files.labels import read_labels, write_sheet
from sumtrace.files.records import Table
from sumtrace.pipeline.rows import make_rows, open_corpus
from sumtrace.protocols import Progress
from sumtrace.reporting.saving import Out, saving
from sumtrace.stats.bootstrap import estimate, ratio_estimate, resampled_means
from sumtrace.stats.decisions import FEWEST_UNITS, holm
from sumtrace.types.attribution import Attribution, Pairs
from sumtrace.types.base import Estimate, Floats, Ints, Skipped
from sumtrace.types.reading import UTF8, Reading
from sumtrace.types.settings import Method
from sumtrace.types.validation import BINS, Accuracy, Labelled, Rival, Validation

_PER_ROW = ("precision", "recall", "f1", "ndcg")
log = logging.getLogger(__name__)


def validate(
    labelled: Table,
    *,
    method: Method | str = "fast",
    compare: Sequence[Method | str] = (),
    encoding: str = UTF8,
    limit: int | None = None,
    seed: int = 0,
    out: Out = None,
    overwrite: bool = False,
    cache: bool = True,
    progress: Progress | None = None,
) -> Validation:
    """Score `method` against labelled sources, and test each of `compare` against it.

    A name in `compare` may be METHOD:SELECTOR, and `limit` counts articles.
    The support threshold is ignored.
    """
    every = read_labels(labelled, encoding)
    articles = set(list(dict.fromkeys(row.article for row in every))[:limit])
    every = [row for row in every if row.article in articles]
    rows = [row for row in every if row.sources]
    if not rows:
        raise InputError("No summary sentence has a labelled source. Mark each source with an x.")
    skipped = [
        Skipped(id=row.id, system=None, reason="no source is labelled")
        for row in every
        if not row.sources
    ]
    with saving(out, overwrite) as saver:
        first = Attributor(method, cache)
        others = [compare] if isinstance(compare, str | Method) else compare
        rivals = dict(_rival(other, first.method, cache) for other in others)
        article = np.unique([row.article for row in rows], return_inverse=True)[1]
        scored, *rest = (_score(each, rows, progress) for each in (first, *rivals.values()))
        gaps = [{key: s.values[key] - scored.values[key] for key in _PER_ROW} for s in rest]
        compared = {
            name: Rival(**dict(_accuracy(each, rows, article, seed)), differences=differences)
            for name, each, differences in zip(
                rivals, rest, _tests(gaps, article, seed), strict=True
            )
        }
        warnings = dict.fromkeys(w for each in (first, *rivals.values()) for w in each.warnings)
        if len(rows) < FEWEST_UNITS and first.recipe.limits:
            note = f"Under {FEWEST_UNITS} rows are too few to correct, so position_error is raw."
            log.warning(note)
            warnings[note] = None
        result = Validation(
            **dict(_accuracy(scored, rows, article, seed)),
            rows=len(rows),
            articles=article.max() + 1,
            label_histogram=tuple(np.mean([spread(_labels(row), BINS) for row in rows], axis=0)),
            compared=compared,
            skipped=tuple(skipped),
            warnings=tuple(warnings),
        )
        saver.finish(result)
    return result


def label_sheet(
    corpus: Corpus,
    path: Path,
    *,
    reading: Reading = Reading(),
    language: str = "en",
    limit: int | None = None,
) -> tuple[int, list[Skipped]]:
    """Write a CSV file for a person to mark sources in. Returns its number of summary sentences.

    It shows no method's picks, which would sway the labels.
    """
    batch = make_rows(list(open_corpus(corpus, reading, limit)[0]), {}, language)
    unlabelled = [
        Labelled(f"{row.document.id}/{name}/{number}", row.document.id, row.source.texts, text, ())
        for row in batch.rows
        for name, summary in row.summaries.items()
        for number, text in enumerate(summary.texts)
    ]
    if not unlabelled:
        raise InputError("The corpus has no summary or reference to label.")
    write_sheet(path, unlabelled)
    return len(unlabelled), batch.skipped


@dataclass(frozen=True)
class _Scored:
    attributor: Attributor
    attributions: list[Attribution]
    values: dict[str, Floats]  # each (rows,)


def _rival(given: Method | str, first: Method, cache: bool) -> tuple[str, Attributor]:
    if isinstance(given, str):
        name, _, selector = given.partition(":")
        model = first.model if name == first.name else None
        given = replace(first, name=name, selector=selector or None, model=model)
    label = ":".join(filter(None, [given.name, given.selector, given.model]))
    return label, Attributor(given, cache)


def _labels(row: Labelled) -> Floats:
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


def _score(attributor: Attributor, rows: list[Labelled], progress: Progress | None) -> _Scored:
    attributions = list(_attribute(attributor, rows, progress))
    corrects = attributor.recipe.limits and len(rows) >= FEWEST_UNITS
    each = []
    for row, found in zip(rows, attributions, strict=True):
        labels, place = _labels(row), positions(len(row.source))
        better = corrected(found.weights, found.scores.pairs) if corrects else found.weights
        errors = {
            "position_error": (better[0] - labels) @ place,
            "raw_position_error": (found.weights[0] - labels) @ place,
        }
        each.append(row_scores(found, labels > 0) | errors)
    values = {key: np.array([scores[key] for scores in each]) for key in each[0]}
    return _Scored(attributor, attributions, values)


def _accuracy(scored: _Scored, rows: list[Labelled], article: Ints, seed: int) -> Accuracy:
    from scipy.stats import wasserstein_distance

    means = {key: float(values.mean()) for key, values in scored.values.items()}
    limits, counts = scored.attributor.recipe.limits, np.bincount(article)
    intervals = {}
    for key, values in scored.values.items():
        sums = resampled_means(np.column_stack([np.bincount(article, values), counts]), seed)
        replicates = sums[:, 0] / sums[:, 1]
        if key == "position_error" and limits:
            correction = means[key] - means["raw_position_error"]
            replicates = with_doubt(replicates, correction, limits.spread, seed)
        bounds = (0 if key in _PER_ROW else -1, 1)
        intervals[key] = estimate(means[key], replicates, len(counts), bounds=bounds)
    picks = [found.weights[0] for found in scored.attributions]
    pooled = (
        np.concatenate([np.flatnonzero(row) / max(len(row) - 1, 1) for row in chosen])
        for chosen in (picks, map(_labels, rows))
    )
    return Accuracy(
        signature=scored.attributor.signature(seed),
        **means,
        emd=wasserstein_distance(*pooled),
        intervals=intervals,
        histogram=tuple(np.mean([spread(weights, BINS) for weights in picks], axis=0)),
    )


def _tests(gaps: list[dict[str, Floats]], article: Ints, seed: int) -> list[dict[str, Estimate]]:
    """Paired by row and resampled by article, with Holm's correction over the rivals."""
    tests: list[dict[str, Estimate]] = [{} for _ in gaps]
    for key in _PER_ROW:
        sums = (np.bincount(article, gap[key]) for gap in gaps)
        family = [ratio_estimate(each, np.bincount(article), seed, test=True) for each in sums]
        for test, found, p in zip(tests, family, holm([e.p or 1 for e in family]), strict=True):
            test[key] = found.model_copy(update={"p": found.p and p})
    return tests
