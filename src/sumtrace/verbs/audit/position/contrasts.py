"""How one system differs from its baseline, on the documents that both cover."""

from dataclasses import dataclass

import numpy as np

from sumtrace.types.base import Estimate, Ints
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.figures import Figures
from sumtrace.verbs.audit.position.correction import corrected
from sumtrace.verbs.audit.position.lengths import EqualLength, at_equal_length
from sumtrace.verbs.audit.position.pooled import pooled_tests
from sumtrace.verbs.audit.result import Pooled
from sumtrace.verbs.audit.tally import EVEN_PLACES, SystemTally

_POSITION, _MIDDLE = 0, 2
_MIDDLE_TO_POSITION = 2.2  # a sentence's usual error in the middle's share, to that in position


@dataclass(frozen=True)
class Shift:
    """A paired difference, before any adjustment for the number of systems."""

    estimate: Estimate
    floor: float  # the variance that comes from the documents, which no labels lower
    per_label: float  # the variance that labels leave, times the number of labelled sentences


@dataclass(frozen=True)
class Contrast:
    paired: int  # distinct documents
    labelled: int  # those whose labels correct the shifts
    sentences: int  # that are labelled, on both sides
    unlabelled_sentences: int
    one_sided: tuple[int, ...]  # the side that is in doubt and has no labels: 0, or 1 the baseline
    position: Shift
    middle: Shift
    raw_shift: Estimate
    equal_length: EqualLength | None
    pooled: Pooled | None


def differences(tally: SystemTally, baseline: SystemTally | None, informative: Ints) -> Figures:
    """Subtract the baseline's position and thirds, or with no `baseline` even coverage's.

    Only the `informative` documents count, unless there are none: those whose source has more than
    one sentence. The others would only dilute them.
    """
    mine = tally.places()
    shifts = mine - (baseline.places() if baseline else mine.exactly(EVEN_PLACES))
    return shifts.among(informative) or shifts


def contrast(
    tally: SystemTally,
    baseline: SystemTally | None,
    informative: Ints,
    estimator: Estimator,
    *,
    with_labels: bool = True,
) -> Contrast:
    sides = [tally, baseline] if baseline else [tally]
    shifts = automatic = differences(tally, baseline, informative)
    shared = np.intersect1d(tally.summaries.documents, sides[-1].summaries.documents)
    shared = np.intersect1d(shared, informative) if np.isin(shared, informative).any() else shared
    one_sided: tuple[int, ...] = ()
    if with_labels and any(side.labels for side in sides):
        figures = _corrected(sides, shared, estimator)
        by_labels = figures[0] - (figures[1] if baseline else figures[0].exactly(EVEN_PLACES))
        if estimator.labelled_units(by_labels):
            shifts = by_labels
            bare = [at for at, each in enumerate(figures) if each.labelled is None]
            one_sided = tuple(at for at in bare if sides[at].likely_error)
    labelled = estimator.labelled_units(shifts)
    labels = [each.document for side in sides for each in side.labels]
    sentences = int(np.isin(labels, shared).sum())
    written = sum(
        s.summaries["sentences"][np.isin(s.summaries.documents, shared)].sum() for s in sides
    )

    def shift(column: int, size: float) -> Shift:
        found = estimator.difference(shifts.apply(lambda values: values[..., column]))
        floor = float(estimator.automatic(automatic)[:, column].var()) / estimator.units(shared)
        per_label = (size * sum(side.likely_error for side in sides)) ** 2
        if labelled:
            per_label = max((found.sampling_error or 0) ** 2 - floor, 0) * sentences
        return Shift(found, floor, per_label)

    position = automatic.apply(lambda values: values[..., _POSITION])
    pooled = equal_length = None
    if baseline:
        picks = (t.picks["position"][np.isin(t.picks.documents, position.documents)] for t in sides)
        words = (t.placed["words"][np.isin(t.placed.documents, position.documents)] for t in sides)
        pooled = pooled_tests(*picks)
        equal_length = at_equal_length(position, np.log(next(words) / next(words)), estimator)
    return Contrast(
        paired=estimator.units(shifts.among(informative).documents),
        labelled=labelled,
        sentences=sentences,
        unlabelled_sentences=int(written) - sentences,
        one_sided=one_sided,
        position=shift(_POSITION, 1),
        middle=shift(_MIDDLE, _MIDDLE_TO_POSITION),
        raw_shift=estimator.difference(position),
        equal_length=equal_length,
        pooled=pooled,
    )


def _corrected(sides: list[SystemTally], shared: Ints, estimator: Estimator) -> list[Figures]:
    """Correct both sides on the same documents. A side with no labels has only those it placed."""
    figures = [corrected(side, shared, estimator) for side in sides]
    common = np.intersect1d(figures[0].documents, figures[-1].documents)
    if len(common) == len(shared) or not len(common):
        return figures
    return _corrected(sides, common, estimator)
