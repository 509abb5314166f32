"""Rahimi et al.'s claims, judged by the run's method and again by the corrected measure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from scipy.special import stdtrit

from sumtrace.types.base import Estimate
from sumtrace.verbs.audit.result import Audit, SystemAudit
from sumtrace.verbs.reproduce.claims import Case, of_all, of_most, unless, within
from sumtrace.verbs.reproduce.rahimi import design
from sumtrace.verbs.reproduce.result import Claim, Judgement, RahimiRuns
from sumtrace.verbs.swap.result import PairedTest, Swap, SystemSwap

_STABLE_WITHIN = 0.05  # of a document's length
_GOOD = {"bertscore": 0.87, "geval": 4.0}  # Appendix C
_NO_SWAP = "It takes a language model to run on cnndm, xsum or samsum: give a --system."


@dataclass(frozen=True)
class _Measure:
    """The audits and swaps of one measure, with only the systems that the claims are about."""

    runs: RahimiRuns
    corrected: bool

    def audited(self, *corpora: str) -> Iterator[tuple[str, Audit, SystemAudit]]:
        for corpus, runs in self.runs.corpora.items():
            audit = runs.corrected_audit if self.corrected else runs.audit
            for name, system in audit.systems.items():
                compared = system.baseline == audit.baseline != name
                if corpus in corpora and compared and name not in self.runs.extractive:
                    yield f"{name} on {corpus}", audit, system

    def swapped(self) -> Iterator[tuple[str, Swap, SystemSwap]]:
        for corpus, runs in self.runs.corpora.items():
            swap = runs.corrected_swap if self.corrected else runs.swap
            for name, system in swap.systems.items() if swap else ():
                if swap and corpus in design.STANDARD and name not in self.runs.extractive:
                    yield f"{name} on {corpus}", swap, system


def rahimi_claims(runs: RahimiRuns) -> tuple[Claim, ...]:
    def claim(name: str, statement: str, where: str, found: Judgement) -> Claim:
        return Claim(name=name, statement=statement, where=where, **dict(found))

    def twice(name: str, statement: str, where: str, by: Callable[[_Measure], Judgement]) -> Claim:
        first = claim(name, statement, where, by(_Measure(runs, corrected=False)))
        return first.model_copy(update={"corrected": by(_Measure(runs, corrected=True))})

    return (
        claim(
            "cross-encoder",
            "The cross-encoder has higher precision and NDCG than bigrams and BERTScore.",
            "Table 1",
            _beats(runs, design.BASELINES, ("xsum", "cnn")),
        ),
        claim(
            "elbow",
            "The elbow rule has higher precision and NDCG than percentiles and Otsu's rule.",
            "Table 7",
            _beats(runs, design.SELECTORS, ("xsum",)),
        ),
        twice(
            "later",
            "On standard documents, every model draws from later than the references do.",
            "Table 2",
            _later,
        ),
        twice(
            "no U shape",
            "On standard documents, no model neglects the middle more than the references do.",
            "Figure 3",
            lambda measure: _keeps_the_middle(measure, design.STANDARD),
        ),
        twice(
            "order changes how much",
            "For most models, the order of two documents changes how much is taken from each.",
            "Table 3",
            _order_matters,
        ),
        twice(
            "order does not change where",
            f"In most cases, order moves the position inside a document by under {_STABLE_WITHIN}.",
            "Table 4",
            _positions_stay,
        ),
        twice(
            "document type",
            "Most models stray further from the references on arXiv than on GovReport.",
            "Table 5",
            _type_matters,
        ),
        twice(
            "not lost in the middle",
            "With several sources, no model neglects the middle more than the references do.",
            "Table 6",
            lambda measure: _keeps_the_middle(measure, (design.SEVERAL_SOURCES,)),
        ),
        claim(
            "quality",
            f"On standard documents, most models score over {_GOOD['bertscore']} by BERTScore.",
            "Table 8",
            _good(runs, "bertscore", "--metric bertscore"),
        ),
        claim(
            "judged quality",
            f"On standard documents, most models score over {_GOOD['geval']:g} by G-Eval.",
            "Table 9",
            _good(runs, "geval", "a --judge"),
        ),
    )


def _beats(runs: RahimiRuns, rivals: Sequence[str], corpora: Sequence[str]) -> Judgement:
    cases = [
        within(f"{rival} minus paper in {score} on {name}", found, validation.articles, high=0)
        for name, validation in runs.labelled.items()
        if validation.signature.method == "paper" and any(corpus in name for corpus in corpora)
        for rival in rivals
        for score, found in validation.compared[rival].differences.items()
        if score in ("precision", "ndcg")
    ]
    sets = " and ".join(f"--corpus {name}" for name in design.LABELLED[: len(corpora)])
    return of_all(cases, f"It takes --method paper, with {sets}.")


def _later(measure: _Measure) -> Judgement:
    cases = [
        unless(
            within(label, system.shift, system.paired, low=0),
            within(label, system.shift, system.paired, high=audit.margin),
        )
        for label, audit, system in measure.audited(*design.STANDARD)
    ]
    return of_all(cases, _no_model(design.STANDARD))


def _keeps_the_middle(measure: _Measure, corpora: Sequence[str]) -> Judgement:
    cases = [
        within(label, system.middle_shift, system.paired, low=-audit.middle_margin)
        for label, audit, system in measure.audited(*corpora)
    ]
    return of_all(cases, _no_model(corpora))


def _order_matters(measure: _Measure) -> Judgement:
    cases = []
    for label, swap, system in measure.swapped():
        effect, margin = system.order_effect, swap.design.margin
        size = _size(effect)
        negligible = within(label, effect, system.groups, -margin, margin)
        some = Case(negligible.words, within(label, size, system.groups, low=0).holds or None)
        cases.append(unless(some, negligible))
    return of_most(cases, _NO_SWAP)


def _positions_stay(measure: _Measure) -> Judgement:
    """The paper takes p > .05 for stability, which any small sample gives. This needs a bound."""
    cases = [
        within(f"{label}, Doc{n}", _interval(test), test.pairs, -_STABLE_WITHIN, _STABLE_WITHIN)
        if (test := document.position)
        else Case(f"{label}, Doc{n} is never drawn on in both orders", None)
        for label, _, system in measure.swapped()
        for n, document in enumerate(system.paper or (), 1)
    ]
    return of_most(cases, _NO_SWAP)


def _type_matters(measure: _Measure) -> Judgement:
    """Compare the sizes of the two shifts, since the paper's divergences have no intervals."""
    science, government = (
        {label.removesuffix(f" on {corpus}"): s for label, _, s in measure.audited(corpus)}
        for corpus in design.LONG
    )
    cases = []
    for name in filter(government.__contains__, science):
        first, second = _size(science[name].shift), _size(government[name].shift)
        words = f"{name} strays {first.value:.3f} on arxiv and {second.value:.3f} on govreport"
        units = min(science[name].paired, government[name].paired)
        further = within(name, first, units, low=second.high or 0).holds
        nearer = within(name, first, units, high=second.low or 0).holds
        cases.append(unless(Case(words, further or None), Case(words, nearer)))
    return of_most(cases, "It takes one language model's summaries of both arxiv and govreport.")


def _good(runs: RahimiRuns, metric: str, flag: str) -> Judgement:
    cases = [
        within(
            f"{metric} of {name} on {corpus}", score, own.scored[metric], _GOOD[metric], form=".3f"
        )
        for corpus, each in runs.corpora.items()
        if corpus in design.STANDARD and each.audit.quality
        for name, own in each.audit.quality.systems.items()
        if name not in runs.extractive
        if (score := own.scores.get(metric))
    ]
    return of_most(cases, f"It takes {flag}, on a language model's summaries.")


def _no_model(corpora: Sequence[str]) -> str:
    return f"It takes a language model's summaries of {' or '.join(corpora)}."


def _size(effect: Estimate) -> Estimate:
    """Return an effect without its sign."""
    if effect.low is None or effect.high is None:
        return Estimate(value=abs(effect.value), low=None, high=None)
    nearest = max(effect.low, -effect.high, 0)
    return Estimate(value=abs(effect.value), low=nearest, high=max(-effect.low, effect.high))


def _interval(test: PairedTest) -> Estimate:
    """Recover a paired t-test's 95% interval from its difference and its p."""
    if test.p is None:
        return Estimate(value=test.difference, low=None, high=None)
    t = -stdtrit(test.pairs - 1, max(test.p, 1e-12) / 2)

    reach = stdtrit(test.pairs - 1, 0.975) * abs(test.difference) / max(t, 1e-12)
    return Estimate(
        value=test.difference, low=test.difference - reach, high=test.difference + reach
    )
