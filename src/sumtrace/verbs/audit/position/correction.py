"""A system's position and thirds, corrected by labels on a random sample of its sentences.

This is prediction-powered inference (stats/powered.py) for sentences that were drawn with unequal
chances: the labels' weighted mean, plus what tracing says of how the sample differs from the whole.
"""

from collections.abc import Sequence

import numpy as np

from sumtrace.stats.bootstrap import rate_estimate
from sumtrace.stats.powered import PRIOR_LABELS, inclusion
from sumtrace.types.base import Estimate, Floats, Ints
from sumtrace.verbs.audit.estimator import FEWEST_LABELLED, Estimator
from sumtrace.verbs.audit.figures import VALUE, Figures
from sumtrace.verbs.audit.tally import SentenceLabel, SystemTally

# Most sentences are traced well and a few are far off, so a small sample can hold no error at all.
# Each interval therefore allows for two more sentences that were traced to a random place. This is
# the variance of such an error, in position and in each third.
_UNSEEN_ERRORS = 2 * np.array([1 / 6, 4 / 9, 4 / 9, 4 / 9])


def corrected(tally: SystemTally, documents: Ints, estimator: Estimator) -> Figures:
    """Return the position and thirds in `documents`, corrected if enough of them have labels.

    A corrected value is not its document's own. It is the document's part in the estimate, so that
    the mean and its standard error follow as for any figure, and two systems can be subtracted. A
    summary that tracing could not place counts too, or the estimate would share tracing's mistakes.
    """
    traced = tally.places().among(documents)
    documents, labels = _among(tally, documents)
    if not _enough([each for each in labels if each.truth is not None], documents, estimator):
        return traced
    rows, drawn, copies = _drawn(tally, documents, labels, estimator)
    stands_for = 1 / drawn / copies[rows]
    weights = stands_for * [0 if each.truth is None else each.words for each in labels]
    truth, gaps = _mean([each.truth for each in labels], weights)
    traced_weights = stands_for * [each.traced_words for each in labels]
    seen, traced_gaps = _mean([each.traced for each in labels], traced_weights)

    values = np.zeros((len(documents), *traced.values.shape[1:]))
    values[:, VALUE] = truth
    if traced_weights.any():
        prior = PRIOR_LABELS * (traced_gaps**2).mean(axis=0) + 1e-12
        fitted = ((gaps * traced_gaps).sum(axis=0) + prior) / ((traced_gaps**2).sum(axis=0) + prior)
        slope = np.clip(fitted, 0, 1)
        placed, whole = np.isin(documents, traced.documents), estimator.automatic(traced)
        weight = estimator.units(documents) / len(whole)
        values[:, VALUE] += slope * (whole.mean(axis=0) - seen)
        values[placed, VALUE] += slope * weight * (traced.values[:, VALUE] - whole.mean(axis=0))
        gaps = gaps - slope * traced_gaps
    np.add.at(values[:, VALUE], rows, gaps * estimator.units(documents) * copies[rows, None])
    shares = weights / weights.sum()
    unseen = _UNSEEN_ERRORS * (shares @ (1 - drawn)) * (shares @ shares) ** 2
    return Figures(documents, values, np.isin(np.arange(len(documents)), rows), unseen)


def unsupported_by_labels(
    tally: SystemTally, documents: Ints, estimator: Estimator
) -> Estimate | None:
    """Estimate the share of sentences that the labels give no source, if there are enough."""
    documents, labels = _among(tally, documents)
    if not _enough(labels, documents, estimator):
        return None
    rows, drawn, copies = _drawn(tally, documents, labels, estimator)
    weights = 1 / drawn / copies[rows]
    weights *= weights.sum() / (weights @ weights)  # they sum to the sample's effective size
    sourceless = weights * [each.truth is None for each in labels]
    units = np.unique(estimator.originals[documents[rows]], return_inverse=True)[1]
    hits, counts = (np.bincount(units, each).astype(float) for each in (sourceless, weights))
    return rate_estimate(hits, counts, estimator.seed)


def _among(tally: SystemTally, documents: Ints) -> tuple[Ints, list[SentenceLabel]]:
    """Return those of `documents` that the system summarized, and their labels."""
    documents = np.intersect1d(documents, tally.summaries.documents)
    inside = np.isin([each.document for each in tally.labels], documents)
    return documents, [each for each, kept in zip(tally.labels, inside, strict=True) if kept]


def _enough(labels: Sequence[SentenceLabel], documents: Ints, estimator: Estimator) -> bool:
    labelled = estimator.units(np.array([each.document for each in labels], dtype=int))
    return labelled > 0 and labelled >= min(FEWEST_LABELLED, estimator.units(documents))


def _drawn(
    tally: SystemTally, documents: Ints, labels: Sequence[SentenceLabel], estimator: Estimator
) -> tuple[Ints, Floats, Ints]:
    """Return each label's row in `documents` and its probability, and each document's copies."""
    rows = np.searchsorted(documents, [each.document for each in labels])
    sentences = tally.summaries["sentences"][np.isin(tally.summaries.documents, documents)].sum()
    drawn = inclusion(np.array([each.chance for each in labels]), int(sentences))
    units = estimator.originals[documents]
    return rows, drawn, np.bincount(units)[units]


def _mean(places: Sequence[Floats | None], weights: Floats) -> tuple[Floats, Floats]:
    """Return a weighted mean, and each sentence's part in its error. None has no weight."""
    values = np.array([np.zeros(4) if each is None else each for each in places])
    shares = weights / (weights.sum() or 1)
    return shares @ values, shares[:, None] * (values - shares @ values)
