"""An LLM's verdict on each key point of a sample of documents."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sumtrace.attribution.judge import Judge
from sumtrace.coverage.review import ScoredPoints
from sumtrace.coverage.scoring import Outcome
from sumtrace.errors import DocumentError
from sumtrace.types.points import KEY_POINTS
from sumtrace.verbs.audit.coverage.measure import Coverage
from sumtrace.verbs.audit.worker import TracedRow


def verify_points(
    sample: Mapping[int, TracedRow], judge: Judge, coverage: Coverage
) -> tuple[dict[int, TracedRow], list[str]]:
    """Correct `coverage`, and return the `sample` with the judge's verdicts, and any warning.

    A summary with any malformed answer is left unlabelled. A skipped one needs no asking, but as
    large a share of those is left out, or a failing judge would leave only skipped summaries.
    """
    asked = [
        (number, name, scored, traced.row.summaries.get(name))
        for number, traced in sample.items()
        if (scored := traced.points.key_points)
        for name in scored.outcomes
    ]
    pairs = [
        (point.clauses.text, "\n".join(summary.texts))
        for _, _, scored, summary in asked
        if summary
        for point in scored.points
        if point.figure is None  # its text is a whole sentence, of which only the figure is wanted
    ]
    answers, rows = iter(judge.covers(pairs)), dict(sample)
    answered: dict[str, list[bool]] = defaultdict(list)
    skipped: dict[str, list[int]] = defaultdict(list)
    for number, name, scored, summary in asked:
        if not summary:
            skipped[name].append(number)
            continue
        labels = [
            next(answers) if point.figure is None else is_kept
            for point, is_kept in zip(scored.points, scored.covered(name).tolist(), strict=True)
        ]
        answered[name].append(not any(isinstance(each, DocumentError) for each in labels))
        if answered[name][-1]:
            pairs_of_one = zip(labels, scored.outcomes[name], strict=True)
            own = [
                Outcome(float(yes is True), old.contradicted and not yes)
                for yes, old in pairs_of_one
            ]
            rows[number] = _with_outcomes(rows[number], name, own)
            coverage.verify(number, name, rows[number])
    for name, numbers in skipped.items():
        for number in numbers[: round(len(numbers) * float(np.mean(answered[name] or [True])))]:
            coverage.verify(number, name, rows[number])
    failed = sum(each.count(False) for each in answered.values())
    warning = (
        f"The LLM's answers on the key points of {failed:,} summaries were malformed or failed, so "
        "those do not correct the coverage."
    )
    return rows, [warning] if failed else []


def _with_outcomes(traced: TracedRow, name: str, outcomes: list[Outcome]) -> TracedRow:
    scored = traced.points.sets[KEY_POINTS]
    own = ScoredPoints(scored.points, {**scored.outcomes, name: outcomes})
    return replace(
        traced, points=replace(traced.points, sets={**traced.points.sets, KEY_POINTS: own})
    )
