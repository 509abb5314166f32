"""How often each system's summaries say what their sources do not."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sumtrace.entailment.faithfulness import Faithfulness
from sumtrace.text.voices import with_answer
from sumtrace.types.base import Estimate
from sumtrace.types.points import ErrorDetails, Quote
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.quotes import Quotes
from sumtrace.verbs.audit.ratios import Ratio, RatioTally
from sumtrace.verbs.audit.worker import TracedRow

_LEEWAY = 2  # in another domain, false alarms may be this many times as common, or as rare


@dataclass(frozen=True)
class Flags:
    """The share of one system's summaries, or of its sentences, that is flagged."""

    ratio: Ratio
    false_alarms: float  # the share that is put down to false alarms

    def corrected(self, share: float, times: float = 1) -> float:
        """Take the false alarms off a flagged `share`, or so many `times` as many."""
        passed: float = max((1 - self.false_alarms) ** times, 1e-9)
        return max(1 - (1 - share) / passed, 0)

    @property
    def taken_off(self) -> float:
        """How far the share with an error lies below the share that is flagged."""
        return self.ratio.level - self.corrected(self.ratio.level)


class Errors:
    """Where a document was not read, a sentence is flagged if it is marked or has no source."""

    def __init__(self, keep_text: bool) -> None:
        self._tallies: dict[str, RatioTally] = defaultdict(RatioTally)
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._alarms: dict[str, list[tuple[float, ...]]] = defaultdict(list)
        self._quotes: dict[str, Quotes] = defaultdict(lambda: Quotes(keep_text))
        self.read = 0  # documents

    def add(self, number: int, traced: TracedRow) -> None:
        for name, links in traced.links.items():
            pairs = zip(links.unmatched, traced.attributions[name].supported, strict=True)
            flagged = sum(bool(marks) or supported is False for marks, supported in pairs)
            counts = np.array([1, len(links.unmatched)])
            self._tallies[name].add(number, np.array([flagged > 0, flagged]), counts)

    def revise(self, number: int, traced: TracedRow) -> None:
        self.read += any(None not in sentences for sentences in traced.read.values())
        for name, sentences in traced.read.items():
            if len(found := [each for each in sentences if each]) < len(sentences):
                continue
            false = [each for each in found if not each.faithful]
            contradicted = sum(each.contradicted_by is not None for each in false)
            self._tallies[name].read[number] = np.array([bool(false), len(false)])
            self._counts[name].update(
                summaries=1,
                flagged=int(bool(false)),
                sentences=len(found),
                contradicted=contradicted,
                unbacked=len(false) - contradicted,
            )
            chances = [each.false_alarm for each in found]
            expected = 1 - math.prod(1 - each for each in chances), sum(chances)
            doubtful = sum(not each.plainly_false for each in false)
            self._alarms[name].append((*expected, doubtful > 0, doubtful))
            if false:
                self._quote(name, found, traced)

    @cached_property
    def flags(self) -> dict[str, tuple[Flags, Flags]]:
        """By system: of its summaries, and of its sentences."""
        found = {}
        for name, tally in self._tallies.items():
            # Take off as many as its wording would cause, but no more than its doubtful flags.
            alarms = np.reshape(self._alarms[name], (-1, 2, 2)).sum(axis=0).min(axis=0)
            counts = self._counts[name]
            shares = alarms / np.maximum([counts["summaries"], counts["sentences"]], 1)
            of_summaries, of_sentences = map(Flags, tally.ratios(), shares.tolist())
            found[name] = of_summaries, of_sentences
        return found

    def fields(self, totals: Totals) -> Fields:
        systems = {}
        for name in totals.tallies:
            if self._counts[name]:
                summaries, sentences = self.flags[name]
                details = ErrorDetails(
                    **self._counts[name],
                    false_alarms=summaries.false_alarms,
                    sentence_rate=_less_false_alarms(sentences, totals.estimator),
                    examples=self._quotes[name].best,
                )
                rate = _less_false_alarms(summaries, totals.estimator)
                systems[name] = {"error_rate": rate, "errors": details}
        return Fields(systems, {"read": self.read})

    def _quote(self, name: str, found: Sequence[Faithfulness], traced: TracedRow) -> None:
        at, worst = min(enumerate(found), key=lambda each: each[1].probability)
        row, against = traced.row, worst.contradicted_by
        quote = Quote(
            id=row.document.id,
            text=row.summaries[name].texts[at],
            against=None if against is None else with_answer(against, row.source.sentences),
            sentence=at,
            source=against,
        )
        self._quotes[name].offer((against is not None) - worst.probability, quote)


def _less_false_alarms(flags: Flags, estimator: Estimator) -> Estimate:
    """Estimate the share with an error. Each end allows for the false alarms that move it most."""
    ratio = flags.ratio if flags.ratio.verified(estimator) else flags.ratio.closely_read()
    flagged = ratio.share(estimator)
    assert flagged

    def corrected(share: float | None, times: float) -> float | None:
        return None if share is None else flags.corrected(share, times)

    return Estimate(
        value=corrected(flagged.value, 1),
        low=corrected(flagged.low, _LEEWAY),
        high=corrected(flagged.high, 1 / _LEEWAY),
        error=flagged.error and flagged.error / max(1 - flags.false_alarms, 1e-9),
    )
