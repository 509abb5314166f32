"""Whether each summary makes each key point: by its words at once, and by its meaning on demand."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sumtrace.attribution.phrases.clauses import Clauses, read_clauses
from sumtrace.attribution.phrases.terms import SourceIndex
from sumtrace.attribution.spans import Links
from sumtrace.backends.static import static_vectors
from sumtrace.coverage.features import PointFeatures, features
from sumtrace.coverage.model import MATCHINGS, Matching, fitted_model
from sumtrace.coverage.placing import Point, sureness
from sumtrace.coverage.word_vectors import WordVectors
from sumtrace.entailment.faithfulness import Faithfulness
from sumtrace.entailment.fitted import log_odds, mixes
from sumtrace.entailment.premises import Premises
from sumtrace.entailment.reader import LIKELY, Asking
from sumtrace.stats.odds import expit
from sumtrace.store.cache import digest
from sumtrace.text.quantities import Quantity, agree, implied_quantities, in_terms_of, quantities
from sumtrace.text.words import words
from sumtrace.types.attribution import Attribution
from sumtrace.types.base import Floats
from sumtrace.types.points import FACTS, Covered
from sumtrace.types.settings import Method
from sumtrace.types.text import Summary

COVERED = 0.5  # a point is covered at this probability
_IN_CONFLICT = 0.2  # what a contradiction leaves of a probability
_SURE = 0.95  # of a figure that is there, or a sentence that is traced to the point itself
_NO_CHANCE = 0.1  # by its words and its source; a point with less is not read
_IN_DOUBT = 0.15  # the same for a source's own facts, which are many
_FEW_MORE = 2  # content words
_ON_ITS_SUBJECT = 0.25  # with less, a "contradiction" is only a sentence about something else
_TWINS = 0.75  # of their words, that two sentences of a source share
_SCRAP = 3  # under one in so many of its content words keep nothing of a sentence
_CONDENSED = 1.5  # a paraphrase may be this many times shorter than its source sentence
_WORD_PAIRS_AT_ONCE = 4_000_000
_RULES = 3  # raise this when a change to the code changes any probability


@dataclass(frozen=True)
class ReadSummary:
    """A summary's sentences, with speakers called by their labels. A skipped summary has none."""

    sentences: Sequence[Clauses]
    sources: Floats  # (sentences, source)
    marks: Sequence[Sequence[str]] = ()  # each sentence's details that the source lacks

    @classmethod
    def of(
        cls, summary: Summary, attribution: Attribution, links: Links, premises: Premises
    ) -> "ReadSummary":
        language = premises.index.language
        sentences = [read_clauses(premises.voices.by_label(t), language) for t in summary.texts]
        marks = [[each.text for each in own] for own in links.unmatched]
        return cls(sentences, sureness(attribution), marks)

    def figures(self, at: int, language: str) -> list[Quantity]:
        """List what a sentence's figures may mean, but for those that are marked."""
        text = self.sentences[at].text
        return [
            each
            for each in implied_quantities(text, language)
            if not any(text[each.start : each.end] in mark for mark in self.marks[at])
        ]


@dataclass(frozen=True, slots=True)
class Outcome:
    """One point against one summary.

    Attributes:
        sentences: Those of the summary that bear on it, the closest first.
        features: What an entailment model's answer is weighed with. None if it is not in doubt.
    """

    probability: float
    contradicted: bool = False
    sentences: Sequence[int] = ()
    features: Mapping[str, float] | None = field(default=None, compare=False)

    def record(self) -> Covered:
        covered = self.probability >= COVERED
        return Covered(
            probability=round(self.probability, 4), covered=covered, contradicted=self.contradicted
        )

    def denied(self) -> "Outcome":
        return Outcome(self.probability * _IN_CONFLICT, True, self.sentences, self.features)


class PointScorer:
    """Scores key points with the word vectors that `method` has anyway, so it downloads none."""

    def __init__(self, method: Method) -> None:
        self._model, self._language = (
            method.model if method.name == "fast" else None,
            method.language,
        )
        self.matching: Matching = "vectors" if method.name in ("fast", "accurate") else "words"

    def score(
        self, points: Sequence[Point], summaries: Sequence[ReadSummary], premises: Premises
    ) -> list[list[Outcome]]:
        """Score each summary's points by their words. No summary affects the score of another."""
        index = premises.index
        found = [[_plainly(point, summary, index) for point in points] for summary in summaries]
        doubted = [at for at in range(len(points)) if any(own[at] is None for own in found)]
        claims = [read_clauses(claim_of(points[at], premises), index.language) for at in doubted]
        rows = iter(zip(doubted, claims, strict=True))
        for part in self.features(claims, [each.sentences for each in summaries], index):
            worded = expit(fitted_model(self.matching).logits(part)).tolist()
            for chances, closest, (at, claim) in zip(
                worded, part.closest.tolist(), rows, strict=False
            ):
                for own, summary, chance, order in zip(
                    found, summaries, chances, closest, strict=True
                ):
                    order = order[: len(summary.sentences)]
                    own[at] = own[at] or _worded(points[at], claim, summary, chance, order, index)
        return [[each or Outcome(0) for each in own] for own in found]

    def features(
        self, points: Sequence[Clauses], summaries: Sequence[Sequence[Clauses]], index: SourceIndex
    ) -> Iterator[PointFeatures]:
        """Yield the model's input for so many points at a time as fit in memory."""
        said = sum(len(each.terms) + 1 for own in summaries for each in own)
        longest = max((len(each.terms) for each in points), default=0)
        step = max(1, _WORD_PAIRS_AT_ONCE // (said * longest + 1))
        for start in range(0, len(points), step):
            yield features(points[start : start + step], summaries, index, self._vectors)

    @cached_property
    def _vectors(self) -> WordVectors:
        plain = self.matching == "words"
        return WordVectors(None if plain else static_vectors(self._language, self._model))


def claim_of(point: Point, premises: Premises) -> str:
    """Put a point in the terms of a summary: a turn in the third person, speakers by label."""
    if point.origin:
        return premises.voices.told(premises.source.sentences[int(point.sources.argmax())])
    return premises.voices.by_label(point.clauses.text)


def read_point(
    point: Point,
    outcome: Outcome,
    summary: ReadSummary,
    read: Sequence[Faithfulness | None],
    premises: Premises,
    decides: bool,
) -> Asking[Outcome]:
    """Settle a point by its meaning. `read` is what was found of the summary's own sentences."""
    if not outcome.sentences:
        return outcome
    closest = read[outcome.sentences[0]]
    # A sentence that contradicts the point's own source contradicts the point.
    against = closest.contradicted_by if closest else None
    is_false = against is not None and point.sources[against] >= COVERED
    if outcome.features is None or (point.origin and outcome.probability < _IN_DOUBT):
        return outcome.denied() if is_false and outcome.probability >= COVERED else outcome
    claim, texts = claim_of(point, premises), [each.text for each in summary.sentences]
    if decides:
        entailed, contradicted = yield " ".join(texts), claim
        return replace(outcome, probability=entailed, contradicted=contradicted > LIKELY)
    known = outcome.features
    if max(outcome.probability, known["same source"]) < _NO_CHANCE:
        return outcome
    texts = [in_terms_of(text, claim, premises.index.language) for text in texts]
    forward = backward = yield " ".join(texts[at] for at in sorted(outcome.sentences)), claim
    # A terse note does not entail the fuller point, but follows from it. A longer one cannot.
    wanted = read_clauses(claim, premises.index.language).terms
    is_terse = len(summary.sentences[outcome.sentences[0]].terms) <= len(wanted) + _FEW_MORE
    if forward[0] <= LIKELY and (is_terse or forward[1] > LIKELY):
        backward = yield claim, texts[outcome.sentences[0]]
    opposed = min(forward[1], backward[1])
    features = {
        **known,
        "entailed": log_odds(forward[0]),
        "entailed either way": log_odds(max(forward[0], backward[0])),
        "contradicted": log_odds(forward[1]),
        "contradicted both ways": opposed,
    }
    found = Outcome(mixes().covered.probability(features), False, outcome.sentences, features)
    on_subject = (
        max(float(expit(np.array(known["words"]))), known["same source"]) >= _ON_ITS_SUBJECT
    )
    is_opposed = on_subject and (opposed > LIKELY or (is_false and forward[0] <= LIKELY))
    return found.denied() if outcome.contradicted or is_opposed else found


def _plainly(point: Point, summary: ReadSummary, index: SourceIndex) -> Outcome | None:
    """Settle what needs no model of words: a figure, a copy, or a sentence traced to the point."""
    sentences, language = range(len(summary.sentences)), index.language
    if not sentences:
        return Outcome(0)
    if not point.origin:
        wanted = words(point.clauses.text)
        copies = [at for at in sentences if words(summary.sentences[at].text) == wanted]
        return (
            Outcome(_SURE, False, copies[:1]) if copies and not summary.marks[copies[0]] else None
        )
    links = [
        (at, source)
        for source in point.sources.nonzero()[0].tolist()
        for at in (summary.sources[:, source] >= COVERED).nonzero()[0].tolist()
    ]
    traced = [at for at, source in sorted(links, key=lambda link: -summary.sources[link])]
    if point.figure is None:
        own = {at for at, source in links if _is_mainly_from(source, at, summary, index)}
        if point.origin != FACTS and not _keeps_enough(point, summary):
            return Outcome(0)
        if own or point.origin != FACTS:
            return Outcome(_SURE * bool(own), False, [at for at in traced if at in own][:1])
        return None
    for at in dict.fromkeys([*traced, *sentences]):
        if isinstance(point.figure, str):
            code = "[\\W_]*".join(words(point.figure))
            kept = bool(
                re.search(
                    rf"(?<![^\W_]){code}(?![^\W_])", summary.sentences[at].text, re.IGNORECASE
                )
            )
        else:
            kept = any(agree(each, point.figure) for each in summary.figures(at, language))
        if kept:
            return Outcome(_SURE, False, [at])
    figure = point.figure
    changed = isinstance(figure, Quantity) and any(
        each.kind == figure.kind
        for at in traced
        for mark in summary.marks[at]
        for each in quantities(mark, language)
    )
    return Outcome(0, changed)


def _keeps_enough(point: Point, summary: ReadSummary) -> bool:
    """Tell whether more than a scrap of a source's sentence is anywhere in the summary."""
    wanted = set(point.clauses.terms)
    said = wanted.intersection(term for each in summary.sentences for term in each.terms)
    return _SCRAP * len(said) >= len(wanted)


def drawn_on(summary: ReadSummary, index: SourceIndex) -> set[int]:
    """Return the source sentences that a summary's unmarked sentences mainly come from."""
    return {
        source
        for at, source in np.argwhere(summary.sources >= COVERED).tolist()
        if not summary.marks[at] and _is_mainly_from(source, at, summary, index)
    }


def _is_mainly_from(source: int, at: int, summary: ReadSummary, index: SourceIndex) -> bool:
    """Tell whether a sentence that is traced to `source` takes more than a passing word from it."""
    shared = index.terms[source].intersection(summary.sentences[at].terms)
    is_first = summary.sources[at, source] >= summary.sources[at].max()
    return bool(is_first) or 2 * len(shared) >= len(index.terms[source])


def _worded(
    point: Point,
    claim: Clauses,
    summary: ReadSummary,
    chance: float,
    order: list[int],
    index: SourceIndex,
) -> Outcome:
    """Weigh the words' `chance` with the rule for figures, and choose the sentences to read."""
    shared, linked = _same_source(point, claim, summary, index)
    if shared > chance:
        order = list(dict.fromkeys([linked, *order]))
    lacking = set(claim.terms).difference(summary.sentences[order[0]].terms)
    adds = {at: len(lacking.intersection(summary.sentences[at].terms)) for at in order[1:]}
    second = max(adds, key=adds.__getitem__, default=None)
    read = order[:1] + ([second] if second is not None and adds[second] else [])

    wanted = [each for each in quantities(claim.text, index.language) if each.kind != "code"]
    given = [each for at in order for each in summary.figures(at, index.language)]
    absent = [each for each in wanted if not any(agree(other, each) for other in given)]
    # A figure is changed where the closest sentence has another of its kind in its place.
    closest, implied = summary.sentences[order[0]], implied_quantities(claim.text, index.language)
    unmarked = summary.figures(order[0], index.language)
    changed = any(
        other not in unmarked
        or (other.kind == each.kind != "day" and not any(agree(other, own) for own in implied))
        for each in absent
        for other in quantities(closest.text, index.language)
    )
    features = {
        "words": log_odds(chance),
        "same source": shared,
        "lacks figure": float(bool(absent)),
    }
    probability = max(chance, 0 if absent else 0.75 * shared)
    if _is_about_a_twin(point, claim, summary, order, index):
        return Outcome(probability * _IN_CONFLICT)
    found = Outcome(probability, False, read, features)
    return found.denied() if changed and max(chance, shared) >= _ON_ITS_SUBJECT else found


def _is_about_a_twin(
    point: Point, claim: Clauses, summary: ReadSummary, order: Sequence[int], index: SourceIndex
) -> bool:
    """Tell whether the closest sentence comes from another, nearly equal, sentence of the source.

    Contracts and reports say the same of several parties, and only one word tells them apart.
    """
    if not point.sources.any() or not summary.sources[order[0]].any():
        return False
    ours, theirs = (
        index.terms[int(e.argmax())] for e in (point.sources, summary.sources[order[0]])
    )
    telling = (ours - theirs).intersection(claim.terms)
    said = {term for at in order for term in summary.sentences[at].terms}
    is_twin = len(ours & theirs) >= _TWINS * max(len(ours), len(theirs))
    return is_twin and bool(telling) and not telling & said and bool((theirs - ours) & said)


def _same_source(
    point: Point, claim: Clauses, summary: ReadSummary, index: SourceIndex
) -> tuple[float, int]:
    """Return the evidence that a sentence paraphrases `point`, and which sentence that is.

    Two statements of one source sentence say the same thing, in any words, if each is about as
    long as that sentence. Of a longer one, they may each take another part.
    """
    best, which = 0.0, 0
    for source in point.sources.nonzero()[0].tolist():
        size = max(len(index.terms[source]) / _CONDENSED, 1)
        for at in summary.sources[:, source].nonzero()[0].tolist():
            sure = min(point.sources[source], summary.sources[at, source])
            sizes = len(claim.terms), len(summary.sentences[at].terms)
            evidence = sure * math.prod(min(each / size, 1) for each in sizes)
            best, which = max((best, which), (float(evidence), at))
    return best, which


def novelty(summary: ReadSummary, index: SourceIndex) -> float:
    """Return the share of a summary's content words that the source lacks."""
    terms = [term for sentence in summary.sentences for term in sentence.terms]
    return sum(term not in index.postings for term in terms) / max(len(terms), 1)


def scorer_digest() -> str:
    """Identify the scorer, so that figures from two different ones are never compared."""
    models = [fitted_model(each).model_dump() for each in MATCHINGS]
    return digest(_RULES, models, mixes().model_dump()).hex()
