"""Rahimi et al.'s experiments: validate the method, audit each corpus, and swap documents."""

import functools
import inspect
import logging
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, cast

from sumtrace.errors import InputError
from sumtrace.metrics.settings import Scoring
from sumtrace.reading.corpus import Corpus, read_corpus
from sumtrace.reading.datasets.published import data_set
from sumtrace.reading.tables.labels import read_labels
from sumtrace.reading.tables.records import Tabular
from sumtrace.summarizers.registry import load_systems, named_systems
from sumtrace.types.attribution import Labelled
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Method
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.audit.run import audit
from sumtrace.verbs.reproduce.rahimi import design
from sumtrace.verbs.reproduce.rahimi.claims import rahimi_claims
from sumtrace.verbs.reproduce.rahimi.workload import Pace, Survey, Workload
from sumtrace.verbs.reproduce.result import CorpusRuns, RahimiRuns, Reproduction, TimedStep
from sumtrace.verbs.reproduce.samples import draw
from sumtrace.verbs.reproduce.settings import ReproductionRequest
from sumtrace.verbs.swap.result import Swap
from sumtrace.verbs.swap.run import swap
from sumtrace.verbs.swap.settings import Design
from sumtrace.verbs.train.examples import each_of
from sumtrace.verbs.validate.result import Validation
from sumtrace.verbs.validate.run import validate

_EXTRACTIVE = re.compile(r"(balanced/)?((lead|tail|random|textrank|debiased)(-\d+)?$|checkpoint/)")
log = logging.getLogger(__name__)


class Rahimi:
    """Scores and replies go into the cache as they come, from which a run resumes."""

    method = "paper"

    def __init__(self, request: ReproductionRequest) -> None:
        """Check the systems, and read every corpus through, before anything is traced."""
        self._request, method = request, request.method
        self._corrected = Method("fast", language=method.language, runtime=method.runtime)
        self._systems = {
            name: _asked_once(spec) for name, spec in named_systems(request.systems).items()
        }
        if not request.corpora and not self._systems:
            raise InputError(
                "The public corpora hold no model's summaries. Give a --system to run, or a "
                "corpus with stored summaries, as in --corpus cnndm=PATH."
            )
        load_systems(self._systems, request.generation, seed=0, runtime=method.runtime, cache=False)
        names = request.corpora or (*design.LABELLED, *design.SAMPLE_SIZES)
        found = {name: self._find(name) for name in names}
        self._labelled = {
            name: cast(Tabular, corpus)
            for name, corpus in found.items()
            if name.startswith(design.LABELLED_PREFIX)
        }
        self._corpora = {n: self._sample(n, c) for n, c in found.items() if n not in self._labelled}
        self._unclaimed = _unclaimed(self._corpora)
        self._label_loads = {name: self._label_load(name) for name in self._labelled}
        self._surveys = {name: self._survey(name) for name in self._corpora}

    def steps(self) -> list[TimedStep]:
        method = self._request.method
        measures = [method] if method == self._corrected else [method, self._corrected]
        work: defaultdict[str, list[tuple[Method, Workload]]] = defaultdict(list)
        for name, load in self._label_loads.items():
            rivals = (Method(r, runtime=method.runtime) for r in self._rivals() if ":" not in r)
            work[f"Score methods on {name}"] += [(each, load) for each in (method, *rivals)]
        for name, survey in self._surveys.items():
            loads = {f"Audit {survey.documents:,} documents of {name}": survey.audit}
            if self._swaps(name):
                loads[f"Swap {survey.documents // 2:,} pairs of {name}"] = survey.swap
            for what, load in loads.items():
                work[what] += [(each, load) for each in measures]
        sample = next(list(load.sample) for each in work.values() for _, load in each)
        pace = functools.cache(lambda method: Pace.of(method, sample))
        if self._systems:
            replies = sum(s.documents * (1 + self._swaps(n)) for n, s in self._surveys.items())
            log.info("Each system will write %s summaries, whose time is extra.", f"{replies:,}")
            if len(measures) > 1 and not (self._request.cache and self._request.keep_text):
                log.warning("No reply is stored, so each is asked for again for the other measure.")
        if self._request.quality.judge:
            log.info(
                "The judge gets 5 requests for each summary, or %d if it gives no logprobs.",
                5 * self._request.quality.judge_samples,
            )
        seconds = {what: sum(pace(m).seconds(load) for m, load in w) for what, w in work.items()}
        return [
            TimedStep(what=what, least_seconds=s, most_seconds=s) for what, s in seconds.items()
        ]

    def run(self, result: Reproduction) -> Reproduction:
        runs = RahimiRuns(
            labelled={name: self._validate(name) for name in self._labelled},
            corpora={name: self._experiments(name) for name in self._corpora},
            extractive=tuple(
                name
                for name, system in self._systems.items()
                if _EXTRACTIVE.match(str(getattr(system, "spec", system)))
            ),
        )
        parts = {name: own.warnings for name, own in runs.labelled.items()}
        parts |= {name: own.audit.warnings for name, own in runs.corpora.items()}
        warnings = [f"{name}: {warning}" for name, own in parts.items() for warning in own]
        scored = (own.audit.quality for own in runs.corpora.values())
        for warning in dict.fromkeys(w for each in scored if each for w in each.warnings):
            log.warning("%s", warning)
            warnings.append(warning)
        warnings += self._unclaimed
        found = {"rahimi": runs, "claims": rahimi_claims(runs)}
        return result.model_copy(update=found | {"warnings": tuple(dict.fromkeys(warnings))})

    def _experiments(self, name: str) -> CorpusRuns:
        request, survey = self._request, self._surveys[name]
        log.info("Auditing %s.", name)
        audited = self._audit(name, corrected=False)
        swapped = self._swap(name, request.method, f"{name}-swap") if self._swaps(name) else None
        corrected_audit, corrected_swap = audited, swapped
        if request.method != self._corrected:
            corrected_audit = self._audit(name, corrected=True)
            if swapped:
                corrected_swap = self._swap(name, self._corrected, f"{name}-swap-corrected")
        return CorpusRuns(
            words=survey.words / survey.documents,
            audit=audited,
            corrected_audit=corrected_audit,
            swap=swapped,
            corrected_swap=corrected_swap,
        )

    def _audit(self, name: str, corrected: bool) -> Audit:
        request = self._request
        scored = not corrected and (self._systems or self._surveys[name].stored)
        return audit(
            self._corpora[name],
            self._systems,
            method=self._corrected if corrected else request.method,
            generation=self._generation(name if name in design.SAMPLE_SIZES else None),
            quality=_with_rouge(request.quality) if scored else False,
            key_points="none",
            reading=request.reading,
            keep_text=request.keep_text,
            **self._shared(name, f"{name}-corrected" if corrected else name),
        )

    def _swap(self, name: str, method: Method, folder: str) -> Swap:
        return swap(
            self._corpora[name],
            self._systems,
            method=method,
            design=Design(repeats=0),
            generation=self._generation("pair"),
            reading=self._request.reading,
            keep_text=self._request.keep_text,
            **self._shared(name, folder),
        )

    def _validate(self, name: str) -> Validation:
        log.info("Scoring methods on %s.", name)
        return validate(
            self._labelled[name],
            method=self._request.method,
            compare=self._rivals(),
            encoding=self._request.reading.encoding,
            **self._shared(name, name),
        )

    def _shared(self, name: str, folder: str) -> dict[str, Any]:
        """Return the arguments that every part takes. Each saves a run of its own."""
        request = self._request
        return {
            "limit": request.limit if name in self._labelled else None,
            "seed": request.seed,
            "out": Path(request.out, "runs", folder),
            "overwrite": True,
            "cache": request.cache,
            "progress": lambda what, *counts: request.progress(f"{folder}: {what}", *counts),
        }

    def _rivals(self) -> tuple[str, ...]:
        """Return the methods to compare with. BERTScore is slow, so only `paper` meets it."""
        name = self._request.method.name
        if name == "paper":
            return (*design.BASELINES, *design.SELECTORS)
        return () if name == "bigram" else ("bigram",)

    def _swaps(self, name: str) -> bool:
        paired = name not in (*design.LONG, design.SEVERAL_SOURCES)
        return paired and bool(self._systems) and self._surveys[name].documents > 1

    def _generation(self, preset: str | None) -> Generation:
        generation = self._request.generation
        return replace(generation, prompt=generation.prompt or preset)

    def _sample(self, name: str, corpus: Corpus) -> Corpus:
        request = self._request
        if (size := request.limit or design.SAMPLE_SIZES.get(name)) is None:
            return corpus
        documents, by_sources = read_corpus(corpus, request.reading), name == design.SEVERAL_SOURCES
        return draw(name, documents, size, request.seed, request.progress, by_sources)

    def _find(self, name: str) -> Corpus:
        given = self._request.corpora.get(name)
        first, *others = each_of(data_set(name) if given is None else given)
        if others:
            raise InputError(f"Two corpora are named {name}. Give each its own name.")
        return first

    def _survey(self, name: str) -> Survey:
        request, survey = self._request, Survey()
        for document in read_corpus(self._corpora[name], request.reading):
            survey.add(document, len(self._systems), request.method.language)
            request.progress(f"Reading {name}", survey.documents, None)
        if not survey.references or not survey.words:
            raise InputError(
                f"{name}: the paper compares summaries with human references, and no row has both "
                "a document and one of those. Name their column with --reference-column."
            )
        return survey

    def _label_load(self, name: str) -> Workload:
        articles: defaultdict[str, list[Labelled]] = defaultdict(list)
        for row in read_labels(self._labelled[name], self._request.reading.encoding):
            articles[row.article].append(row)
        load = Workload()
        for rows in islice(articles.values(), self._request.limit):
            load.add(rows[0].source, [row.sentence for row in rows])
        return load


def _unclaimed(corpora: Iterable[str]) -> list[str]:
    """Warn, before any work, of corpora whose names no claim is about."""
    if not (unknown := [name for name in corpora if name not in design.SAMPLE_SIZES]):
        return []
    warning = (
        f"{', '.join(unknown)}: in the tables, but in no claim. The claims are about corpora "
        f"named {', '.join(design.SAMPLE_SIZES)}."
    )
    log.warning("%s", warning)
    return [warning]


def _with_rouge(scoring: Scoring) -> Scoring:
    """Keep Table 8's ROUGE, whichever other metrics are asked for."""
    asked = scoring.metrics if isinstance(scoring.metrics, tuple | list) else (scoring.metrics,)
    return replace(scoring, metrics=("rouge", *asked))


def _asked_once(spec: Any) -> Any:
    """Make a function remember its replies, so that both measures see the same summaries."""
    plain = inspect.isroutine(spec) and not inspect.iscoroutinefunction(spec)
    return functools.cache(spec) if plain else spec
