"""The `evaluate` verb."""

import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TypeVar

import numpy as np

from sumtrace.errors import InputError
from sumtrace.protocols import Progress
from sumtrace.reading.corpus import Corpus
from sumtrace.reading.datasets.presets import HUB_PREFIX
from sumtrace.reporting.saving import Out, saving
from sumtrace.store.checkpoints import load_checkpoint
from sumtrace.summarizers.registry import Systems, load_systems, named_systems
from sumtrace.summarizers.trained import SHIPPED, SentenceScorer
from sumtrace.text.splitting.sources import SPLITTER
from sumtrace.types.generation import Generation
from sumtrace.types.reading import Reading
from sumtrace.types.settings import Runtime
from sumtrace.types.version import VERSION
from sumtrace.verbs.train.bench import Bench, ScoredCheckpoint
from sumtrace.verbs.train.examples import Corpora, Example, Labeller, each_of, quiet, summary_size
from sumtrace.verbs.train.printed import tested_in_paper
from sumtrace.verbs.train.result import Evaluation
from sumtrace.verbs.train.settings import Trial

_T = TypeVar("_T")
log = logging.getLogger(__name__)


def evaluate(
    corpora: Corpora | Mapping[str, Corpus],
    systems: Systems = ("debiased",),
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
    generation: Generation = Generation(),
) -> Evaluation:
    """Score summarizers by ROUGE beside Lead and the oracle, as Xing et al. do.

    A corpus's stored summaries are scored too, each system on the documents that it covers.

    Args:
        corpora: A corpus with references, a list of paths, or a mapping of names to corpora.
        systems: SPECs or functions, or a mapping of names to them, as `audit` takes.
        trial: The summaries' length, how priors are fitted, and whether to probe.
        adapt_to: References to fit each checkpoint's position prior to: one corpus for all, or
            one for each.
        reading: How the corpora are read.
        runtime: Where models run.
        limit: Use the first so many documents of each corpus.
        cache: Whether labels, replies and checkpoints' scores are kept and reused.
        out: A folder for the run and its report.
        overwrite: Replace a run in `out`.
        progress: A function that is called with what is being done, how much is finished, and the
            total.
        generation: How systems other than checkpoints are run.
    """
    others = named_systems(systems)
    folders = {name: folder for name, spec in others.items() if (folder := _folder(spec))}
    entrants = _entrants(folders, runtime)
    # Lead's row is always there.
    others = {n: spec for n, spec in others.items() if n not in folders and not n == spec == "lead"}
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
            size = size or generation.sentences or summary_size(examples)
            sized = replace(generation, sentences=size)
            loaded = load_systems(others, sized, seed=trial.seed, runtime=runtime, cache=cache)
            bench = Bench(name, examples, size, draws, trial, cache, progress)
            printed = tested_in_paper(_with_split(name, corpus, corpora, reading), size)
            benches.append((bench, loaded, skipped, printed))
        results = {}
        while benches:  # so that each one's memory is freed before the next is run
            bench, loaded, skipped, printed = benches.pop(0)
            results[bench.name] = bench.compare(loaded, entrants, skipped, printed)
            for system, usage in results[bench.name].usage.items():
                for note in usage.notes:
                    log.warning("%s on %s: %s", system, bench.name, note)
        evaluation = Evaluation(
            version=VERSION, splitter=SPLITTER, seed=trial.seed, corpora=results
        )
        saver.finish(evaluation)
    return evaluation


def _folder(spec: object) -> Path | None:
    """Return the folder of the checkpoint that `spec` names, if it names one."""
    if not isinstance(spec, str):
        return None
    provider, _, path = spec.partition("/")
    if provider == "checkpoint" and path:
        return Path(path).expanduser()
    return SHIPPED if spec == "debiased" else None


def _entrants(folders: Mapping[str, Path], runtime: Runtime) -> list[ScoredCheckpoint]:
    """Load each checkpoint. Its row is its strategy if that leaves no doubt, and else its name.

    Checkpoints of one strategy share a row if they have a seed each and are otherwise alike, and
    are called by their SPEC or STRATEGY-SEED.
    """
    found = {name: load_checkpoint(folder) for name, folder in folders.items()}
    abouts = [checkpoint.about for name, checkpoint in found.items() if name != "debiased"]
    kinds = {
        (a.recipe.strategy, a.architecture, a.prior, a.recipe.documents, a.recipe.beta)
        for a in abouts
    }
    counts = Counter(kind[0] for kind in kinds)
    seeds = Counter((about.recipe.strategy, about.recipe.seed) for about in abouts)
    doubtful = {name for name, count in counts.items() if count > 1}
    doubtful |= {name for (name, _), count in seeds.items() if count > 1}
    entrants = []
    for name, checkpoint in found.items():
        strategy, seed = checkpoint.about.recipe.strategy, checkpoint.about.recipe.seed
        unnamed = name.startswith("checkpoint/") or name == f"{strategy}-{seed}"
        shares = unnamed and strategy not in doubtful
        scorer = SentenceScorer(checkpoint, runtime)
        entrants.append(ScoredCheckpoint(strategy if shares else name, scorer, checkpoint.identity))
    return entrants


def _named(corpora: Corpora | Mapping[str, Corpus]) -> dict[str, Corpus]:
    if isinstance(corpora, Mapping):
        return dict(corpora)
    given = each_of(corpora)
    paths = [each for each in given if isinstance(each, str | PathLike)]
    if not paths:
        return {"corpus": given[0]}
    if len(set(paths)) < len(paths):
        raise InputError("A corpus is given twice. Give each once.")
    names = [Path(path).name.partition(".")[0] for path in paths]
    distinct = all(names) and len(set(names)) == len(names)
    return dict(zip(names if distinct else map(str, paths), paths, strict=True))


def _with_split(name: str, corpus: Corpus, corpora: object, reading: Reading) -> str:
    """Return a corpus's name with its split, as far as that is known.

    A hub corpus has the split that was asked for, and so has one that the caller named, unless
    its file's name says otherwise.
    """
    path = Path(corpus) if isinstance(corpus, str | PathLike) else Path()
    if re.search(r"train|(?<![a-z])(val|dev)", path.name.lower()):
        return path.name
    is_known = isinstance(corpora, Mapping) or path.as_posix().startswith(HUB_PREFIX)
    return f"{name.partition(':')[0].removesuffix('test')} {reading.split}" if is_known else name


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
    """Draw sets of references, none of them from a document that is being scored."""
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
