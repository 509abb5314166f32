"""Fit all the weights of the calibrated methods. weights/README.md says on what.

    python scripts/fit.py [DATA] --work FOLDER [--held-out FOLDER] [--weights NAME...]

The weights go into the package. With --held-out, English weights that leave out a domain go into
FOLDER/news, FOLDER/meetings and FOLDER/papers, and those that leave out a fold of the documents
into FOLDER/0 and so on. Features are kept in --work: empty it after a change to them.
"""

import argparse
from collections.abc import Callable
from functools import cache
from pathlib import Path

import labelled
import numpy as np
import torch
from fit_examples import Examples, examples
from fit_network import Training, averaged, fit_network, regress
from fit_second import doubt_examples, shortlist_examples

from sumtrace.attribution import calibration
from sumtrace.attribution.calibration import AccurateWeights, FastWeights, FittedModel, Thresholds
from sumtrace.attribution.fast import Fast
from sumtrace.attribution.lexicon import Lexicon
from sumtrace.attribution.methods import load_fast
from sumtrace.backends.static import ENGLISH, MULTILINGUAL, static_vectors
from sumtrace.stats.odds import logit
from sumtrace.store.atomic import write_text
from sumtrace.types.base import Record
from sumtrace.types.settings import Method, Runtime

MODELS = {"fast": ENGLISH, "fast-multilingual": MULTILINGUAL}
CROSS_ENCODER = "cross-encoder/stsb-roberta-base"
SHARES = {"news": 1, "meetings": 0.6, "papers": 0.25}
PADDED, XSUM = 0.6, 2  # each article is padded twice, and XSum has a quarter of CNN/DM's rows
OF_NEIGHBOURS = ("before", "after", "answer", "crowd", "window")
PAIRS = Training(hidden=24, steps=1200)
SUPPORT = Training(hidden=12, steps=600, noise=0.15)
LIMITS = Thresholds(missed=0.7, support=0.3, weak=0.7)
# In a language that they never saw, the weights expect too many sources.
MULTILINGUAL_LIMITS = LIMITS.model_copy(update={"missed": 0.4})
WRONGLY_KEPT = 0.08  # of the unrelated sentences that get a second look
FITTED = [name for name, about in labelled.SETS.items() if about.use == "fit"]

Kept = Callable[[Examples], Examples]


class Workshop:
    """Makes each kind of examples once, and keeps it in `work`."""

    def __init__(self, data: Path | None, work: Path, runtime: Runtime) -> None:
        self._work, self._runtime = work, runtime
        self._sets = cache(lambda: {name: labelled.load(name, data) for name in FITTED})

    def fast(self, name: str, kept: Kept) -> FastWeights:
        pairs, support = self._stored(
            [f"{name}-pairs", f"{name}-support"], lambda: self._features(MODELS[name])
        )
        weights = fit_fast(MODELS[name], kept(pairs), kept(support))
        if MODELS[name] != ENGLISH:  # its layers would need torch
            return weights
        (doubts,) = self._stored(
            ["doubts"], lambda: [doubt_examples(self._sets(), self._load(weights))]
        )
        second = fit_second_look(kept(doubts)) if len(kept(doubts).target) else None
        return weights.model_copy(update={"second_look": second})

    def accurate(self, kept: Kept) -> AccurateWeights:
        def read() -> list[Examples]:
            first = self._load(calibration.fast_weights("en")[0])
            model = labelled.RememberingCrossEncoder(CROSS_ENCODER, self._runtime)
            return [shortlist_examples(self._sets(), first, model)]

        (listed,) = self._stored(["shortlists"], read)
        return AccurateWeights(model=CROSS_ENCODER, pairs=regress(kept(listed)), limits=LIMITS)

    def _load(self, weights: FastWeights) -> Fast:
        return load_fast(Method(runtime=self._runtime), weights)

    def _features(self, model: str) -> tuple[Examples, ...]:
        lexicon = Lexicon(static_vectors(model=model), "en", model == ENGLISH)
        return examples(self._sets(), lexicon)

    def _stored(self, names: list[str], make: Callable) -> list[Examples]:
        paths = [self._work / f"{name}.npz" for name in names]
        if not all(path.exists() for path in paths):
            for each, path in zip(make(), paths, strict=True):
                each.save(path)
        return [Examples.load(path) for path in paths]


def balanced(pairs: Examples) -> np.ndarray:
    """Weigh the pairs so that each domain has its share, however many sources its claims have."""
    weight = pairs.weight.astype(np.float64)
    for domain, share in SHARES.items():
        if (own := pairs.in_domain(domain)).any():
            weight[own] *= share / np.sqrt(np.bincount(pairs.claim[own], pairs.target[own])).sum()
    weight[pairs.in_domain("news") & (pairs.form == 1)] *= PADDED
    weight[pairs.of([name for name in FITTED if "xsum" in name])] *= XSUM
    return weight


def fit_fast(model: str, pairs: Examples, support: Examples) -> FastWeights:
    """Average a network that saw every domain with one for prose, and with one for dialogue."""

    def fit(some: Examples) -> FittedModel:
        return fit_network(some, balanced(some), PAIRS)

    spoken, news = pairs.in_domain("meetings"), pairs.in_domain("news")
    # The papers' links are so loose that they would make the one for prose timid.
    written = pairs.where(news if news.any() else ~spoken).without(OF_NEIGHBOURS)
    general, prose = fit(pairs), fit(written)
    return FastWeights(
        model=model,
        prose=averaged(general, prose),
        dialogue=averaged(general, fit(pairs.where(spoken)) if spoken.any() else prose),
        support=fit_network(support, support.weight, SUPPORT),
        limits=LIMITS if model == ENGLISH else MULTILINGUAL_LIMITS,
    )


def fit_second_look(doubts: Examples) -> FittedModel:
    """Fit a regression, and shift it so that it keeps a set share of the unrelated sentences."""
    network = regress(doubts)
    bar = np.quantile(network.stacked_logits(doubts.values[doubts.target == 0].T), 1 - WRONGLY_KEPT)
    intercept = round(float(network.intercepts[0] - bar + logit(LIMITS.support)), 4)
    return FittedModel(inputs=network.inputs, intercepts=(intercept,))


def without(part: str | int) -> Kept:
    """Return a filter that leaves out a domain or a fold."""
    if isinstance(part, str):
        return lambda each: each.where(~each.in_domain(part))
    return lambda each: each.where(each.fold != part)


def save(weights: Record, path: Path) -> None:
    write_text(path, weights.model_dump_json().replace("},", "},\n") + "\n")
    print(path, flush=True)


def main() -> None:
    names = [*MODELS, "accurate"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="A folder of sets. Default: fetch them.")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--held-out", type=Path)
    parser.add_argument("--weights", nargs="+", choices=names, default=names)
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    torch.set_num_threads(1)  # so that the weights do not depend on the number of cores
    workshop = Workshop(args.data, args.work, Runtime(threads=args.threads))
    for name in args.weights:
        folders: dict[Path, Kept] = {calibration.FOLDER: lambda each: each}
        if args.held_out and name != "fast-multilingual":
            parts = (*labelled.FITTED_DOMAINS, *range(labelled.FOLDS))
            folders |= {args.held_out / str(part): without(part) for part in parts}
        for folder, kept in folders.items():
            weights = workshop.accurate(kept) if name == "accurate" else workshop.fast(name, kept)
            save(weights, folder / f"{name}.json")


if __name__ == "__main__":
    main()
