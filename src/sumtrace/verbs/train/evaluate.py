"""The `evaluate` verb."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TypeVar

import numpy as np

from sumtrace.errors import InputError
from sumtrace.files.checkpoints import load_checkpoint
from sumtrace.files.corpus import Corpus
from sumtrace.protocols import Progress
from sumtrace.reporting.saving import Out, saving
from sumtrace.sentences.splitting import SPLITTER
from sumtrace.summarizers.registry import load_systems
from sumtrace.summarizers.trained import SHIPPED, Scorer
from sumtrace.types.generation import Generation
from sumtrace.types.reading import Reading
from sumtrace.types.settings import Runtime
from sumtrace.types.version import VERSION
from sumtrace.verbs.train.bench import Bench
from sumtrace.verbs.train.examples import Corpora, Example, Labeller, each_of, quiet, summary_size
from sumtrace.verbs.train.result import Evaluation
from sumtrace.verbs.train.settings import Trial

_T = TypeVar("_T")
log = logging.getLogger(__name__)


def evaluate(
    corpora: Corpora,
    systems: str | Sequence[str] = ("debiased",),
    trial: Trial = Trial(),
    *,
    adapt_to: Corpora | None = None,
    reading: Reading = Reading(),
    runtime: Runtime = Runtime(),
    limit: int | None = None,
    cache: bool = True,
    out: Out = None,
    overwrite: bool = False,
    progress: Progress = quiet,
) -> Evaluation:
    """Score `systems` (SPECs) beside Lead and the oracle on a corpus, or on each of several paths.

    `adapt_to` holds references to fit each checkpoint's position prior to: one corpus for all,
    or one for each.
    """
    specs = list(dict.fromkeys([systems] if isinstance(systems, str) else systems))
    scorers = _scorers(specs, runtime)
    others = [spec for spec in specs if _folder(spec) is None]
    if "lead" in others:  # its row is always there
        others.remove("lead")
    named = _named(corpora)
    sizes = _for_each("--sentences", trial.sentences, named)
    given = () if adapt_to is None else each_of(adapt_to)
    pools = _for_each("--adapt-to", given, named)
    if trial.probe and not find_spec("torch"):
        log.info("The position probe is left out: it needs the `torch` extra.")
        trial = replace(trial, probe=False)
    labeller = Labeller(reading, trial.language, cache, progress)
    with saving(out, overwrite) as saver:
        benches = []  # every input is checked before any system is run
        for (name, corpus), size, pool in zip(named.items(), sizes, pools, strict=True):
            examples, skipped = labeller.read(corpus, limit)
            references, unusable = ([], []) if pool is None else labeller.read(pool)
            draws = _draws(references, examples, trial) if references else []
            skipped += [skip for skip in unusable if skip not in skipped]
            size = size or summary_size(examples)
            generation = Generation(sentences=size)
            loaded = load_systems(others, generation, seed=trial.seed, runtime=runtime, cache=cache)
            benches.append((Bench(name, examples, size, draws, trial, progress), loaded, skipped))
        results = {}
        while benches:  # so that each one's memory is freed before the next is run
            bench, loaded, skipped = benches.pop(0)
            results[bench.name] = bench.compare(loaded, scorers, skipped)
        evaluation = Evaluation(
            version=VERSION, splitter=SPLITTER, seed=trial.seed, corpora=results
        )
        saver.finish(evaluation)
    return evaluation


def _folder(spec: str) -> Path | None:
    provider, _, path = spec.partition("/")
    if provider == "checkpoint" and path:
        return Path(path).expanduser()
    return SHIPPED if spec == "debiased" else None


def _scorers(specs: Sequence[str], runtime: Runtime) -> list[tuple[str, Scorer]]:
    """Each checkpoint with its row, which is its strategy if that leaves no doubt, else its SPEC.

    Checkpoints of one strategy share a row if they have a seed each and are otherwise alike.
    """
    found = {s: Scorer(load_checkpoint(f), runtime) for s in specs if (f := _folder(s))}
    abouts = [scorer.about for spec, scorer in found.items() if spec != "debiased"]
    kinds = {
        (a.recipe.strategy, a.architecture, a.prior, a.recipe.documents, a.recipe.beta)
        for a in abouts
    }
    counts = Counter(kind[0] for kind in kinds)
    seeds = Counter((about.recipe.strategy, about.recipe.seed) for about in abouts)
    doubtful = {name for name, count in counts.items() if count > 1}
    doubtful |= {name for (name, _), count in seeds.items() if count > 1}
    rows = []
    for spec, scorer in found.items():
        strategy = scorer.about.recipe.strategy
        rows.append((spec if spec == "debiased" or strategy in doubtful else strategy, scorer))
    return rows


def _named(corpora: Corpora) -> dict[str, Corpus]:
    given = each_of(corpora)
    paths = [each for each in given if isinstance(each, str | PathLike)]
    if not paths:
        return {"corpus": given[0]}
    if len(set(paths)) < len(paths):
        raise InputError("A corpus is given twice. Give each once.")
    names = [Path(path).name.partition(".")[0] for path in paths]
    distinct = all(names) and len(set(names)) == len(names)
    return dict(zip(names if distinct else map(str, paths), paths, strict=True))


def _for_each(flag: str, values: Sequence[_T], corpora: Mapping[str, object]) -> list[_T | None]:
    if len(values) <= 1:
        return [values[0] if values else None] * len(corpora)
    if len(values) != len(corpora):
        raise InputError(
            f"{flag} is given {len(values)} times for {len(corpora)} corpora. Give it once, or "
            "once for each."
        )
    return list(values)


def _draws(pool: Sequence[Example], tested: Sequence[Example], trial: Trial) -> list[list[Example]]:
    """Sets of references, none of them from a document that is being scored."""
    taken = {example.texts for example in tested}
    outside = [example for example in pool if example.texts not in taken]
    if not outside:
        raise InputError(
            "Every document in --adapt-to is also being tested. Give other documents, or test on "
            "only the first ones with --limit."
        )
    if len(outside) <= trial.references:
        log.info("Fitting each prior once, to all %d references.", len(outside))
        return [outside]
    rng = np.random.default_rng(trial.seed)
    draws = (rng.choice(len(outside), trial.references, False) for _ in range(trial.draws))
    return [[outside[index] for index in draw] for draw in draws]
