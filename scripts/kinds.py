"""Fit the finder of commitments, decisions and small talk, or score it against AMI's links.

python scripts/kinds.py fit --data DATA      cross-validates on the written examples, and saves
python scripts/kinds.py score --data DATA    scores the saved weights on ami_dev
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from labelled_rows import rows_of
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score, roc_auc_score

from sumtrace.backends.static import static_vectors
from sumtrace.coverage.kinds.facts import STATED
from sumtrace.coverage.kinds.statements import (
    BIAS,
    LABELS,
    WEIGHTS,
    classify,
    statement_features,
    tokens,
)
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.text import Document

WRITTEN = Path(__file__).with_name("examples") / "statements.tsv"
SECTIONS = ("actions", "decisions")  # of AMI's minutes, in the order of LABELS
LINKED, UNLINKED, NEWS = 0.5, 0.08, 0.15  # each example's weight; a written one has 2
ARTICLES, VOCABULARY, SMALLEST, C = 120, 6000, 0.4, 6


class Example(NamedTuple):
    text: str
    before: str
    labels: tuple[bool | None, ...]  # None: not known
    weight: float


def written() -> Iterator[Example]:
    for line in WRITTEN.read_text(encoding="utf-8").splitlines():
        label, before, text = line.split("\t")
        yield Example(text, before, tuple(label == each for each in LABELS), 2)


def meeting(row: dict[str, Any]) -> tuple[list[str], list[set[int]]]:
    """Return a meeting's units without their speakers, and those linked to each section."""
    units = [unit.partition(": ")[2] for unit in row["document_sentences"]]
    linked = [
        {at for claim in row["claims"] if claim["section"] == section for at in claim["sources"]}
        for section in SECTIONS
    ]
    return units, linked


def spoken(data: Path) -> Iterator[Example]:
    for row in rows_of("ami_train", data):
        units, linked = meeting(row)
        for at, unit in enumerate(units):
            labels = [at in each for each in linked]
            if "<promise>" in statement_features(tokens(unit), ()) and not labels[0]:
                continue  # the minutes link few of the promises that were made
            if len(tokens(unit)) > 3 and (any(labels) or at % 3 == 0):
                yield Example(unit, "", (*labels, None), LINKED if any(labels) else 3 * UNLINKED)


def news(data: Path) -> list[list[str]]:
    rows = rows_of("cnndm_cased", data)
    return [list(split_source(Document("", (row["document"],))).texts) for row in rows]


def fit(examples: list[Example], vocabulary: list[str]) -> dict[str, np.ndarray]:
    """Fit on the features and on the words' vectors, and fold the second into the first.

    So a word that no example has, such as "waived", takes the weight of words that are like it.
    """
    rows = [statement_features(tokens(each.text), tokens(each.before)) for each in examples]
    seen = Counter(name for row in rows for name in row)
    names = sorted({*vocabulary, *(name for name, count in seen.items() if count > 1)} - {BIAS})
    matrix = DictVectorizer().fit([dict.fromkeys(names, 1)]).transform(rows)
    vectors, _ = static_vectors().words(names)
    vectors = 1.5 * vectors * np.array([name.isalpha() for name in names])[:, None]
    both = sparse.hstack([matrix, matrix @ vectors]).tocsr()
    columns = []
    for at in range(len(LABELS)):
        known = [n for n, each in enumerate(examples) if each.labels[at] is not None]
        model = LogisticRegression(C=C, max_iter=150).fit(
            both[known],
            [examples[n].labels[at] for n in known],
            [examples[n].weight for n in known],
        )
        own, shared = np.split(model.coef_[0], [len(names)])
        columns.append(np.append(own + vectors @ shared, model.intercept_))
    table = dict(zip([*names, BIAS], np.transpose(columns).round(1) + 0.0, strict=True))
    return {name: row for name, row in table.items() if abs(row).max() > SMALLEST}


def figures(truth: list[bool], found: np.ndarray) -> str:
    said = found >= STATED
    return (
        f"ROC AUC {roc_auc_score(truth, found):.2f}, precision {precision_score(truth, said):.2f}, "
        f"recall {recall_score(truth, said):.2f}, of {sum(truth):,}"
    )


def refit(data: Path) -> None:
    articles, own = news(data), list(written())
    counts = Counter(word for article in articles for text in article for word in tokens(text))
    vocabulary = [word for word, _ in counts.most_common(VOCABULARY)]
    # News holds some decisions and promises, so it counts for little. It teaches what is neither.
    others = [*spoken(data)] + [
        Example(text, "", (False,) * len(LABELS), NEWS) for a in articles[:ARTICLES] for text in a
    ]
    table = fit([each for n, each in enumerate(own) if n % 5] + others, vocabulary)
    held = [statement_features(tokens(each.text), tokens(each.before)) for each in own[::5]]
    logits = np.array([sum(v * table.get(k, 0) for k, v in row.items()) for row in held])
    for at, label in enumerate(LABELS):
        truth = [bool(each.labels[at]) for each in own[::5]]
        print(f"{label}, held out:", figures(truth, 1 / (1 + np.exp(-logits[:, at]))))
    table = fit(own + others, vocabulary)
    lines = ("\t".join([name, *(f"{x:g}" for x in row)]) + "\n" for name, row in table.items())
    WEIGHTS.write_text("".join(lines), encoding="utf-8")


def score(data: Path) -> None:
    meetings = list(map(meeting, rows_of("ami_dev", data)))
    found = np.concatenate([classify(units) for units, _ in meetings])
    for at, section in enumerate(SECTIONS):
        truth = [n in linked[at] for units, linked in meetings for n in range(len(units))]
        print(f"{section}:", figures(truth, found[:, at]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["fit", "score"])
    parser.add_argument("--data", type=Path, required=True)
    asked = parser.parse_args()
    (refit if asked.action == "fit" else score)(asked.data)
