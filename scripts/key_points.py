"""Fit the model that tells whether a summary makes a key point, or score the fitted one.

python scripts/key_points.py fit --data DATA      cross-validates on realsumm_train, and saves
python scripts/key_points.py score --data DATA    scores the whole scorer on realsumm_dev
"""

import argparse
import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.phrases.clauses import read_clauses
from sumtrace.attribution.phrases.terms import index_source
from sumtrace.backends.static import static_vectors
from sumtrace.coverage.features import (
    MATCH_FEATURES,
    POINT_FEATURES,
    WORD_FEATURES,
    Features,
    features,
)
from sumtrace.coverage.lexicon import Lexicon
from sumtrace.coverage.model import CoverageModel, model_path
from sumtrace.coverage.placing import attribute, place
from sumtrace.coverage.scoring import COVERED, ReadSummary, Scorer
from sumtrace.files.published import data_set
from sumtrace.sentences.cleaning import split_summary
from sumtrace.sentences.splitting import split_source
from sumtrace.types.base import Bools, Floats
from sumtrace.types.text import Document, Source, Summary

FOLDS = 4
PENALTY = 3e-4


@dataclass(frozen=True)
class Article:
    source: Source
    points: list[str]
    summaries: list[Summary]  # in the order of the systems' names
    covered: Bools  # (points, systems)


def articles(name: str, folder: Path) -> Iterator[Article]:
    path = Path(data_set(name, folder))
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            systems = sorted(row["summaries"])
            yield Article(
                split_source(Document(row["id"], (row["document"],))),
                row["key_points"],
                [split_summary(row["summaries"][system]) for system in systems],
                np.array([row["covered"][system] for system in systems]).T,
            )


def article_features(article: Article, lexicon: Lexicon) -> Features:
    summaries = [[read_clauses(text, "en") for text in each.texts] for each in article.summaries]
    points = [read_clauses(text, "en") for text in article.points]
    return features(points, summaries, index_source(article.source, "en"), lexicon)


def fit(found: list[Features], labels: list[Bools]) -> CoverageModel:
    words, matches, points = (
        np.concatenate([getattr(each, name) for each in found])
        for name in ("words", "matches", "points")
    )
    lengths = np.concatenate([np.diff(each.starts, append=len(each.words)) for each in found])
    starts, owner = lengths.cumsum() - lengths, np.repeat(np.arange(len(lengths)), lengths)
    truth = np.concatenate(labels)
    cuts = np.cumsum([len(WORD_FEATURES), len(MATCH_FEATURES), len(POINT_FEATURES)])

    def loss(slopes: Floats) -> tuple[float, Floats]:
        importance, match, point, intercept = np.split(slopes, cuts)
        shares = np.exp(words @ importance)
        shares = (shares / np.add.reduceat(shares, starts)[owner])[:, None]
        matched = matches @ match
        means = np.add.reduceat(shares * matched, starts)
        logits = means + points @ point + intercept
        error = (expit(logits) - truth) / truth.size
        gradient = [
            (error[owner] * shares * (matched - means[owner])).sum(axis=1) @ words,
            np.einsum("ws,wsf->f", error[owner] * shares, matches),
            np.einsum("ps,psf->f", error, points),
            [error.sum()],
        ]
        penalised = np.append(slopes[:-1], 0)
        value = np.mean(np.logaddexp(0, logits) - truth * logits) + PENALTY * penalised @ penalised
        return float(value), np.concatenate(gradient) + 2 * PENALTY * penalised

    best = minimize(loss, np.zeros(cuts[-1] + 1), jac=True, method="L-BFGS-B").x.round(4)
    importance, match, point, intercept = np.split(best, cuts)
    return CoverageModel(
        importance=dict(zip(WORD_FEATURES, importance, strict=True)),
        match=dict(zip(MATCH_FEATURES, match, strict=True)),
        point=dict(zip(POINT_FEATURES, point, strict=True)),
        intercept=intercept[0],
    )


def figures(probabilities: list[Floats], labels: list[Bools]) -> dict[str, Any]:
    found, truth = np.concatenate(probabilities), np.concatenate(labels)
    said = found >= COVERED
    bins = np.minimum(found * 10, 9).astype(int).ravel()
    values = {
        "ROC AUC": roc_auc_score(truth.ravel(), found.ravel()),
        "accuracy": np.mean(said == truth),
        "calibration error": np.abs(np.bincount(bins, (found - truth).ravel())).sum() / truth.size,
        "rank correlation of systems": spearmanr(said.mean(axis=0), truth.mean(axis=0))[0],
        "coverage": said.mean(),
        "people's coverage": truth.mean(),
    }
    return {name: round(float(value), 3) for name, value in values.items()}


def refit(train: list[Article]) -> None:
    labels = [article.covered for article in train]
    for lexicon in (Lexicon(static_vectors()), Lexicon(None)):
        found = [article_features(article, lexicon) for article in train]
        models = [
            fit(*([x for n, x in enumerate(xs) if n % FOLDS != fold] for xs in (found, labels)))
            for fold in range(FOLDS)
        ]
        held_out = [expit(models[n % FOLDS].logits(each)) for n, each in enumerate(found)]
        path = model_path(lexicon.has_vectors)
        print(f"{path.name}, cross-validated:", figures(held_out, labels))
        path.write_text(fit(found, labels).model_dump_json(indent=1) + "\n")


def score(rows: list[Article], method: str) -> list[Floats]:
    attributor = Attributor(method)
    scorer, probabilities = Scorer(attributor.method), []
    for article in rows:
        source = article.source
        (points,) = place([(article.points, source)], attributor)
        traced = attribute([(each.texts, source) for each in article.summaries], attributor)
        read = [ReadSummary.of(*pair, "en") for pair in zip(article.summaries, traced, strict=True)]
        probabilities.append(scorer.score(points, read, index_source(source, "en")).probabilities)
    return probabilities


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["fit", "score"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--set", default="realsumm_dev", help="what to score")
    parser.add_argument("--method", default="fast")
    asked = parser.parse_args()
    if asked.action == "fit":
        refit(list(articles("realsumm_train", asked.data)))
    else:
        rows = list(articles(asked.set, asked.data))
        print(figures(score(rows, asked.method), [article.covered for article in rows]))


if __name__ == "__main__":
    main()
