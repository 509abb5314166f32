"""Where one system draws from, from its tally."""

import numpy as np

from sumtrace.stats.bootstrap import rate_estimate
from sumtrace.stats.positions import median
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.figures import Figures
from sumtrace.verbs.audit.result import Profile
from sumtrace.verbs.audit.tally import SystemTally


def profile(tally: SystemTally, unusable: int, estimator: Estimator, calibrated: bool) -> Profile:
    """Estimate a system's figures. `unusable` of its summaries were empty, refused or failed."""
    automatic, with_labels = tally.places(), tally.labelled_places()
    labelled = estimator.labelled_units(with_labels)
    places = with_labels if labelled else automatic
    thirds = estimator.shares(places.apply(lambda values: values[..., 1:]))
    bins, counted = Figures.of(tally.placed, "bins"), tally.summaries
    unsupported = estimator.rate(counted.documents, counted["unsupported"], counted["sentences"])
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
        unsupported=int(counted["unsupported"].sum()) if calibrated else None,
        unsupported_rate=unsupported if calibrated else None,
        set_aside=int(counted["set_aside"].sum()),
        summaries=len(skipped),
        skipped_rate=rate_estimate(skipped.astype(float), np.ones(len(skipped)), estimator.seed),
        paraphrase=tally.placed["paraphrase"].mean(),
        labelled=labelled,
    )
