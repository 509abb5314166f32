"""Each system's finding: its profile, its contrast with the baseline, and its verdict."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sumtrace.types.base import Estimate
from sumtrace.types.generation import Usage
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit import caveats
from sumtrace.verbs.audit.estimator import FEWEST_LABELLED
from sumtrace.verbs.audit.figures import Figures
from sumtrace.verbs.audit.measure import Totals
from sumtrace.verbs.audit.position.contrasts import Contrast, contrast
from sumtrace.verbs.audit.position.explanations import explain
from sumtrace.verbs.audit.position.verdicts import judge
from sumtrace.verbs.audit.result import EVEN, LABELS, Caveat, Profile, SystemAudit, baseline_words
from sumtrace.verbs.audit.settings import Comparison


class Findings:
    """`uncalibrated` is the method's name, if its error on paraphrase is unknown."""

    def __init__(
        self,
        totals: Totals,
        profiles: Mapping[str, Profile],
        comparison: Comparison,
        uncalibrated: str | None,
        labelled_by: str | None,
    ) -> None:
        self._totals, self._profiles, self._uncalibrated = totals, profiles, uncalibrated
        self._labelled_by = labelled_by
        self._contrasts = {name: self._contrast(name) for name in totals.baselines}
        self._judgements = judge(self._contrasts, comparison)
        self._agreed = self._agreeing(comparison)
        if self._agreed:
            self._contrasts |= self._agreed
            self._judgements = judge(self._contrasts, comparison)

    def _contrast(self, name: str, with_labels: bool = True) -> Contrast:
        totals = self._totals
        sides = totals.tallies[name], totals.baselines[name]
        return contrast(*sides, totals.informative, totals.estimator, with_labels=with_labels)

    def _agreeing(self, comparison: Comparison) -> dict[str, Contrast]:
        """Find the verdicts that labels would take away only by being few, and keep them.

        Such labels agree with tracing, and leave a wider interval than its bound does.
        """
        open_ = [
            name
            for name, each in self._contrasts.items()
            if each.labelled and self._judgements[name].verdict == "inconclusive"
        ]
        if self._uncalibrated or not open_:
            return {}
        traced = {name: self._contrast(name, with_labels=False) for name in open_}
        rulings = judge(self._contrasts | traced, comparison)
        return {
            name: each
            for name, each in traced.items()
            if rulings[name].verdict != "inconclusive"
            and _adds_nothing(self._contrasts[name].position.estimate, each.position.estimate)
            and _holds(self._contrasts[name].middle.estimate, each.middle.estimate.value)
        }

    def system(self, name: str, usage: Usage | None) -> SystemAudit:
        said = [*caveats.cuts(usage), *self._losses(name, "its")]
        if name not in self._contrasts:
            return self._baseline(name, usage, said)
        against, judgement = self._contrasts[name], self._judgements[name]
        documents = self._totals.tallies[name].placed.documents
        said += caveats.copies(len(documents), self._totals.estimator.units(documents))
        baseline = self._totals.baseline if self._totals.baselines[name] else EVEN
        sides = [name] if baseline == EVEN else [name, baseline]
        if baseline != EVEN:
            said += self._losses(baseline, "the baseline's")
        unlabelled = [sides[at] for at in against.one_sided]
        if self._uncalibrated and (unlabelled or not against.labelled):
            said.append(caveats.uncalibrated(self._uncalibrated))
        words = explain(judgement, against, baseline) + self._about_labels(name, unlabelled)
        if any(self._denied(side) for side in sides):
            judgement = replace(
                judgement, verdict="inconclusive", documents_needed=None, labels_needed=None
            )
            words = (
                "The labels say that next to none of the sentences has a source, so there is no "
                "position to compare. If those rows are still to do, leave them out: an empty "
                "list means no source."
            )
        elif judgement.verdict == "equivalent" and any(
            caveats.too_little_left(self._profiles[side]) for side in sides
        ):
            judgement = replace(judgement, verdict="inconclusive")
            words = (
                "What remains draws from the same parts of the source, but too much is left out "
                "to say that of the whole."
            )
        return SystemAudit(
            **dict(self._profiles[name]) | {"corrected": bool(against.labelled)},
            **vars(judgement),
            baseline=baseline,
            paired=against.paired,
            raw_shift=against.raw_shift,
            length_matched_shift=against.equal_length and against.equal_length.shift,
            explanation=" ".join([*(caveat.text for caveat in said), words]),
            pooled=against.pooled,
            usage=usage,
            caveats=tuple(said),
        )

    def losses(self) -> Iterator[str]:
        """Warn of each system that has much left out."""
        for name in self._profiles:
            if said := " ".join(caveat.text for caveat in self._losses(name, "its")):
                yield f"{'The reference' if name == REFERENCE else name}: {said}"

    def notes(self) -> Iterator[str]:
        """Warn of labels that are too few to use."""
        tallies = self._totals.tallies
        few = [n for n, each in self._profiles.items() if tallies[n].labels and not each.labelled]
        if few:
            yield (
                f"Labels do not correct the figures of {', '.join(few)}. That takes sentences "
                f"labelled with a source in {FEWEST_LABELLED} documents."
            )

    def _about_labels(self, name: str, unlabelled: Sequence[str]) -> str:
        """Say what labels did to a shift. `unlabelled` names a side that still needs some."""
        against, by = self._contrasts[name], self._labelled_by
        if name in self._agreed:
            return " The labels agree with this, but are still too few to make it more precise."
        if not against.labelled:
            return ""
        words = f" This is corrected by labels on {against.sentences:,} sentences."
        if by != LABELS:
            words = (
                f" This is corrected by {against.labelled:,} model-labelled documents, so it is "
                f"only as good as {by}."
            )
        for side in unlabelled:
            words += f" They cover one side only: label {baseline_words(side)} too."
        return words

    def _losses(self, name: str, whose: str) -> list[Caveat]:
        tally = self._totals.tallies[name]
        sourceless = len(tally.summaries) - len(tally.placed)
        return list(caveats.losses(self._profiles[name], sourceless, whose))

    def _denied(self, name: str) -> bool:
        """Tell whether labels of "none" are why a system has no corrected position."""
        denied = sum(each.truth is None for each in self._totals.tallies[name].labels)
        return denied >= FEWEST_LABELLED and not self._profiles[name].labelled

    def _baseline(self, name: str, usage: Usage | None, said: list[Caveat]) -> SystemAudit:
        places = Figures.of(self._totals.tallies[name].placed, "position")
        nothing = self._totals.estimator.difference(places.exactly(0))
        words = "This is the baseline that the others are compared with."
        return SystemAudit(
            **dict(self._profiles[name]),
            **dict.fromkeys(("shift", "raw_shift", "middle_shift"), nothing),
            **dict.fromkeys(("length_matched_shift", "documents_needed", "pooled")),
            baseline=name,
            paired=self._totals.estimator.units(places.documents),
            verdict="equivalent",
            explanation=" ".join([*(caveat.text for caveat in said), words]),
            usage=usage,
            caveats=tuple(said),
        )


def _holds(estimate: Estimate, value: float) -> bool:
    return estimate.low is None or estimate.high is None or estimate.low <= value <= estimate.high


def _adds_nothing(labelled: Estimate, traced: Estimate) -> bool:
    widths = [(each.high or 0) - (each.low or 0) for each in (labelled, traced)]
    return _holds(labelled, traced.value) and widths[0] > widths[1]
