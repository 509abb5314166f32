"""One test corpus, on which systems are run and scored."""

import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from sumtrace.errors import InputError
from sumtrace.metrics.rouge import Rouge
from sumtrace.protocols import Progress
from sumtrace.stats.positions import spread
from sumtrace.store.cache import Cache, digest
from sumtrace.summarizers.rows import RunTally, make_rows
from sumtrace.summarizers.running import Runner
from sumtrace.summarizers.selection import Selector
from sumtrace.summarizers.trained import SentenceScorer, with_prior
from sumtrace.types.base import Floats, Skipped
from sumtrace.types.text import REFERENCE, Document, Row
from sumtrace.verbs.train.examples import Example
from sumtrace.verbs.train.prior import fit_lead, source_weights
from sumtrace.verbs.train.result import ROUGES, CorpusEvaluation, Probe
from sumtrace.verbs.train.settings import Trial
from sumtrace.verbs.train.tables import SystemScores, table_1, table_2

_BINS = 10
_PROBE_DOCUMENTS, _FEWEST_FOR_A_PROBE = 1500, 20

Picks = tuple[int, ...]


@dataclass(frozen=True)
class ScoredCheckpoint:
    """A checkpoint to score. Those with the same `row` are seeds of one system."""

    row: str
    scorer: SentenceScorer
    identity: str  # a digest of its weights and settings


class Bench:
    """Scores systems on one corpus, working out only once their inputs and an extract's ROUGE."""

    def __init__(
        self,
        name: str,
        examples: Sequence[Example],
        sentences: int,
        draws: Sequence[Sequence[Example]],
        trial: Trial,
        cache: bool,
        progress: Progress,
    ) -> None:
        self.name, self._examples, self._sentences, self._draws = name, examples, sentences, draws
        self._trial, self._progress = trial, progress
        self._cache = Cache("evaluations", enabled=cache)
        self._rouge = Rouge(trial.language, ROUGES[:-1])
        self._scored = functools.cache(self._score)
        self._inputs: dict[tuple[str, bytes], Floats] = {}

    def compare(
        self,
        systems: Mapping[str, Runner],
        entrants: Sequence[ScoredCheckpoint],
        skipped: Sequence[Skipped],
        printed: str | None,
    ) -> CorpusEvaluation:
        """Score Lead, the oracle, the corpus's stored summaries, `systems` and `entrants`.

        `printed` is which of the paper's test sets this is, if any.
        """
        first = [tuple(range(len(e.texts))[: self._sentences]) for e in self._examples]
        best = [tuple(sorted(example.oracle.picks)) for example in self._examples]
        scored = {"lead": [self._extracts(first)], "oracle": [self._extracts(best)]}
        rows_of_entrants = {entrant.row for entrant in entrants}
        if taken := sorted(systems.keys() & {*scored, *rows_of_entrants}):
            raise InputError(f"Two systems are called {taken[0]!r}. Give one another name.")
        documents = [
            _with_free_names(example.document, {*scored, *systems, *rows_of_entrants})
            for example in self._examples
        ]
        stored = dict.fromkeys(name for document in documents for name in document.summaries)
        run_tally = RunTally(systems)
        if stored or systems:
            batch = make_rows(documents, systems, self._trial.language, self._on_reply)
            run_tally.add(batch)
            scored |= {name: [self._summaries(name, batch.rows)] for name in (*stored, *systems)}
        for entrant in entrants:
            rows_filled = entrant.row, f"{entrant.row}+prior"
            for row, scores in zip(rows_filled, self.score(entrant), strict=False):
                scored.setdefault(row, []).append(scores)
        return CorpusEvaluation(
            documents=len(self._examples),
            sentences=self._sentences,
            systems=table_1(printed, scored, self._trial.seed),
            subsets=table_2(printed, self._examples, scored, self._trial.seed),
            skipped=(*skipped, *(skip for skip in run_tally.skipped if skip.system != REFERENCE)),
            usage=run_tally.usage(),
        )

    def _on_reply(self, name: str, done: int) -> None:
        self._progress(f"{name} on {self.name}", done, len(self._examples))

    def _summaries(self, name: str, rows: Sequence[Row]) -> SystemScores:
        picks = [row.replies[name].selected if name in row.replies else None for row in rows]
        if None not in picks:
            return self._extracts([picked or () for picked in picks])
        rouge = np.full((len(rows), len(ROUGES)), np.nan)
        for index, row in enumerate(rows):
            if name in row.summaries:
                rouge[index] = self._scored(index, row.summaries[name].texts)
        return SystemScores(rouge)

    def score(self, entrant: ScoredCheckpoint) -> list[SystemScores]:
        """Score a checkpoint, or find its scores in the cache, so that a stopped run resumes."""
        documents = [[e.key.hex() for e in part] for part in (self._examples, *self._draws)]
        key = digest(entrant.identity, documents, self._sentences, asdict(self._trial))
        stored = TypeAdapter(list[tuple[Any, Any, Probe | None, float | None]])
        if (found := self._cache.get([key]).get(key)) is None:
            what = f"{entrant.row} (seed {entrant.scorer.about.recipe.seed}) on {self.name}"
            found = stored.dump_json(
                [
                    (each.rouge.tolist(), np.asarray(each.shares).tolist(), each.probe, each.lead)
                    for each in self._checkpoint(what, entrant.scorer)
                ]
            )
            self._cache.put({key: found})
        return [
            SystemScores(np.array(rouge), np.array(shares), probe, lead)
            for rouge, shares, probe, lead in stored.validate_json(found)
        ]

    def _checkpoint(self, name: str, scorer: SentenceScorer) -> list[SystemScores]:
        """Score it with its own prior, then on average with those fitted to each draw, if any."""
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
        unadapted = SystemScores(runs[own].rouge, runs[own].shares, result, own)
        if not fitted:
            return [unadapted]
        rouge = np.mean([runs[lead].rouge for lead in fitted], axis=0)
        shares = np.mean([np.asarray(runs[lead].shares) for lead in fitted], axis=0)
        return [unadapted, SystemScores(rouge, shares, None, float(np.mean(fitted)))]

    def _fitted_leads(self, scorer: SentenceScorer) -> list[float]:
        drawn = {example.key: example for draw in self._draws for example in draw}
        scores = {key: scorer.score(self._encode(scorer, e)) for key, e in drawn.items()}
        return [
            fit_lead([scores[e.key] for e in draw], [source_weights(e.oracle) for e in draw])
            for draw in self._draws
        ]

    def _encode(self, scorer: SentenceScorer, example: Example) -> Floats:
        revision = scorer.about.architecture.vectors_revision
        if revision is None:  # each lexical model has its own lexicon
            return scorer.encode(scorer.read(example.texts))
        if (key := (revision, example.key)) not in self._inputs:
            self._inputs[key] = np.asarray(scorer.read(example.texts))
        return scorer.encode(self._inputs[key])

    def _extracts(self, picks: Sequence[Picks]) -> SystemScores:
        rouge, shares = [], []
        for index, (example, picked) in enumerate(zip(self._examples, picks, strict=True)):
            rouge.append(self._scored(index, tuple(example.texts[pick] for pick in picked)))
            weights = np.isin(np.arange(len(example.texts)), picked) / max(len(picked), 1)
            shares.append(spread(weights, _BINS))
        return SystemScores(np.array(rouge), np.array(shares))

    def _score(self, index: int, summary: tuple[str, ...]) -> tuple[float, ...]:
        found = self._rouge.compare(self._examples[index].reference, summary)
        points = [100 * score for score in found.values()]
        return *points, sum(points) / len(points)


def _with_free_names(document: Document, taken: Collection[str]) -> Document:
    """Rename the stored summaries whose names other rows of the table have."""
    stored = document.summaries.items()
    return replace(document, summaries={f"{n} (stored)" if n in taken else n: t for n, t in stored})
