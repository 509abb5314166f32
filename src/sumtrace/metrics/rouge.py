"""ROUGE F1, by Google's rouge-score."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from types import SimpleNamespace
from typing import Any

from sumtrace.metrics.settings import Setup
from sumtrace.metrics.unscored import NO_REFERENCE
from sumtrace.text.words import words
from sumtrace.types.text import Source, Summary

KINDS = ("rouge1", "rouge2", "rougeL", "rougeLsum")


@dataclass(frozen=True)
class Rouge:
    """Stemmed, with one sentence a line for rougeLsum, as both papers report it.

    rouge-score's tokenizer drops all but a-z and digits, which would score Russian or Chinese 0.
    Text that is not English goes through a tokenizer for any script, and is not stemmed.
    """

    bounds = (0, 1)

    language: str = "en"
    kinds: tuple[str, ...] = KINDS

    @property
    def signature(self) -> str:
        return f"rouge-score {version('rouge-score')}|F1|stemmed in English|{self.language}"

    def tokenizer(self, reference: Sequence[str]) -> Callable[[str], list[str]]:
        """Return the tokenizer for this reference and whatever is compared with it."""
        english = self.language.lower().startswith("en") and _mostly_ascii("".join(reference))
        return _english_tokens if english else words

    def compare(self, reference: Sequence[str], summary: Sequence[str]) -> dict[str, float]:
        """Return the F1 of each kind, for two lists of sentences."""
        target, text = ("\n".join(s.replace("\n", " ") for s in t) for t in (reference, summary))
        scores = _scorer(self.kinds, self.tokenizer(reference)).score(target, text)
        return {kind: float(scores[kind].fmeasure) for kind in self.kinds}

    def score(
        self, cases: Sequence[tuple[Source, Summary | None, Summary]]
    ) -> list[dict[str, float]]:
        return [
            self.compare(reference.texts, summary.texts) if reference else NO_REFERENCE
            for _, reference, summary in cases
        ]


def rouge(setup: Setup) -> Rouge:
    return Rouge(setup.language)


def _english_tokens(text: str) -> list[str]:
    """Return rouge-score's own stemmed tokens, with each word stemmed only once."""
    from rouge_score.tokenize import tokenize

    return list(tokenize(text, _stemmer()))


@functools.cache
def _stemmer() -> SimpleNamespace:
    from nltk.stem.porter import PorterStemmer

    return SimpleNamespace(stem=functools.lru_cache(200_000)(PorterStemmer().stem))


@functools.cache
def _scorer(kinds: tuple[str, ...], tokenize: Callable[[str], list[str]]) -> Any:
    from rouge_score.rouge_scorer import RougeScorer

    return RougeScorer(kinds, tokenizer=SimpleNamespace(tokenize=tokenize))


def _mostly_ascii(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    return 2 * sum(map(str.isascii, letters)) >= len(letters)
