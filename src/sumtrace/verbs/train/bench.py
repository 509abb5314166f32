"""One test corpus, on which systems are run and scored."""

import functools
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from sumtrace.errors import DocumentError, ModelError
from sumtrace.metrics.rouge import Rouge
from sumtrace.protocols import Progress
from sumtrace.sentences.cleaning import split_summary
from sumtrace.sentences.splitting import split_source
from sumtrace.stats.positions import spread
from sumtrace.summarizers.running import System
from sumtrace.summarizers.selection import Selector
from sumtrace.summarizers.trained import Scorer, with_prior
from sumtrace.types.base import Floats, Skipped
from sumtrace.verbs.train.examples import Example
from sumtrace.verbs.train.prior import fit_lead, source_weights
from sumtrace.verbs.train.result import ROUGES, CorpusEvaluation
from sumtrace.verbs.train.settings import Trial
from sumtrace.verbs.train.tables import Run, table_1, table_2

_BINS = 10
_PROBE_DOCUMENTS, _FEWEST_FOR_A_PROBE = 1500, 20

Picks = tuple[int, ...]


class Bench:
    """What several systems share is worked out once: their inputs, and an extract's ROUGE."""

    def __init__(
        self,
        name: str,
        examples: Sequence[Example],
        sentences: int,
        draws: Sequence[Sequence[Example]],
        trial: Trial,
        progress: Progress,
    ) -> None:
        self.name, self._examples, self._sentences, self._draws = name, examples, sentences, draws
        self._trial, self._progress = trial, progress
        self._rouge = Rouge(trial.language, ROUGES[:-1])
        self._scored = functools.cache(self._score)
        self._inputs: dict[tuple[str, bytes], Floats] = {}

    def compare(
        self,
        systems: Mapping[str, System],
        scorers: Sequence[tuple[str, Scorer]],
        skipped: Sequence[Skipped],
    ) -> CorpusEvaluation:
        """Scorers with the same name share a row."""
        first = [tuple(range(len(e.texts))[: self._sentences]) for e in self._examples]
        best = [tuple(sorted(example.oracle.picks)) for example in self._examples]
        runs = defaultdict(list, lead=[self._extracts(first)], oracle=[self._extracts(best)])
        for name, system in systems.items():
            runs[name].append(self._system(f"{name} on {self.name}", system))
        for name, scorer in scorers:
            what = f"{name} (seed {scorer.about.recipe.seed}) on {self.name}"
            unadapted, adapted = self._checkpoint(what, scorer)
            runs[name].append(unadapted)
            if adapted:
                runs[f"{name}+prior"].append(adapted)
        return CorpusEvaluation(
            documents=len(self._examples),
            sentences=self._sentences,
            systems=table_1(self.name, runs, self._trial.seed),
            subsets=table_2(self._examples, runs, self._trial.seed),
            skipped=tuple(skipped),
        )

    def _system(self, name: str, system: System) -> Run:
        sources = [
            split_source(example.document, self._trial.language) for example in self._examples
        ]
        replies = system.run(sources, lambda done: self._progress(name, done, len(sources)))
        texts, picks = [], []
        for example, reply in zip(self._examples, replies, strict=True):
            if isinstance(reply, DocumentError):  # every row of a table has the same documents
                raise ModelError(f"{name} failed on the document {example.document.id}: {reply}")
            texts.append(reply.text)
            picks += [] if reply.selected is None else [reply.selected]
        if len(picks) == len(texts):
            return self._extracts(picks)
        summaries = (split_summary(text, self._trial.language).texts for text in texts)
        return Run(np.array([self._scored(i, summary) for i, summary in enumerate(summaries)]))

    def _checkpoint(self, name: str, scorer: Scorer) -> tuple[Run, Run | None]:
        """With its own prior, and averaged over the priors fitted to each draw of references."""
        own = scorer.about.prior.lead
        fitted = self._fitted_leads(scorer)
        selection = self._trial.selection or scorer.about.architecture.selection
        picks: dict[float, list[Picks]] = {lead: [] for lead in (own, *fitted)}
        probed = []
        for done, example in enumerate(self._examples, 1):
            states, selector = self._encode(scorer, example), Selector(example.texts)
            scores = scorer.score(states)
            for lead, made in picks.items():
                made.append(selector.select(with_prior(scores, lead), self._sentences, selection))
            if done <= _PROBE_DOCUMENTS:
                probed.append(states)
            self._progress(name, done, len(self._examples))
        runs = {lead: self._extracts(made) for lead, made in picks.items()}
        result = None
        if self._trial.probe and len(probed) >= _FEWEST_FOR_A_PROBE:
            from sumtrace.verbs.train.adversary import probe

            result = probe(probed, self._trial.seed)
        unadapted = Run(runs[own].rouge, runs[own].histogram, result, own)
        if not fitted:
            return unadapted, None
        rouge = np.mean([runs[lead].rouge for lead in fitted], axis=0)
        histogram = np.mean([np.asarray(runs[lead].histogram) for lead in fitted], axis=0)
        return unadapted, Run(rouge, histogram, None, float(np.mean(fitted)))

    def _fitted_leads(self, scorer: Scorer) -> list[float]:
        drawn = {example.key: example for draw in self._draws for example in draw}
        scores = {key: scorer.score(self._encode(scorer, e)) for key, e in drawn.items()}
        return [
            fit_lead([scores[e.key] for e in draw], [source_weights(e.oracle) for e in draw])
            for draw in self._draws
        ]

    def _encode(self, scorer: Scorer, example: Example) -> Floats:
        revision = scorer.about.architecture.vectors_revision
        if revision is None:  # each lexical model has its own lexicon
            return scorer.encode(scorer.read(example.texts))
        if (key := (revision, example.key)) not in self._inputs:
            self._inputs[key] = np.asarray(scorer.read(example.texts))
        return scorer.encode(self._inputs[key])

    def _extracts(self, picks: Sequence[Picks]) -> Run:
        rouge, histograms = [], []
        for index, (example, picked) in enumerate(zip(self._examples, picks, strict=True)):
            rouge.append(self._scored(index, tuple(example.texts[pick] for pick in picked)))
            if picked:
                shares = np.bincount(picked, minlength=len(example.texts)) / len(picked)
                histograms.append(spread(shares, _BINS))
        return Run(np.array(rouge), np.mean(histograms, axis=0) if histograms else None)

    def _score(self, index: int, summary: tuple[str, ...]) -> tuple[float, ...]:
        found = self._rouge.compare(self._examples[index].reference, summary)
        points = [100 * score for score in found.values()]
        return *points, sum(points) / len(points)
