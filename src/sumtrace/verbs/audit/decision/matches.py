"""Every pair of systems, compared on the documents that both have."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from sumtrace.stats.decisions import FEWEST_UNITS
from sumtrace.types.base import Estimate
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.coverage.measure import Coverage
from sumtrace.verbs.audit.decision import rules
from sumtrace.verbs.audit.decision.entrants import Entrants
from sumtrace.verbs.audit.decision.result import Match
from sumtrace.verbs.audit.errors.measure import Errors
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.ratios import Ratio
from sumtrace.verbs.audit.worker import TracedRow

_UNREAD_ERROR = 0.05  # of a difference in marks and sourceless sentences, as one in errors


class Matches:
    """It comes after the measures that it is given.

    No interval allows for the number of pairs. A system wins only if none is shown to beat it and
    it is shown to beat others, so more systems make that harder, and not easier.
    """

    def __init__(self, coverage: Coverage, errors: Errors, entrants: Entrants) -> None:
        self._coverage, self._errors, self._entrants = coverage, errors, entrants

    def add(self, number: int, traced: TracedRow) -> None:
        """The other measures keep all that this one needs."""

    def fields(self, totals: Totals) -> Fields:
        names, details = sorted(totals.tallies.keys() - {REFERENCE}), self._coverage.details
        covered = {n: r for n in names if (r := self._coverage.overall(n))}
        levels = {name: ratio.level for name, ratio in covered.items()}
        matches = [self._match(a, b, levels, totals.estimator) for a, b in combinations(names, 2)]
        enough = {n: level for n, level in levels.items() if details[n].documents >= FEWEST_UNITS}
        ranking = _ranked(enough, matches)
        behind = {
            match.second if is_first else match.first: lead if is_first else rules.negated(lead)
            for match in matches
            if ranking and ranking[0] in (match.first, match.second) and (lead := match.coverage)
            for is_first in [match.first == ranking[0]]
        }
        level = {name for name, lead in behind.items() if not rules.is_shown(lead)}
        tied = level and {*level, ranking[0]}
        systems = {
            name: {
                "key_points": details[name].model_copy(
                    update={"behind_best": behind.get(name), "tied": name in tied}
                )
            }
            for name in ranking
        }
        return Fields(systems, {"ranking": ranking, "matches": tuple(matches)})

    def _match(self, a: str, b: str, levels: Mapping[str, float], estimator: Estimator) -> Match:
        entrants = self._entrants
        shared = np.intersect1d(entrants.sizes[a].documents, entrants.sizes[b].documents)
        if (units := estimator.units(shared)) < FEWEST_UNITS:
            reason = f"{a} and {b} share {units} documents, and a comparison needs {FEWEST_UNITS}."
            return Match(first=a, second=b, documents=units, answer="cannot tell", reason=reason)
        ours, theirs = (
            rules.is_copy(entrants.source_share(n), entrants.new_words(n)) for n in (a, b)
        )
        errors, by_sentences = self._more_errors(a, b, estimator)
        lead, length = self._lead(a, b, estimator), entrants.length(a, b)
        own = levels.get(a, 0), levels.get(b, 0)
        contest = rules.Contest((a, b), lead, errors, length, own, (ours, theirs), by_sentences)
        answer, winner, reason = rules.settle(contest)
        return Match(
            first=a,
            second=b,
            documents=units,
            answer=answer,
            winner=winner,
            coverage=lead,
            errors=errors,
            length=length,
            reason=reason,
        )

    def _lead(self, a: str, b: str, estimator: Estimator) -> Estimate | None:
        ours, theirs = self._coverage.overall(a), self._coverage.overall(b)
        if not ours or not theirs:
            return None
        paired, details = ours - theirs, self._coverage.details
        units, lead = estimator.units(paired.documents), paired.difference(estimator)
        if not lead or 2 * units < FEWEST_UNITS:
            return None
        units = paired.verified(estimator) or units
        if details[a].verified and details[b].verified:
            return rules.widened(lead, units, 0)
        new = self._entrants.new_words(a), self._entrants.new_words(b)
        loss = rules.wording_loss(*new, max(ours.level, theirs.level))
        return rules.leaning(rules.widened(lead, units, rules.SCORER_ERROR), loss, units)

    def _more_errors(self, a: str, b: str, estimator: Estimator) -> tuple[Estimate, bool]:
        """Estimate how many more errors `a` makes, less false alarms, and say if by sentences."""
        both = self._errors.flags[a], self._errors.flags[b]
        by_sentences = max(each[0].false_alarms for each in both) > rules.MOSTLY_FLAGGED
        by_sentences |= not self._errors.read  # marks grow with length, and nothing allows for that
        ours, theirs = (each[by_sentences] for each in both)
        paired = _as_shares(ours.ratio) - _as_shares(theirs.ratio)
        more = paired.difference(estimator)
        assert more
        error = rules.false_alarm_error(ours.false_alarms, theirs.false_alarms)
        units = paired.verified(estimator) or estimator.units(paired.documents)
        error += _UNREAD_ERROR * (not self._errors.read)
        return rules.widened(more, units, error, theirs.taken_off - ours.taken_off), by_sentences


def _as_shares(ratio: Ratio) -> Ratio:
    """Make each document count once, so that two systems' sentences can be paired."""
    totals, labelled = ratio.totals / ratio.counts, ratio.labelled / ratio.counts
    return Ratio(ratio.documents, totals, np.ones(len(ratio)), labelled)


def _ranked(levels: Mapping[str, float], matches: Sequence[Match]) -> tuple[str, ...]:
    """Order systems by a score whose differences match their paired leads.

    On the same documents, that is their coverage. On different ones, it keeps a system that had
    the easy documents from coming first. Its coverage decides only where no document is shared.
    """
    if not levels:
        return ()
    column = dict(zip(levels, np.eye(len(levels)), strict=True))
    rows = [1e-3 * np.append(column[name], level) for name, level in levels.items()]
    rows += [
        each.documents**0.5
        * np.append(column[each.first] - column[each.second], each.coverage.value)
        for each in matches
        if each.coverage and {each.first, each.second} <= levels.keys()
    ]
    table = np.array(rows)
    scores = dict(
        zip(levels, np.linalg.lstsq(table[:, :-1], table[:, -1])[0].round(7), strict=True)
    )
    return tuple(sorted(levels, key=lambda name: -scores[name]))
