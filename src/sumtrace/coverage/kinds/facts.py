"""A source's amounts, dates, identifiers, commitments and decisions, as key points."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from sumtrace.attribution.phrases.clauses import read_clauses
from sumtrace.coverage.kinds.own import OwnKinds
from sumtrace.coverage.kinds.statements import LABELS, classify
from sumtrace.coverage.placing import Point
from sumtrace.text.quantities import Quantity, quantities
from sumtrace.text.voices import said
from sumtrace.text.words import words
from sumtrace.types.base import Floats
from sumtrace.types.points import AMOUNT, COMMITMENT, DATE, DECISION, FACTS, IDENTIFIER
from sumtrace.types.settings import Method
from sumtrace.types.text import Source

STATED = 0.5  # a sentence is of a kind at this probability
IMPORTANT = 0.7  # from here up, a missing fact is worth a second call
_IMPORTANCE = {COMMITMENT: 1.0, AMOUNT: 0.6, DECISION: 0.8, IDENTIFIER: 0.5, DATE: 0.4}
BUILT_IN = tuple(_IMPORTANCE)
_MONEY, _OWN_KIND = 0.9, 0.85
_LEAST_COUNT = 10  # "two payments" is no amount
_USUAL, _FEWEST_DOCUMENTS = 0.3, 5  # a sentence in so many of the documents is a script's
# Capitals and digits together, a number after #, a long run of digits, or an e-mail address.
_CODE = re.compile(
    r"(?<![\w$€£.,-])(?:(?=[A-Z\d-]*\d)(?=[A-Z\d-]*[A-Z])(?!COVID)[A-Z\d][A-Z\d-]{2,30}[A-Z\d]"
    r"|(?<=#)\d{2,}|\d{3}-\d{3,4}(?:-\d{4})?|\d{4,}|[\w.+-]{1,64}@\w[\w.-]{1,64}\w)(?![\w%]|[.,]\d)"
)
_ASKS = {
    AMOUNT: "State every sum of money and every other amount, exactly as it is given.",
    DATE: "State every date, time and deadline.",
    IDENTIFIER: "State every reference, such as an order, ticket or account number.",
    COMMITMENT: "List every action item: who will do what, and by when.",
    DECISION: "State every decision that was made, and by whom.",
}


def prompt_line(kind: str) -> str:
    """Return a line for a prompt, which asks for facts of `kind`."""
    return _ASKS.get(kind, f"State every {kind} that the source mentions.")


def plural(kind: str) -> str:
    return f"{kind}s" if kind in _ASKS else f'facts of the kind "{kind}"'


def usual_sentences(sources: Iterable[Source]) -> frozenset[str]:
    """Return what many of the `sources` say in the same words, such as a recording notice."""
    distinct = {frozenset(_key(text) for text in _spoken(source)) for source in sources}
    counts = Counter(key for own in distinct for key in own)
    least = max(_USUAL * len(distinct), _FEWEST_DOCUMENTS)
    return frozenset(key for key, count in counts.items() if count >= least)


class FactFinder:
    """Commitments, decisions and small talk are known in English only."""

    def __init__(
        self,
        method: Method,
        own: Mapping[str, Sequence[str]] | None = None,
        usual: Collection[str] = (),
    ) -> None:
        self._language, self._usual = method.language, usual
        self._own = OwnKinds(own or {}, method.language, method.runtime)

    def find(self, source: Source) -> tuple[list[Point], list[bool]]:
        """Return the facts in their order, each once, and which sentences are only small talk."""
        texts = _spoken(source)
        chances, own = self._classify(texts), self._own.find(texts)
        facts: dict[object, Point] = {}
        routine = []
        for at, (text, (*stated, small_talk)) in enumerate(
            zip(texts, chances.tolist(), strict=True)
        ):
            is_usual = bool(self._usual) and _key(text) in self._usual
            routine.append(is_usual or small_talk >= max(STATED, *stated))
            found = [] if routine[-1] else list(self._facts(text, stated))
            found += [(kind, None, _OWN_KIND) for kind in own[at]]
            for kind, figure, importance in found:
                name = figure.normal if isinstance(figure, Quantity) else figure or _key(text)
                clauses = read_clauses(source.sentences[at].text, self._language)
                point = Point(clauses, np.zeros(len(texts)), kind, FACTS, figure, importance)
                facts.setdefault((kind, name), point).sources[at] = 1
        return list(facts.values()), routine

    def with_kinds(self, points: Sequence[Point]) -> list[Point]:
        """Give each of the user's or an LLM's points the kind that best describes it, if any."""
        texts = [point.clauses.text for point in points]
        kinded = []
        for point, text, own in zip(points, texts, self._own.find(texts), strict=True):
            found = self._facts(text, self._classify([text])[0, :-1].tolist())
            kind, *_ = max(found, key=lambda fact: fact[2], default=(None,))
            kinded.append(replace(point, kind=own[0] if own else kind))
        return kinded

    def _classify(self, texts: Sequence[str]) -> Floats:
        return classify(texts) if self._language == "en" else np.zeros((len(texts), len(LABELS)))

    def _facts(
        self, text: str, stated: Sequence[float]
    ) -> Iterator[tuple[str, Quantity | str | None, float]]:
        """Yield each fact of a sentence: its kind, its figure or code, and its importance."""
        if is_statement := max(stated) >= STATED:
            kind = LABELS[stated.index(max(stated))]
            yield kind, None, _IMPORTANCE[kind] * (1 + max(stated)) / 2
        figures = quantities(text, self._language)
        for code in _CODE.finditer(text):
            inside = [q for q in figures if q.start < code.end() and code.start() < q.end]
            is_counted = code[0].isdigit() and code[0].endswith("00")
            if not is_counted and all(q.kind in ("number", "code") for q in inside):
                figures = tuple(each for each in figures if each not in inside)
                yield IDENTIFIER, code[0], _IMPORTANCE[IDENTIFIER]
        for each in figures:
            is_small_count = each.kind == "number" and each.value in range(_LEAST_COUNT)
            if each.is_amount and not is_small_count:
                yield AMOUNT, each, _MONEY if each.kind == "money" else _IMPORTANCE[AMOUNT]
            # "Today" and "four days" are a date only as the deadline of something.
            elif is_statement if each.kind in ("day", "duration") else each.is_date:
                yield DATE, each, _IMPORTANCE[DATE]


def _spoken(source: Source) -> list[str]:
    pairs = zip(source.texts, source.sentences, strict=True)
    return [said(text, sentence.speaker) for text, sentence in pairs]


def _key(text: str) -> str:
    return " ".join(words(text))
