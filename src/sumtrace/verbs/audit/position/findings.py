"""Each system's finding: its profile, its contrast with the baseline, and its verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from sumtrace.types.generation import Usage
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit import caveats
from sumtrace.verbs.audit.estimator import FEWEST_LABELLED
from sumtrace.verbs.audit.figures import Figures
from sumtrace.verbs.audit.measure import Totals
from sumtrace.verbs.audit.position.contrasts import contrast
from sumtrace.verbs.audit.position.explanations import explain
from sumtrace.verbs.audit.position.verdicts import judge
from sumtrace.verbs.audit.result import EVEN, LABELS, Caveat, Profile, SystemAudit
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
        self._contrasts = {
            name: contrast(totals.tallies[name], baseline, totals.informative, totals.estimator)
            for name, baseline in totals.baselines.items()
        }
        self._judgements = judge(self._contrasts, comparison)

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
        unlabelled = [side for side in sides if not self._profiles[side].labelled]
        if self._uncalibrated and (unlabelled or not against.labelled):
            said.append(caveats.uncalibrated(self._uncalibrated))
        labels = "labelled documents"
        if self._labelled_by != LABELS:
            labels = f"model-labelled documents, so it is only as good as {self._labelled_by}"
        words = explain(judgement, against, baseline, labels, unlabelled)
        if any(self._denied(side) >= FEWEST_LABELLED for side in unlabelled):
            judgement = replace(
                judgement, verdict="inconclusive", documents_needed=None, labels_needed=None
            )
            words = (
                "The labels deny the sources that the shift rests on. If those rows are still to "
                "do, leave them out, since an empty list means no source."
            )
        elif judgement.verdict == "equivalent" and any(
            caveats.too_little_left(self._profiles[side]) for side in sides
        ):
            judgement = replace(judgement, verdict="inconclusive")
            words = "What remains shows no shift, but too much is left out to call that a match."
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
        """Warn of the figures that have too few labels."""
        if not self._labelled_by:
            return
        positions = [name for name, profile in self._profiles.items() if not profile.labelled]
        shifts = [name for name, each in self._contrasts.items() if not each.labelled]
        for figure, names, needs in (
            ("position", positions, "its summary is labelled with a source"),
            ("shift", shifts, "both a system and its baseline are labelled"),
        ):
            if names:
                yield (
                    f"Labels do not correct the {figure} of {', '.join(names)}. That takes "
                    f"{FEWEST_LABELLED} documents in which {needs}."
                )

    def _losses(self, name: str, whose: str) -> list[Caveat]:
        tally = self._totals.tallies[name]
        sourceless = len(tally.summaries) - len(tally.placed)
        return [
            *caveats.losses(self._profiles[name], sourceless, whose),
            *caveats.sourceless_by_labels(self._denied(name), len(tally.labels), whose),
        ]

    def _denied(self, name: str) -> int:
        """Count the summaries that the labels give no source."""
        return sum(each is None for each in self._totals.tallies[name].labels.values())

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
