"""Whether each sentence of a summary is backed by its source, contradicted, or not backed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sumtrace.attribution.phrases.clauses import read_clauses
from sumtrace.attribution.spans import Links
from sumtrace.entailment.fitted import log_odds, mixes
from sumtrace.entailment.premises import Premises
from sumtrace.entailment.reader import LIKELY, Asking
from sumtrace.text.quantities import in_terms_of, quantities
from sumtrace.types.attribution import Attribution
from sumtrace.types.text import Summary
from sumtrace.types.traced import TracedSentence

FAITHFUL = 0.5  # a sentence is flagged below this probability
_SHORT, _WIDE, _FOR_AN_LLM = 50, 110, 400  # words of a premise
_FREELY = 0.5  # the share of new words in a sentence that is worded freely
_PLAINLY, _SURELY_FALSE = 0.75, 0.15
_COPIED, _WITH_ANOTHER_FIGURE, _WITH_ANOTHER_OWNER = 0.995, 0.45, 0.1
_LONG_SOURCE = 200  # sentences; the fitted sources are no longer, and their trend must not go on


@dataclass(frozen=True, slots=True)
class Faithfulness:
    """One sentence, read.

    Attributes:
        false_alarm: The chance that a true sentence, worded as freely as this, would be flagged.
        features: What the probability was made of, for fitting. A copy has none.
    """

    probability: float
    contradicted_by: int | None = None
    false_alarm: float = 0
    features: Mapping[str, float] = field(default_factory=dict)

    @property
    def faithful(self) -> bool:
        return self.probability >= FAITHFUL

    @property
    def plainly_false(self) -> bool:
        """Whether it is so surely contradicted that free wording is no excuse."""
        sure = self.probability < _SURELY_FALSE or bool(self.features.get("other figure"))
        return sure and self.contradicted_by is not None


def faithfulness_jobs(
    summary: Summary, attribution: Attribution, links: Links, premises: Premises, decides: bool
) -> list[Asking[Faithfulness]]:
    """Return the work of reading each sentence. An LLM `decides`; a small model is one voice."""
    return [
        _read(text, attribution.rows(slice(at, at + 1)), [u.text for u in marks], premises, decides)
        for at, (text, marks) in enumerate(zip(summary.texts, links.unmatched, strict=True))
    ]


def with_faithfulness(
    sentences: Sequence[TracedSentence], found: Sequence[Faithfulness | None]
) -> tuple[TracedSentence, ...]:
    """Add to each record what was read of its sentence, if anything was."""
    return tuple(
        sentence.model_copy(
            update={
                "faithfulness": round(each.probability, 4),
                "faithful": each.faithful,
                "contradicted_by": each.contradicted_by,
            }
        )
        if each
        else sentence
        for sentence, each in zip(sentences, found or [None] * len(sentences), strict=True)
    )


def _read(
    text: str, traced: Attribution, marks: Sequence[str], premises: Premises, decides: bool
) -> Asking[Faithfulness]:
    """Read a short premise, and only if that leaves doubt a wider one."""
    if premises.has(text):
        return Faithfulness(_COPIED)
    index, scores = premises.index, traced.scores.pairs[0]
    claim = premises.voices.by_label(text)
    if claim.rstrip(".") in index.speakers:  # as "Agent: Rosa" becomes, if she gave that name
        return Faithfulness(_COPIED)
    terms = read_clauses(claim, index.language).terms
    short = premises.choose(terms, scores, _SHORT)
    own_words = set(terms) - premises.speakers - index.terms[short[0]]
    short = short if own_words else premises.choose(terms, scores, 0)  # more would only blur it
    nearest = premises.source.sentences[short[0]]
    size = _FOR_AN_LLM if decides else _WIDE
    wide = premises.with_neighbours(premises.choose(terms, scores, size), size)
    if decides:
        entailed, contradicted = yield premises.quoted(wide), claim
        return Faithfulness(entailed, short[0] if contradicted > LIKELY else None)
    claim = in_terms_of(claim, told := premises.told(short), index.language)
    if len(own_words) <= 1 and premises.gives_to_another(claim, terms, short):
        return Faithfulness(_WITH_ANOTHER_OWNER, short[0])  # the model is weak on who does what
    first = second = yield premises.voices.worded_like(claim, told), claim
    # A sentence about something else often reads as a contradiction, so that alone settles little.
    # One that has every word of the claim does settle it, and its neighbours would only blur that.
    if first[1] > _PLAINLY and not own_words:
        return Faithfulness(1 - first[1], short[0])
    if first[0] <= LIKELY:
        # Reported speech reads best, but the model loses track in it of whose "I" it is.
        second = yield (premises.told if first[1] > LIKELY else premises.quoted)(wide), claim
    doubt = 1 - max(first[0], second[0])
    held = frozenset().union(*(index.terms[at] for at in wide))
    support = 1 if traced.scores.support is None else float(traced.scores.support[0])
    features = {
        "new words": sum(term not in held for term in terms) / max(len(terms), 1),
        "absent words": sum(term not in index.postings for term in terms) / max(len(terms), 1),
        "length": math.log1p(len(terms)),
        "source's length": math.log(min(len(scores), _LONG_SOURCE)),
        "no source": 1 - support,
    }
    # Where the model sees no entailment, these tell free wording from an invention.
    features |= {f"doubt, {name}": doubt * value for name, value in features.items()}
    features |= {
        "doubt": doubt,
        "entailed at first": log_odds(first[0]),
        "entailed": log_odds(1 - doubt),
        "contradicted at first": log_odds(first[1]),
        "marked": float(bool(marks)),
        "other figure": float(_has_other_figure(marks, nearest.text, index.language)),
    }
    probability = mixes().faithful.probability(features)
    # Where words found nothing, or only what was denied, they cannot outweigh the model's doubt.
    if doubt > LIKELY and (premises.denies(short[0], own_words) or not traced.weights.any()):
        probability = min(probability, 1 - doubt)
    if features["other figure"]:
        probability = min(probability, _WITH_ANOTHER_FIGURE)  # the model is weak on numbers
    is_opposed = traced.weights.any() and (first[1] > LIKELY or features["other figure"])
    against = short[0] if probability < FAITHFUL and is_opposed else None
    # An invention is all new words, and must not earn the allowance of a free paraphrase.
    freely = min(features["new words"], _FREELY) if traced.weights.any() else 0.0
    wording = features | {"new words": freely}
    return Faithfulness(probability, against, mixes().false_alarm.probability(wording), features)


def _has_other_figure(marks: Sequence[str], source: str, language: str) -> bool:
    """Tell whether the source sentence has a figure of the same kind as one that is marked."""
    kinds = {each.kind for mark in marks for each in quantities(mark, language)}
    return any(each.kind in kinds for each in quantities(source, language))
