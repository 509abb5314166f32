"""One system's figures from its tally: where it draws from, and how that differs from another."""

from dataclasses import dataclass

import numpy as np

from sumtrace.stats.bootstrap import mean_estimate, ratio_estimate
from sumtrace.stats.positions import median
from sumtrace.types.base import Estimate, Floats, Ints
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.pooled import pooled_tests
from sumtrace.verbs.audit.result import Pooled, Profile, SeveralSources
from sumtrace.verbs.audit.tally import SystemTally


@dataclass(frozen=True)
class Contrast:
    """A system minus its baseline, before any adjustment for the number of systems."""

    paired: int
    corrected: bool
    shift: Estimate
    raw_shift: Estimate
    middle_shift: Estimate
    length_matched_shift: Estimate | None
    pooled: Pooled | None


def profile(tally: SystemTally, estimator: Estimator, calibrated: bool) -> Profile:
    estimator = estimator.given(len(tally.placed))
    position, bins = tally.placed["position"], tally.placed["bins"]
    thirds = estimator.shares(_thirds(bins))
    unsupported, sentences = tally.summaries["unsupported"], tally.summaries["sentences"]
    rate = ratio_estimate(unsupported, sentences, estimator.seed, bounds=(0, 1))
    return Profile(
        documents=len(tally.placed),
        corrected=estimator.spread is not None,
        position=estimator.share(position),
        raw_position=estimator.raw.share(position),
        median=median(estimator.mean(bins)),
        thirds=tuple(third.value for third in thirds),
        raw_thirds=tuple(estimator.raw.mean(_thirds(bins))),
        third_estimates=tuple(thirds),
        density=estimator.density(bins),
        words=tally.summaries["words"].mean(),
        sentences=sentences.mean(),
        unsupported=int(unsupported.sum()) if calibrated else None,
        unsupported_rate=rate if calibrated else None,
        set_aside=int(tally.summaries["set_aside"].sum()),
        several_sources=several_sources(tally, estimator, tally.placed.documents),
    )


def differences(tally: SystemTally, baseline: SystemTally | None) -> tuple[Ints, Floats, Floats]:
    """The documents that both cover, and in each the shift and the middle third's shift.

    With no `baseline`, the comparison is with even coverage.
    """
    mine = tally.placed
    position, middle = mine["position"], _thirds(mine["bins"])[..., 1]
    rows: Ints = np.arange(len(mine))
    other_position: Floats = np.array(0.5)
    other_middle: Floats = np.array(1 / 3)
    if baseline:
        theirs = baseline.placed
        rows, others = mine.shared(theirs)
        other_position = theirs["position"][others]
        other_middle = _thirds(theirs["bins"])[others, :, 1]
    choice = mine["choice"][rows] > 0
    kept = choice | ~choice.any()  # one-sentence sources would only dilute the others
    shift, middle_shift = position[rows] - other_position, middle[rows] - other_middle
    return mine.documents[rows][kept], shift[kept], middle_shift[kept]


def contrast(tally: SystemTally, baseline: SystemTally | None, estimator: Estimator) -> Contrast:
    documents, shift, middle = differences(tally, baseline)
    estimator = estimator.given(len(documents))
    pooled = matched = None
    if baseline:
        picks = (
            t.picks["position"][np.isin(t.picks.documents, documents)] for t in (tally, baseline)
        )
        pooled, rows = pooled_tests(*picks), np.isin(tally.matched.documents, documents)
        matched = estimator.difference(tally.matched["shift"][rows])
    return Contrast(
        paired=int(tally.placed["choice"][np.isin(tally.placed.documents, documents)].sum()),
        corrected=estimator.spread is not None,
        shift=estimator.difference(shift),
        raw_shift=estimator.raw.difference(shift),
        middle_shift=estimator.difference(middle),
        length_matched_shift=matched,
        pooled=pooled,
    )


def several_sources(tally: SystemTally, estimator: Estimator, among: Ints) -> SeveralSources | None:
    rows, paired = (np.isin(table.documents, among) for table in (tally.several, tally.overlap))
    if not rows.any():
        return None
    estimator, seed = estimator.given(int(rows.sum())), estimator.seed
    jaccard = None
    if paired.any():
        jaccard = mean_estimate(tally.overlap["jaccard"][paired], seed, bounds=(0, 1))
    return SeveralSources(
        documents=int(rows.sum()),
        local_position=estimator.share(tally.several["position"][rows]),
        local_density=estimator.density(tally.several["bins"][rows]),
        entropy=mean_estimate(tally.several["entropy"][rows], seed, bounds=(0, np.inf)),
        jaccard=jaccard,
    )


def _thirds(bins: Floats) -> Floats:
    thirds: Floats = bins.reshape(*bins.shape[:-1], 3, -1).sum(axis=-1)
    return thirds
