"""Quality over a corpus: scores are added batch by batch, and only numbers are kept."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from numbers import Real
from statistics import fmean, stdev

import numpy as np

from sumtrace.errors import InputError
from sumtrace.metrics.registry import load_metrics
from sumtrace.metrics.settings import Scoring, Setup
from sumtrace.metrics.unscored import Unscored
from sumtrace.stats.bootstrap import mean_estimate
from sumtrace.stats.decisions import holm
from sumtrace.text.splitting.sources import SPLITTER
from sumtrace.text.words import count_words
from sumtrace.types.base import Skipped
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime
from sumtrace.types.text import REFERENCE, Row
from sumtrace.types.version import VERSION
from sumtrace.verbs.quality.result import Difference, Quality, SystemQuality


class QualityTally:
    """Scores rows with each metric, which may also have a `signature`, `bounds` and `notes`.

    The cache gets scores and no text, so it may stay on in a run that keeps no text.
    """

    def __init__(
        self,
        scoring: Scoring = Scoring(),
        generation: Generation = Generation(),
        *,
        language: str = "en",
        runtime: Runtime = Runtime(),
        cache: bool = True,
    ) -> None:
        self._metrics = load_metrics(Setup(scoring, generation, language, runtime, cache))
        self._metric_of: dict[str, str] = {}  # by score
        self._baseline = scoring.baseline
        self._documents = 0
        self._words: dict[str, list[int]] = defaultdict(list)
        # score, then system, then the document's number
        self._scores: dict[str, dict[str, dict[int, float]]] = {}
        self._skipped: list[Skipped] = []

    def add(self, rows: Sequence[Row]) -> None:
        summaries = [
            (number, row, system)
            for number, row in enumerate(rows, self._documents)
            for system in row.summaries
            if system != REFERENCE
        ]
        self._documents += len(rows)
        cases = [(r.source, r.summaries.get(REFERENCE), r.summaries[s]) for _, r, s in summaries]
        for _, row, system in summaries:
            self._words[system].append(sum(map(count_words, row.summaries[system].texts)))
        for name, metric in self._metrics.items():
            scored = list(metric.score(cases))
            if len(scored) != len(cases) or not all(isinstance(s, Mapping) for s in scored):
                raise InputError(f"The metric {name} must return a dict for each case, in a list.")
            for (number, row, system), scores in zip(summaries, scored, strict=True):
                for score, value in scores.items():
                    self._check(name, score, value, row.document.id)
                    self._scores.setdefault(score, {}).setdefault(system, {})[number] = float(value)
                if not scores:
                    why = scores.reason if isinstance(scores, Unscored) else "it gave no score"
                    skip = Skipped(id=row.document.id, system=system, reason=f"no {name}: {why}")
                    self._skipped.append(skip)

    def result(self, seed: int) -> Quality:
        if self._baseline is not None and self._baseline not in self._words:
            names = ", ".join(self._words)
            raise InputError(f"The baseline {self._baseline!r} is not among the systems: {names}.")
        metrics = self._metrics.items()
        return Quality(
            signature={"version": VERSION, "splitter": SPLITTER, "seed": str(seed)}
            | {name: str(getattr(metric, "signature", "your own")) for name, metric in metrics},
            documents=self._documents,
            scores=tuple(self._scores),
            systems={system: self._system(system, seed) for system in self._words},
            comparisons=tuple(d for score in self._scores for d in self._compare(score, seed)),
            skipped=tuple(self._skipped),
            warnings=tuple(note for _, metric in metrics for note in getattr(metric, "notes", ())),
        )

    def _check(self, name: str, score: str, value: object, document: str) -> None:
        if not isinstance(value, Real) or not math.isfinite(value):
            raise InputError(
                f"The metric {name} gave {value!r} as {score} of document {document}. Return a "
                "number, or an empty dict to skip the summary."
            )
        taken = score in SystemQuality.model_fields or hasattr(SystemQuality, str(score))
        if taken or not isinstance(score, str) or self._metric_of.setdefault(score, name) != name:
            raise InputError(f"The metric {name} cannot name a score {score!r}. Choose another.")

    def _bounds(self, score: str) -> tuple[float, float]:
        return getattr(self._metrics[self._metric_of[score]], "bounds", (-math.inf, math.inf))

    def _system(self, system: str, seed: int) -> SystemQuality:
        scores = {
            score: list(by[system].values()) for score, by in self._scores.items() if system in by
        }
        return SystemQuality(
            documents=len(self._words[system]),
            words=fmean(self._words[system]),
            scored={score: len(values) for score, values in scores.items()},
            deviations={score: stdev(v) if len(v) > 1 else None for score, v in scores.items()},
            **{
                score: mean_estimate(np.array(values), seed, bounds=self._bounds(score))
                for score, values in scores.items()
            },
        )

    def _compare(self, score: str, seed: int) -> list[Difference]:
        by = self._scores[score]
        pairs = list(combinations(by, 2))
        if self._baseline is not None:
            pairs = [
                (self._baseline, s) for s in by if s != self._baseline and self._baseline in by
            ]
        shared = {
            (a, b): [by[b][number] - value for number, value in by[a].items() if number in by[b]]
            for a, b in pairs
        }
        tests = {
            pair: mean_estimate(np.array(differences), seed, test=True)
            for pair, differences in shared.items()
            if len(differences) > 1
        }
        adjusted = holm([test.p or 1 for test in tests.values()])
        return [
            Difference(
                score=score,
                system=system,
                baseline=baseline,
                documents=len(shared[baseline, system]),
                difference=test.model_copy(update={"p": p}),
            )
            for ((baseline, system), test), p in zip(tests.items(), adjusted, strict=True)
        ]
