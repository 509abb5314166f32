"""A trained extractive summarizer, run without torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sumtrace.errors import InputError
from sumtrace.store.checkpoints import Checkpoint, load_checkpoint
from sumtrace.summarizers import networks
from sumtrace.summarizers.eligible import ineligible
from sumtrace.summarizers.lexical import LearnedTerms, Words, read_words
from sumtrace.summarizers.selection import Selector
from sumtrace.types.base import Floats
from sumtrace.types.settings import Runtime
from sumtrace.types.text import Reply, Source
from sumtrace.types.training import LEXICAL

SHIPPED = Path(__file__).with_name("debiased")


class SentenceScorer:
    """A checkpoint's network, with whatever turns sentences into its inputs."""

    read: Callable[[Sequence[str]], Words | Floats]

    def __init__(self, checkpoint: Checkpoint, runtime: Runtime = Runtime()) -> None:
        self.about, self._weights = checkpoint.about, checkpoint.weights
        architecture = self.about.architecture
        if architecture.encoder not in networks.LAYERS:
            raise InputError(f"The encoder {architecture.encoder!r} is unknown. Upgrade sumtrace.")
        if architecture.vectors == LEXICAL:
            lexicon = LearnedTerms.from_weights(self._weights)
            self.read = lambda texts: read_words(texts, lexicon)
            return
        from sumtrace.summarizers.vectors import load_vectors

        vectors = load_vectors(architecture.vectors, runtime)
        if vectors.revision != architecture.vectors_revision:
            raise InputError(
                f"The vectors in {architecture.vectors} have changed since the model was trained "
                "on them. Restore them, or train again."
            )
        self.read = vectors.embed

    def encode(self, inputs: Words | Floats) -> Floats:
        return networks.encode(self.about.architecture, self._weights, inputs)

    def score(self, states: Floats) -> Floats:
        """Give each sentence's logit, before any prior."""
        return networks.score(self._weights, states)


def with_prior(scores: Floats, lead: float) -> Floats:
    return scores - lead * np.log1p(np.arange(len(scores)))


@dataclass(frozen=True)
class Extractor:
    scorer: SentenceScorer
    sentences: int
    lead: float

    def summarize(self, source: Source) -> Reply:
        texts, scorer = source.texts, self.scorer
        if not texts:
            return Reply(text=(), selected=())
        scores = with_prior(scorer.score(scorer.encode(scorer.read(texts))), self.lead)
        selector = Selector(texts, ineligible(source))
        picks = selector.select(scores, self.sentences, scorer.about.architecture.selection)
        return Reply(text=tuple(texts[index] for index in picks), selected=picks)


def load_trained(path: Path | None, sentences: int, lead: float | None = None) -> Extractor:
    """Load a checkpoint, or the shipped one. `lead` replaces the strength of its prior."""
    scorer = SentenceScorer(load_checkpoint(path or SHIPPED))
    return Extractor(scorer, sentences, scorer.about.prior.lead if lead is None else lead)
