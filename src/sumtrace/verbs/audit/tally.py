"""All that an audit keeps of one system's summaries."""

from dataclasses import dataclass, field

import numpy as np

from sumtrace.attribution.weighing import SourceWeights
from sumtrace.stats.positions import positions, spread
from sumtrace.text.words import count_words
from sumtrace.types.attribution import Attribution
from sumtrace.types.base import Floats
from sumtrace.types.text import Summary
from sumtrace.verbs.audit.columns import DocumentColumns
from sumtrace.verbs.audit.figures import ERROR, VALUE, Figures
from sumtrace.verbs.audit.result import BINS

EVEN_PLACES = np.array([0.5, 1 / 3, 1 / 3, 1 / 3])  # position, and then the thirds


def position_layers(weights: SourceWeights, places: Floats) -> Floats:
    """Return the mean of `places`, one for each source sentence, as the layers of a figure."""
    return np.array([weights.shares @ places, weights.position_error])


def bin_layers(weights: SourceWeights, binned: Floats) -> Floats:
    """Add the ERROR layer to `binned`, the shares of equal bins."""
    bins = len(binned)
    return np.vstack([binned, np.full(bins, weights.share_error(1 / bins))])


def thirds(bins: Floats) -> Floats:
    summed: Floats = bins.reshape(*bins.shape[:-1], 3, -1).sum(axis=-1)
    return summed


@dataclass
class SystemTally:
    summaries: DocumentColumns = field(default_factory=DocumentColumns)  # every usable summary
    placed: DocumentColumns = field(default_factory=DocumentColumns)  # those that have a source
    picks: DocumentColumns = field(default_factory=DocumentColumns)  # each picked source sentence
    labels: dict[int, Floats | None] = field(default_factory=dict)  # None: labelled as sourceless

    def add(
        self, number: int, summary: Summary, attribution: Attribution, weights: SourceWeights | None
    ) -> None:
        words = np.array([count_words(text) for text in summary.texts])
        self.summaries.add(
            number,
            words=words.sum(),
            sentences=len(summary.sentences),
            unsupported=attribution.supported.count(False),
            set_aside=len(summary.set_aside),
        )
        if weights is None:
            return
        places = positions(len(weights.shares))
        self.placed.add(
            number,
            position=position_layers(weights, places),
            bins=bin_layers(weights, spread(weights.shares, BINS)),
            words=max(words[attribution.weights.any(axis=1)].sum(), 1),
            paraphrase=weights.paraphrase,
        )
        for position in places[np.nonzero(attribution.weights)[1]]:
            self.picks.add(number, position=position)

    def add_labels(self, number: int, shares: Floats | None) -> None:
        """Take each source sentence's share of a summary, by its labels."""
        self.labels[number] = (
            None if shares is None else np.r_[shares @ positions(len(shares)), spread(shares, 3)]
        )

    def places(self) -> Figures:
        """Return the position and then the three thirds, as attribution gives them."""
        values = [self.placed["position"][..., None], thirds(self.placed["bins"])]
        return Figures(self.placed.documents, np.concatenate(values, axis=-1))

    def labelled_places(self) -> Figures:
        """Return `places` with their labels, which leave the method no error of its own.

        A summary that attribution could not place still counts, with even coverage as its
        automatic figure: leaving it out would tie the estimate to the method's mistakes.
        """
        places = self.places()
        if not self.labels:
            return places
        documents = self.summaries.documents
        values = np.zeros((len(documents), *places.values.shape[1:]))
        values[:, VALUE] = EVEN_PLACES
        values[np.isin(documents, places.documents)] = places.values
        values[:, ERROR] = 0
        labels = [self.labels.get(number, np.full(4, np.nan)) for number in documents.tolist()]
        kept = np.array([each is not None for each in labels])
        labelled = np.array([each for each in labels if each is not None]).reshape(-1, 4)
        return Figures(documents[kept], values[kept], labelled)
