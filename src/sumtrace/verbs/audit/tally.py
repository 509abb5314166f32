"""All that an audit keeps of one system's summaries."""

from dataclasses import dataclass, field

import numpy as np

from sumtrace.attribution.error_bound import fitted_error
from sumtrace.attribution.weighing import SourceWeights
from sumtrace.stats.positions import positions, spread
from sumtrace.text.words import count_words
from sumtrace.types.attribution import Attribution
from sumtrace.types.base import Floats
from sumtrace.types.text import Summary
from sumtrace.verbs.audit.columns import DocumentColumns
from sumtrace.verbs.audit.figures import Figures
from sumtrace.verbs.audit.result import BINS

EVEN_PLACES = np.array([0.5, 1 / 3, 1 / 3, 1 / 3])  # position, and then the thirds
# A sentence's squared error in position is about the first, plus the second times the doubt about
# its likeliest source. That only steers the sample to label: it cannot bias an estimate.
_SQUARED_ERROR = 0.01, 0.05
_COPYING = 0.02  # a mean error that is too small to be worth labelling
_USUAL_DOUBT = 0.3  # for a method that gives no probabilities


def places_of(weights: Floats) -> Floats | None:
    """Return the position and thirds of weights on a source's sentences, unless all are 0."""
    if not weights.any():
        return None
    shares = weights / weights.sum()
    return np.concatenate([[shares @ positions(len(shares))], spread(shares, 3)])


def likely_errors(attribution: Attribution) -> Floats:
    """Forecast how far from its traced position labels would put each sentence."""
    scores = attribution.scores
    doubt = np.full(len(scores.pairs), _USUAL_DOUBT)
    if scores.support is not None:
        doubt = np.where(attribution.weights.any(axis=1), 1 - scores.pairs.max(axis=1), 1)
    errors: Floats = np.sqrt(_SQUARED_ERROR[0] + _SQUARED_ERROR[1] * doubt)
    return errors


@dataclass(frozen=True)
class SentenceLabel:
    """Where one summary sentence comes from, by its label and by tracing."""

    document: int
    words: float  # its share of its summary
    truth: Floats | None  # its position and thirds; None if it is labelled as having no source
    traced_words: float  # its share of its summary's traced words
    traced: Floats | None
    chance: float = 1  # of being drawn, relative to the system's other sentences


@dataclass
class SystemTally:
    summaries: DocumentColumns = field(default_factory=DocumentColumns)  # every usable summary
    placed: DocumentColumns = field(default_factory=DocumentColumns)  # those that have a source
    picks: DocumentColumns = field(default_factory=DocumentColumns)  # each picked source sentence
    labels: list[SentenceLabel] = field(default_factory=list)

    def add(
        self, number: int, summary: Summary, attribution: Attribution, weights: SourceWeights | None
    ) -> None:
        words = np.array([count_words(text) for text in summary.texts])
        copied = weights and weights.doubt is not None and not weights.paraphrase
        self.summaries.add(
            number,
            words=words.sum(),
            sentences=len(summary.sentences),
            unsupported=attribution.supported.count(False),
            set_aside=len(summary.set_aside),
            likely_error=0 if copied else likely_errors(attribution).mean(),
        )
        if weights is None:
            return
        places = positions(len(weights.shares))
        self.placed.add(
            number,
            position=weights.shares @ places,
            bins=spread(weights.shares, BINS),
            risks=np.array(weights.risks),
            words=max(words[attribution.weights.any(axis=1)].sum(), 1),
            paraphrase=weights.paraphrase,
        )
        for position in places[np.nonzero(attribution.weights)[1]]:
            self.picks.add(number, position=position)

    @property
    def likely_error(self) -> float:
        """A sentence's usual error in position, or 0 if the system next to always copies."""
        error = float(self.summaries["likely_error"].mean())
        return error if error > _COPYING else 0

    def places(self) -> Figures:
        """Return the position and then the three thirds, as attribution gives them."""
        thirds = self.placed["bins"].reshape(len(self.placed), 3, -1).sum(axis=-1)
        layers = [
            Figures.of(self.placed, "position").values[..., None],
            fitted_error().layers(thirds, self.placed["risks"], 1 / 3),
        ]
        return Figures(self.placed.documents, np.concatenate(layers, axis=-1))
