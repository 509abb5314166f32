"""Where one system draws from, from its tally."""

import numpy as np

from sumtrace.stats.bootstrap import rate_estimate
from sumtrace.stats.positions import median
from sumtrace.verbs.audit.figures import Figures
from sumtrace.verbs.audit.measure import Totals
from sumtrace.verbs.audit.position.correction import corrected, unsupported_by_labels
from sumtrace.verbs.audit.result import BINS, Profile
from sumtrace.verbs.audit.tally import SystemTally


def profile(tally: SystemTally, unusable: int, totals: Totals, calibrated: bool) -> Profile:
    """Estimate a system's figures. `unusable` of its summaries were empty, refused or failed."""
    estimator, automatic = totals.estimator, tally.places()
    # A source of one sentence is never sampled, so labels say nothing of it.
    sampled = totals.informative if len(totals.informative) else tally.summaries.documents
    with_labels = corrected(tally, sampled, estimator) if tally.labels else automatic
    labelled = estimator.labelled_units(with_labels)
    places = with_labels if labelled else automatic
    thirds = estimator.shares(places.apply(lambda values: values[..., 1:]))
    bins, counted = Figures.of(tally.placed, "bins", 1 / BINS), tally.summaries
    traced = estimator.rate(counted.documents, counted["unsupported"], counted["sentences"])
    unsupported = traced if calibrated else None
    by_labels = unsupported_by_labels(tally, sampled, estimator) if tally.labels else None
    skipped = np.arange(len(counted) + unusable) >= len(tally.placed)
    return Profile(
        documents=len(tally.placed),
        corrected=bool(labelled),
        position=estimator.share(places.apply(lambda values: values[..., 0])),
        raw_position=estimator.share(Figures.of(tally.placed, "position")),
        median=median(estimator.automatic(bins).mean(axis=0)),
        thirds=tuple(third.value for third in thirds),
        raw_thirds=tuple(estimator.automatic(automatic).mean(axis=0)[1:]),
        third_estimates=tuple(thirds),
        density=estimator.density(bins),
        words=counted["words"].mean(),
        sentences=counted["sentences"].mean(),
        all_sentences=int(counted["sentences"].sum()),
        unsupported=int(counted["unsupported"].sum()) if calibrated else None,
        unsupported_rate=by_labels or unsupported,
        raw_unsupported_rate=unsupported,
        set_aside=int(counted["set_aside"].sum()),
        summaries=len(skipped),
        skipped_rate=rate_estimate(skipped.astype(float), np.ones(len(skipped)), estimator.seed),
        paraphrase=tally.placed["paraphrase"].mean(),
        labelled=labelled,
        labelled_sentences=len(tally.labels),
    )
