"""Rahimi et al.'s claims, judged by the run's method and again by the corrected measure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from scipy.special import stdtrit

from sumtrace.types.base import Estimate
from sumtrace.verbs.audit.result import Audit, SystemAudit
from sumtrace.verbs.audit.settings import Comparison
from sumtrace.verbs.quality.result import Quality
from sumtrace.verbs.reproduce.claims import Case, of_all, of_most, unless, within
from sumtrace.verbs.reproduce.rahimi import design
from sumtrace.verbs.reproduce.result import Claim, Judgement, RahimiRuns
from sumtrace.verbs.swap.result import PairedTest, Swap, SystemSwap

_STABLE_WITHIN = 0.05  # of a document's length
_GOOD = {"bertscore": 0.87, "geval": 4.0}  # Appendix C
_BERTSCORE_MODEL = ("roberta-large@", "|layer 17|")  # other models and layers have other scales
_KEEPS_THE_MIDDLE = (
    f"no model's share of the middle third is over {Comparison.middle_margin} below the "
    "references'."
)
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
            f"On standard documents, {_KEEPS_THE_MIDDLE}",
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
            f"With several sources, {_KEEPS_THE_MIDDLE}",
            "Table 6",
            lambda measure: _keeps_the_middle(measure, (design.SEVERAL_SOURCES,)),
        ),
        claim(
            "quality",
            f"On standard documents, most models score over {_GOOD['bertscore']} by BERTScore.",
            "Table 8",
            _good(runs, "bertscore", "--metric bertscore with its default model"),
        ),
        claim(
            "judged quality",
            f"On standard documents, most models score over {_GOOD['geval']:g} by G-Eval, as "
            "this run's judge rates them on sumtrace's prompts.",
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
    cases = []
    for label, audit, system in measure.audited(*design.STANDARD):
        later = within(label, system.shift, system.paired, low=0)
        no_later = within(label, system.shift, system.paired, high=audit.margin)
        cases.append(unless(later, no_later))
    return of_all(cases, _no_model(design.STANDARD))


def _keeps_the_middle(measure: _Measure, corpora: Sequence[str]) -> Judgement:
    cases = []
    for label, audit, system in measure.audited(*corpora):
        cases.append(within(label, system.middle_shift, system.paired, low=-audit.middle_margin))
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
    """Compare the sizes of the shifts, since the paper's divergences have no intervals.

    A model that takes both ends of a paper moves only the middle's share, so that counts too.
    """
    science, government = (
        {label.removesuffix(f" on {corpus}"): s for label, _, s in measure.audited(corpus)}
        for corpus in design.LONG
    )
    cases = []
    for name in filter(government.__contains__, science):
        own, other = science[name], government[name]
        units, further, nearer, words = min(own.paired, other.paired), [], [], []
        for shift, what in (("shift", "position"), ("middle_shift", "the middle's share")):
            first, second = _size(getattr(own, shift)), _size(getattr(other, shift))
            further.append(within(name, first, units, low=second.high or 0).holds)
            nearer.append(within(name, first, units, high=second.low or 0).holds)
            words.append(f"{first.value:.3f} against {second.value:.3f} in {what}")
        holds = True if any(further) and not any(nearer) else False if all(nearer) else None
        cases.append(Case(f"{name} strays {', and '.join(words)}", holds))
    return of_most(cases, "It takes one language model's summaries of both arxiv and govreport.")


def _good(runs: RahimiRuns, metric: str, flag: str) -> Judgement:
    cases = [
        within(
            f"{metric} of {name} on {corpus}", score, own.scored[metric], _GOOD[metric], form=".3f"
        )
        for corpus, each in runs.corpora.items()
        if corpus in design.STANDARD and each.audit.quality
        if metric != "bertscore" or _on_the_papers_scale(each.audit.quality)
        for name, own in each.audit.quality.systems.items()
        if name not in runs.extractive
        if (score := own.scores.get(metric))
    ]
    return of_most(cases, f"It takes {flag}, on a language model's summaries.")


def _on_the_papers_scale(quality: Quality) -> bool:
    return all(part in quality.signature.get("bertscore", "") for part in _BERTSCORE_MODEL)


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
