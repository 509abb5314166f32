"""How one system differs from its baseline, on the documents that both cover."""

from dataclasses import dataclass

import numpy as np

from sumtrace.stats.powered import unexplained
from sumtrace.types.base import Estimate, Ints
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.figures import Figures
from sumtrace.verbs.audit.position.lengths import EqualLength, at_equal_length
from sumtrace.verbs.audit.position.pooled import pooled_tests
from sumtrace.verbs.audit.result import Pooled
from sumtrace.verbs.audit.tally import EVEN_PLACES, SystemTally

# Labels and attribution correlate at about 0.75, so attribution leaves this much of their variance.
_USUALLY_UNEXPLAINED = 0.45


@dataclass(frozen=True)
class Shift:
    """A paired difference, before any adjustment for the number of systems."""

    estimate: Estimate
    variance: float  # between documents
    unexplained: float  # the part of that which only labels can measure


@dataclass(frozen=True)
class Contrast:
    paired: int  # distinct documents
    labelled: int  # those whose labels correct the shifts
    position: Shift
    middle: Shift
    raw_shift: Estimate
    equal_length: EqualLength | None
    pooled: Pooled | None


def differences(
    tally: SystemTally, baseline: SystemTally | None, informative: Ints, *, labelled: bool = False
) -> Figures:
    """Subtract the baseline's position and thirds, or with no `baseline` even coverage's.

    Only the `informative` documents count, unless there are none: those whose source has more than
    one sentence. The others would only dilute them.
    """
    places = SystemTally.labelled_places if labelled else SystemTally.places
    mine = places(tally)
    shifts = mine - (places(baseline) if baseline else mine.exactly(EVEN_PLACES))
    return shifts.among(informative) or shifts


def contrast(
    tally: SystemTally, baseline: SystemTally | None, informative: Ints, estimator: Estimator
) -> Contrast:
    automatic = differences(tally, baseline, informative)
    with_labels = differences(tally, baseline, informative, labelled=True)
    labelled = estimator.labelled_units(with_labels)
    shifts = with_labels if labelled else automatic
    position = automatic.apply(lambda values: values[..., 0])
    pooled = equal_length = None
    if baseline:
        sides = tally, baseline
        picks = (t.picks["position"][np.isin(t.picks.documents, position.documents)] for t in sides)
        words = (t.placed["words"][np.isin(t.placed.documents, position.documents)] for t in sides)
        pooled = pooled_tests(*picks)
        equal_length = at_equal_length(position, np.log(next(words) / next(words)), estimator)
    return Contrast(
        paired=estimator.units(shifts.among(informative).documents),
        labelled=labelled,
        position=_shift(shifts.apply(lambda values: values[..., 0]), estimator),
        middle=_shift(shifts.apply(lambda values: values[..., 2]), estimator),
        raw_shift=estimator.difference(position),
        equal_length=equal_length,
        pooled=pooled,
    )


def _shift(figures: Figures, estimator: Estimator) -> Shift:
    automatic = estimator.automatic(figures)
    variance = float(automatic.var())
    left = _USUALLY_UNEXPLAINED * variance
    if figures.labelled is not None and estimator.labelled_units(figures) > 1:
        labelled = estimator.by_unit(figures.documents, figures.labelled)
        variance, left = unexplained(automatic, labelled)
    return Shift(estimator.difference(figures), variance, left)
