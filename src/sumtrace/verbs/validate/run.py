"""How well an attribution method finds labelled sources."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sumtrace.attribution.attributor import Attributor
from sumtrace.errors import InputError
from sumtrace.files.labels import read_labels
from sumtrace.files.records import Table
from sumtrace.protocols import Progress
from sumtrace.reporting.saving import Out, saving
from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.stats.positions import spread
from sumtrace.summarizers.rows import checked_limit
from sumtrace.types.base import Skipped
from sumtrace.types.reading import UTF8
from sumtrace.types.settings import Method
from sumtrace.verbs.validate.result import BINS, Rival, Validation
from sumtrace.verbs.validate.scores import accuracy, label_weights, paired_tests, score_rows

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
    articles = set(list(dict.fromkeys(row.article for row in every))[: checked_limit(limit)])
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
        scored, *rest = (score_rows(each, rows, progress) for each in (first, *rivals.values()))
        tests = paired_tests(rest, scored, article, seed)
        compared = {
            name: Rival(**dict(accuracy(each, rows, article, seed)), differences=differences)
            for name, each, differences in zip(rivals, rest, tests, strict=True)
        }
        warnings = dict.fromkeys(w for each in (first, *rivals.values()) for w in each.warnings)
        if len(rows) < FEWEST_UNITS and first.recipe.limits:
            note = f"Under {FEWEST_UNITS} rows are too few to correct, so position_error is raw."
            log.warning(note)
            warnings[note] = None
        result = Validation(
            **dict(accuracy(scored, rows, article, seed)),
            rows=len(rows),
            articles=article.max() + 1,
            label_histogram=tuple(
                np.mean([spread(label_weights(row), BINS) for row in rows], axis=0)
            ),
            compared=compared,
            skipped=tuple(skipped),
            warnings=tuple(warnings),
        )
        saver.finish(result)
    return result


def _rival(given: Method | str, first: Method, cache: bool) -> tuple[str, Attributor]:
    if isinstance(given, str):
        name, _, selector = given.partition(":")
        model = first.model if name == first.name else None
        given = replace(first, name=name, selector=selector or None, model=model)
    label = ":".join(filter(None, [given.name, given.selector, given.model]))
    return label, Attributor(given, cache)
