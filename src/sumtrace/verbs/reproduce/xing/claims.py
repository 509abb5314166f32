"""Xing et al.'s claims (section 3.3), judged from an evaluation."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import stdtrit

from sumtrace.types.base import Estimate
from sumtrace.verbs.reproduce.claims import Case, of_all, within
from sumtrace.verbs.reproduce.result import Claim
from sumtrace.verbs.train.printed import CNNDM, XSUM
from sumtrace.verbs.train.result import Evaluation, TableRow

LITTLE = 0.3  # ROUGE points: a loss smaller than the gain that the paper prints for XSum
_NAMES = {CNNDM: "cnndm", XSUM: "xsum"}
_POINTS = "+z.2f"


def xing_claims(evaluation: Evaluation, beta: float) -> tuple[Claim, ...]:
    """Judge each claim by ROUGE-mean, on the test corpora whose names say cnn or xsum."""
    tested = {
        kind: corpus
        for name, corpus in reversed(evaluation.corpora.items())
        for kind in _NAMES
        if kind in name
    }

    def gap(
        kind: str, system: str, baseline: str = "basic", part: str | None = None, **bounds: float
    ) -> list[Case]:
        corpus = tested.get(kind)
        scope = corpus.subsets.get(part) if corpus and part else corpus
        if scope is None:
            return []
        label = f"{system} minus {baseline} on {part or _NAMES[kind]}"
        found = _gap(scope.systems, system, baseline)
        return [_case(label, found, scope.documents, _POINTS, **bounds)]

    def fewer_in_the_lead(system: str) -> list[Case]:
        rows = tested[XSUM].systems if XSUM in tested else {}
        if not rows or (cell := rows[system].first_tenth) is None:
            return []
        label = f"{system} minus basic, in % of picks on xsum"
        seeds = rows[system].seed_first_tenths, rows["basic"].seed_first_tenths
        found = _across_seeds(cell.against["basic"], *seeds)
        return [_case(label, found, tested[XSUM].documents, "+z.1f", high=0)]

    def claim(name: str, statement: str, where: str, kinds: list[str], cases: list[Case]) -> Claim:
        absent = [_NAMES[kind] for kind in kinds if kind not in tested]
        lacking = "Too few test documents have three oracle sentences."
        if absent:
            lacking, cases = f"No test corpus is named {absent[0]}.", []
        elif beta == 1 and "adversarial" in statement.lower():
            lacking, cases = "The search chose beta 1, which gives the adversary no weight.", []
        return Claim(name=name, statement=statement, where=where, **dict(of_all(cases, lacking)))

    without = _gap(tested[CNNDM].systems, "no-position").value if CNNDM in tested else 0
    return (
        claim(
            "position helps",
            "Without position encodings, ROUGE falls on CNN/DM.",
            "Table 1",
            [CNNDM],
            gap(CNNDM, "no-position", high=0),
        ),
        claim(
            "position misleads",
            "Without position encodings, ROUGE rises on XSum.",
            "Table 1",
            [XSUM],
            gap(XSUM, "no-position", low=0),
        ),
        claim(
            "position alone",
            "Position alone loses less on CNN/DM than content alone does, and loses on XSum.",
            "Table 1",
            [CNNDM, XSUM],
            gap(CNNDM, "only-position", low=without) + gap(XSUM, "only-position", high=0),
        ),
        claim(
            "adversarial gains",
            "Adversarial training raises ROUGE on XSum.",
            "Table 1",
            [XSUM],
            gap(XSUM, "adversarial", low=0),
        ),
        claim(
            "adversarial costs little",
            f"Adversarial training loses little on CNN/DM (under {LITTLE} points).",
            "Table 1",
            [CNNDM],
            gap(CNNDM, "adversarial", low=-LITTLE),
        ),
        claim(
            "shuffling gains",
            "Shuffling raises ROUGE on XSum.",
            "Table 1",
            [XSUM],
            gap(XSUM, "shuffling", low=0),
        ),
        claim(
            "adversarial beats shuffling",
            "Adversarial training beats shuffling on XSum.",
            "Table 1",
            [XSUM],
            gap(XSUM, "adversarial", "shuffling", low=0),
        ),
        claim(
            "learned-mixin loses",
            "Learned-mixin lowers ROUGE on both corpora.",
            "Table 1",
            [CNNDM, XSUM],
            gap(CNNDM, "learned-mixin", high=0) + gap(XSUM, "learned-mixin", high=0),
        ),
        claim(
            "later content",
            "Adversarial training gains where the content is midway or late.",
            "Table 2",
            [CNNDM],
            [c for part in ("middle", "late") for c in gap(CNNDM, "adversarial", part=part, low=0)],
        ),
        claim(
            "fewer lead picks",
            "Shuffling and adversarial training both pick less from the first tenth than basic.",
            "Figure 2",
            [XSUM],
            fewer_in_the_lead("shuffling") + fewer_in_the_lead("adversarial"),
        ),
    )


def _case(label: str, found: Estimate, documents: int, form: str, **bounds: float) -> Case:
    if found.low is None:
        return Case(f"{label} {found.value:{form}} (one seed or document, too few)", None)
    return within(label, found, documents, form=form, **bounds)


def _gap(rows: Mapping[str, TableRow], system: str, baseline: str = "basic") -> Estimate:
    found = rows[system].rouge["mean"].against[baseline]
    return _across_seeds(found, rows[system].seed_means, rows[baseline].seed_means)


def _across_seeds(found: Estimate, seeds: Sequence[float], baselines: Sequence[float]) -> Estimate:
    """Widen a gap's interval over documents to cover seeds too. One seed gives no interval.

    Models with the same seed are paired. One with a single seed is taken to vary as its baseline.
    """
    own, other = np.array(seeds), np.array(baselines)
    if len(other) < 2 or found.error is None:
        return Estimate(value=found.value, low=None, high=None)
    if len(own) == len(other):
        variance = np.var(own - other, ddof=1) / len(other)
    else:
        variance = np.var(other, ddof=1) * (1 / len(own) + 1 / len(other))
    total = found.error**2 + variance
    # Welch and Satterthwaite's degrees of freedom
    freedom = max(total**2 / max(variance**2 / (len(other) - 1), 1e-12), 1)
    reach = max(stdtrit(freedom, 0.975) * total**0.5, (found.high or 0) - found.value)
    return Estimate(value=found.value, low=found.value - reach, high=found.value + reach)
