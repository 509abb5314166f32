"""Xing et al.'s experiment: train every strategy, search beta, and evaluate."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from sumtrace.attribution.attributor import Attributor
from sumtrace.errors import InputError
from sumtrace.reading.corpus import Corpus, read_corpus
from sumtrace.reading.datasets.published import data_set
from sumtrace.store.checkpoints import save_checkpoint
from sumtrace.summarizers.registry import load_systems, named_systems
from sumtrace.types.base import Estimate
from sumtrace.types.reading import Reading
from sumtrace.types.training import Trained
from sumtrace.verbs.reproduce.result import BetaTrial, Reproduction, TimedStep, XingRuns
from sumtrace.verbs.reproduce.samples import draw
from sumtrace.verbs.reproduce.settings import ReproductionRequest
from sumtrace.verbs.reproduce.xing.claims import xing_claims
from sumtrace.verbs.reproduce.xing.design import ONE_SEED, SEEDED, SWAPPED_DOCUMENTS
from sumtrace.verbs.swap.run import swap
from sumtrace.verbs.swap.settings import Design
from sumtrace.verbs.train.evaluate import evaluate
from sumtrace.verbs.train.examples import Example, Labeller, each_of
from sumtrace.verbs.train.presets import architecture_for
from sumtrace.verbs.train.printed import CNNDM, XSUM
from sumtrace.verbs.train.run import require_torch
from sumtrace.verbs.train.settings import Strategy, Trial
from sumtrace.verbs.train.validation import hold_out

Part = tuple[Corpus, Reading]

_PUBLIC = dict.fromkeys(("train", "validation", "cnndm", "xsum"))
_VALIDATION = re.compile(r".*valid|(.*[_-])?(val|dev)($|[_-])")
log = logging.getLogger(__name__)


class Xing:
    """Each finished epoch and each model's scores go into the cache, from which a run resumes."""

    method = "bigram"  # which traces an extract exactly

    def __init__(self, request: ReproductionRequest) -> None:
        """Check every option, and read all but the training corpus, before any training."""
        require_torch()
        if not request.keep_text:
            raise InputError("Training keeps its texts in the cache. Use --no-cache instead.")
        self._request, self._runtime = request, request.method.runtime
        self._training = replace(request.training, strategy="adversarial", seed=request.seed)
        architecture_for(self._training)
        Attributor(request.method, request.cache)
        load_systems(
            request.systems, request.generation, seed=0, runtime=self._runtime, cache=False
        )
        self._labeller = Labeller(
            request.reading, self._training.language, request.cache, request.progress
        )
        given = request.corpora or _PUBLIC
        training = [name for name in given if "train" in name]
        validation = [name for name in given if _VALIDATION.match(name) and name not in training]
        tests = [name for name in given if name not in (*training, *validation)]
        if not training or not tests:
            raise InputError(
                "Give a corpus to train on and one to test on: --corpus train=PATH --corpus "
                "cnndm=PATH. Add validation=PATH and xsum=PATH, or a NAME alone to fetch it."
            )
        if not any(kind in name for name in tests for kind in (CNNDM, XSUM)):
            log.warning("No test corpus is named cnndm or xsum, so no claim can be judged.")
        if request.seeds == 1:
            log.warning("With one seed, no claim can be judged: a gap may be the luck of training.")
        self._tests = {name: self._test(name) for name in tests}
        self._tested = {name: self._labeller.read(c)[0] for name, c in self._tests.items()}
        self._held = self._read(self._parts(validation, "validation"))
        self._train = self._parts(training, "train")

    def steps(self) -> list[TimedStep]:
        from sumtrace.verbs.reproduce.xing.timing import xing_steps

        tested = [example for examples in self._tested.values() for example in examples]
        return xing_steps(self._request, self._train, tested)

    def run(self, result: Reproduction) -> Reproduction:
        request = self._request
        examples, held = self._read(self._train), self._held
        if not held:
            examples, held = hold_out(examples)
        warnings = _overlaps(examples, {"validation": held, **self._tested})
        beta, searched, models = self._trained(examples, held)
        checkpoints = {name: f"checkpoint/{self._folder(name)}" for name in (*searched, *models)}
        evaluation = evaluate(
            self._tests,
            {name: checkpoints[name] for name in models} | named_systems(request.systems),
            Trial(language=self._training.language, seed=request.seed),
            reading=request.reading,
            runtime=self._runtime,
            cache=request.cache,
            progress=request.progress,
            generation=request.generation,
        )
        first_seeds = {
            about.recipe.strategy: checkpoints[name]
            for name, about in models.items()
            if about.recipe.seed == request.seed
        }
        on_validation = self._order_effects({name: checkpoints[name] for name in searched}, held)
        runs = XingRuns(
            evaluation=evaluation,
            models=models,
            beta=beta,
            beta_search=tuple(
                BetaTrial(
                    beta=about.recipe.beta or 0,
                    rouge=about.history[-1].rouge or 0,
                    adversary_accuracy=about.history[-1].adversary_accuracy,
                    order_effect=on_validation.get(name),
                )
                for name, about in searched.items()
            ),
            order_effects=self._order_effects(first_seeds, next(iter(self._tested.values()))),
        )
        found = {"xing": runs, "claims": xing_claims(evaluation, beta), "warnings": warnings}
        return result.model_copy(update=found)

    def _trained(
        self, examples: Sequence[Example], held: Sequence[Example]
    ) -> tuple[float, dict[str, Trained], dict[str, Trained]]:
        """Return the best beta, the search's models and Table 1's, each saved under its name.

        One pretraining for each seed serves basic and every beta.
        """
        from sumtrace.verbs.train.phases import EpochsInMemory
        from sumtrace.verbs.train.strategies import device_for, fit, prepare, vectors_for

        request, device = self._request, device_for(self._runtime)
        vectors = vectors_for(self._training, self._runtime)
        data = prepare(examples, held, vectors, request.cache, request.progress)
        epochs = request.cache or EpochsInMemory()

        def train(name: str, strategy: Strategy, seed: int, beta: float) -> Trained:
            log.info("Training %s.", name)
            training = replace(self._training, strategy=strategy, seed=seed, betas=(beta,))
            checkpoint = fit(
                data,
                training,
                device,
                epochs,
                lambda what, done, total: request.progress(f"{name}: {what}", done, total),
            )
            save_checkpoint(self._folder(name), checkpoint)
            return checkpoint.about

        searched = {
            f"beta-{beta:g}": train(f"beta-{beta:g}", "adversarial", request.seed, beta)
            for beta in self._training.betas
        }
        best = max(searched.values(), key=lambda about: about.history[-1].rouge or 0)
        beta = best.recipe.beta or 0.0
        seeds = range(request.seed, request.seed + request.seeds)
        models = {
            f"{strategy}-{seed}": train(f"{strategy}-{seed}", strategy, seed, beta)
            for strategy in (SEEDED[0], *ONE_SEED, *SEEDED[1:])  # the order of Table 1
            for seed in (seeds if strategy in SEEDED else seeds[:1])
        }
        return beta, searched, models

    def _order_effects(
        self, checkpoints: Mapping[str, str], examples: Sequence[Example]
    ) -> dict[str, Estimate]:
        """Measure how much more each model picks from the first of two articles."""
        request = self._request
        texts = list(dict.fromkeys(example.texts for example in examples))[:SWAPPED_DOCUMENTS]
        if len(texts) < 2:
            return {}
        swapped = swap(
            [{"document_sentences": list(sentences)} for sentences in texts],
            checkpoints,
            method=request.method,
            design=Design(repeats=0),
            seed=request.seed,
            cache=request.cache,
            progress=request.progress,
        )
        return {name: system.order_effect for name, system in swapped.systems.items()}

    def _parts(self, names: Sequence[str], split: str) -> list[Part]:
        given = (self._request.corpora.get(name) for name in names)
        parts = [part for g in given for part in each_of(data_set("cnndm") if g is None else g)]
        reading = replace(self._request.reading, split=split)
        return self._sample(split, [(part, reading) for part in parts])

    def _test(self, name: str) -> Corpus:
        given = self._request.corpora.get(name)
        first, *others = each_of(data_set(name) if given is None else given)
        if others:
            raise InputError(f"Two test corpora are named {name}. Give each its own name.")
        return self._sample(name, [(first, self._request.reading)])[0][0]

    def _sample(self, name: str, parts: list[Part]) -> list[Part]:
        """Return the parts of a corpus, or with a limit one draw from all of them."""
        request = self._request
        if request.limit is None or not parts:
            return parts
        documents = chain.from_iterable(read_corpus(*part) for part in parts)
        drawn = draw(name, documents, request.limit, request.seed, request.progress)
        return [(drawn, request.reading)]

    def _read(self, parts: Sequence[Part]) -> list[Example]:
        examples: list[Example] = []
        for corpus, reading in parts:
            found, skipped = replace(self._labeller, reading=reading).read(corpus)
            examples += found
            if skipped:
                log.warning("Skipped %d rows with no document or no reference.", len(skipped))
        return examples

    def _folder(self, name: str) -> Path:
        return self._request.out / "models" / name


def _overlaps(
    trained: Sequence[Example], others: Mapping[str, Sequence[Example]]
) -> tuple[str, ...]:
    """Warn of documents that the models learn from and are then scored on."""
    seen, warnings = {example.texts for example in trained}, []
    for name, examples in others.items():
        if count := sum(example.texts in seen for example in examples):
            warnings.append(
                f"{count:,} of the {len(examples):,} documents of {name} are also in the training "
                "corpus, which flatters every trained model."
            )
            log.warning("%s", warnings[-1])
    return tuple(warnings)
