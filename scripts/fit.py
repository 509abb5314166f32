"""Fit all the weights of the calibrated methods. weights/README.md says on what.

    python scripts/fit.py DATA --work FOLDER [--held-out FOLDER] [--weights NAME]...

The weights go into the package. With --held-out, those that leave out each domain in turn go into
FOLDER/news, FOLDER/meetings and FOLDER/papers, and those that leave out each fold of the documents
into FOLDER/0 and so on. Features are kept in --work: empty it after a change to them.
"""

import argparse
from functools import cache
from pathlib import Path

import labelled
import numpy as np
import torch
from fit_examples import Examples, examples
from fit_network import Training, averaged, fit_network

from sumtrace.attribution import calibration
from sumtrace.attribution.calibration import FastWeights, Network, Thresholds
from sumtrace.attribution.lexicon import Lexicon
from sumtrace.backends.static import ENGLISH, MULTILINGUAL, static_vectors
from sumtrace.files.atomic import write_text
from sumtrace.types.base import Record

MODELS = {"fast": ENGLISH, "fast-multilingual": MULTILINGUAL}
SHARES = {"news": 1, "meetings": 0.6, "papers": 0.25}  # the papers' links are loose
PADDED, XSUM = 0.6, 2  # each article is padded twice, and XSum has a quarter of CNN/DM's rows
OF_NEIGHBOURS = ("before", "after", "answer", "crowd", "window")
PAIRS = Training(hidden=24, steps=1200)
SUPPORT = Training(hidden=12, steps=600, noise=0.15)
LIMITS = Thresholds(missed=0.7, support=0.35, weak=0.7, spread=0.39)
FITTED = [name for name, about in labelled.SETS.items() if about.use == "fit"]


def read_examples(name: str, data: Path, work: Path) -> list[Examples]:
    """Return the pairs and the support examples, from `work` if they are there."""
    paths = [work / f"{name}-{part}.npz" for part in ("pairs", "support")]
    if not all(path.exists() for path in paths):
        lexicon = Lexicon(static_vectors(model=MODELS[name]), "en", MODELS[name] == ENGLISH)
        lexicon.words = cache(lexicon.words)  # padding repeats the same sentences many times
        names = [name for name, about in labelled.SETS.items() if about.use != "test"]
        made = examples({name: labelled.load(name, data) for name in names}, lexicon)
        for each, path in zip(made, paths, strict=True):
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

    def fit(some: Examples) -> Network:
        return fit_network(some, balanced(some), PAIRS)

    spoken = pairs.in_domain("meetings")
    general, prose = fit(pairs), fit(pairs.where(~spoken).without(OF_NEIGHBOURS))
    return FastWeights(
        model=model,
        prose=averaged(general, prose),
        dialogue=averaged(general, fit(pairs.where(spoken)) if spoken.any() else prose),
        support=fit_network(support, support.weight, SUPPORT),
        limits=LIMITS,
    )


def save(weights: Record, path: Path) -> None:
    write_text(path, weights.model_dump_json().replace("},", "},\n") + "\n")
    print(path, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--held-out", type=Path)
    parser.add_argument("--weights", nargs="+", choices=MODELS, default=MODELS)
    args = parser.parse_args()
    torch.set_num_threads(1)
    for name in args.weights:
        both = [each.where(each.of(FITTED)) for each in read_examples(name, args.data, args.work)]
        save(fit_fast(MODELS[name], *both), calibration.FOLDER / f"{name}.json")
        for domain in labelled.FITTED_DOMAINS if args.held_out and name == "fast" else ():
            rest = [each.where(~each.in_domain(domain)) for each in both]
            save(fit_fast(MODELS[name], *rest), args.held_out / domain / f"{name}.json")


if __name__ == "__main__":
    main()
