"""Fit the two models that tell by its words whether a summary makes a key point, or score them.

python scripts/key_points.py fit --data DATA      cross-validates on realsumm_train, and saves
python scripts/key_points.py score --data DATA    scores the saved models on realsumm_dev

The rule for figures and the entailment model come after these. scripts/meaning.py scores the whole.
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

from sumtrace.attribution.phrases.clauses import read_clauses
from sumtrace.attribution.phrases.terms import index_source
from sumtrace.coverage.features import PointFeatures
from sumtrace.coverage.model import FOLDER, CoverageModel, fitted_model, stacked
from sumtrace.coverage.scoring import COVERED, PointScorer
from sumtrace.reading.datasets.published import data_set
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.base import Bools, Floats
from sumtrace.types.settings import Method
from sumtrace.types.text import Document, Source, Summary

FOLDS = 4
PENALTY = 1e-4
METHODS = "bigram", "fast"  # one for each model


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


def article_features(article: Article, scorer: PointScorer) -> PointFeatures:
    summaries = [[read_clauses(text, "en") for text in each.texts] for each in article.summaries]
    points = [read_clauses(text, "en") for text in article.points]
    (found,) = scorer.features(points, summaries, index_source(article.source, "en"))
    return found


def fit(found: list[PointFeatures], labels: list[Bools]) -> CoverageModel:
    names = {part: list(getattr(found[0], part)) for part in ("words", "matches", "points")}
    words, matches, points = (
        np.concatenate([stacked(getattr(each, part), own) for each in found])
        for part, own in names.items()
    )
    lengths = np.concatenate(
        [np.diff(each.starts, append=len(each.words["rarity"])) for each in found]
    )
    starts, owner = lengths.cumsum() - lengths, np.repeat(np.arange(len(lengths)), lengths)
    truth = np.concatenate(labels)
    cuts = np.cumsum([len(own) for own in names.values()])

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
        importance=dict(zip(names["words"], importance, strict=True)),
        match=dict(zip(names["matches"], match, strict=True)),
        point=dict(zip(names["points"], point, strict=True)),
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
    for scorer in (PointScorer(Method(method)) for method in METHODS):
        found = [article_features(article, scorer) for article in train]
        models = [
            fit(*([x for n, x in enumerate(xs) if n % FOLDS != fold] for xs in (found, labels)))
            for fold in range(FOLDS)
        ]
        held_out = [expit(models[n % FOLDS].logits(each)) for n, each in enumerate(found)]
        path = FOLDER / f"{scorer.matching}.json"
        print(f"{path.name}, cross-validated:", figures(held_out, labels))
        path.write_text(fit(found, labels).model_dump_json(indent=1) + "\n")


def score(rows: list[Article]) -> None:
    for scorer in (PointScorer(Method(method)) for method in METHODS):
        model = fitted_model(scorer.matching)
        found = [expit(model.logits(article_features(article, scorer))) for article in rows]
        print(f"{scorer.matching}.json:", figures(found, [article.covered for article in rows]))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["fit", "score"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--set", default="realsumm_dev", help="what to score")
    asked = parser.parse_args()
    if asked.action == "fit":
        refit(list(articles("realsumm_train", asked.data)))
    else:
        score(list(articles(asked.set, asked.data)))


if __name__ == "__main__":
    main()
