"""Examples for the two small regressions that weigh a model's second opinion against `fast`'s."""

from collections.abc import Mapping

import labelled
import numpy as np
from fit_examples import Examples, forms
from labelled import Document

from sumtrace.attribution.accurate import second_features, shortlist
from sumtrace.attribution.calibration import stack
from sumtrace.attribution.fast import Fast
from sumtrace.attribution.second_look import in_doubt, passage_features
from sumtrace.backends.cross_encoder import CrossEncoder
from sumtrace.types.attribution import Pairs

# Models are slow and these regressions have few weights, so samples are enough.
SHORTLISTED = {
    "sourcesum_xsum_pegasus": 60,
    "sourcesum_cnn_pegasus": 110,
    "ami_train": 30,
    "icsi_train": 30,
    "clscisumm_train": 15,
}
UNRELATED_READ = 1 / 6  # most sentences in doubt are unrelated ones


def doubt_examples(sets: Mapping[str, list[Document]], fast: Fast) -> Examples:
    """Return the sentences whose support by an excerpt of a meeting is in doubt.

    The encoder judges the subject, so the unrelated ones come from other corpora.
    """
    rng, strangers, parts = np.random.default_rng(1), labelled.Strangers(sets), []
    for name in ("ami_train", "icsi_train"):
        for whole in sets[name]:
            _, *excerpts = forms(name, whole, strangers.neighbours[name], rng)
            for excerpt in excerpts:
                others = strangers.draw(name, whole, excerpt, rng, own=0)
                texts = (*excerpt.claims, *(t for t in others if rng.random() < UNRELATED_READ))
                chances, support = fast.by_words(Pairs(texts, excerpt.source))
                ring = fast.ring(excerpt.source, None)
                if len(doubts := in_doubt(support, ring)):
                    asked = [texts[j] for j in doubts]
                    known = passage_features(asked, chances[doubts], ring, fast.encoder())
                    true = 1.0 * (doubts < len(excerpt.claims))
                    labels = list(labelled.SETS).index(name), whole.fold, 1
                    parts.append((stack(known).T, true, np.ones(len(true)), *labels))
    return Examples.join(list(known), parts)


def shortlist_examples(
    sets: Mapping[str, list[Document]], fast: Fast, model: CrossEncoder
) -> Examples:
    """Return the pairs that `accurate` would ask the cross-encoder about."""
    parts = []
    for name, count in SHORTLISTED.items():
        for document in labelled.sample(sets[name], count):
            first, _ = fast.by_words(document.pairs)
            listed = shortlist(first)
            asked = [(document.claims[j], document.source[i]) for j, i in np.argwhere(listed)]
            known = second_features(first, listed, model.logits(asked))
            labels = list(labelled.SETS).index(name), document.fold, 0
            parts.append((stack(known).T, document.targets[listed], np.ones(len(asked)), *labels))
    return Examples.join(list(known), parts)
