"""The figures of docs/accuracy.md: how right attribution, its correction and support are.

    python scripts/accuracy.py LABELLED_FOLDER --folds FOLDER --method fast

FOLDER is where scripts/fit.py wrote each fold's weights: a SourceSum row is scored by weights that
never saw its article. Scores are cached, so a stopped run resumes.
"""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import labelled
import numpy as np
from sklearn.metrics import roc_auc_score

from sumtrace.attribution import calibration, methods
from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.correction import corrected
from sumtrace.files.records import read_records
from sumtrace.sentences.splitting import split_source
from sumtrace.stats.bootstrap import ratio_estimate
from sumtrace.stats.positions import positions, spread
from sumtrace.types.attribution import Attribution, Labelled, Pairs
from sumtrace.types.base import Floats
from sumtrace.types.settings import Method, Runtime
from sumtrace.types.text import Document
from sumtrace.verbs.validate.row_scores import row_scores
from sumtrace.verbs.validate.scores import label_weights

SETS = [*labelled.SOURCESUM[:2], "multinews_dev", "far"]
# Sources draw their places from a beta distribution, and other sentences from a uniform one.
LAYOUTS = {"early": (1, 3), "late": (3, 1), "middle": (4, 4), "ends": (0.3, 0.3)}
DRAWS, LONG, PLANTED_SHIFT = 20, 500, 0.05


class Study:
    def __init__(self, method: Method, folds: Path) -> None:
        self.method, self.folds = method, folds

    def attribute(self, rows: Sequence[Labelled], out_of_fold: bool) -> list[Attribution]:
        found = {}
        for fold in range(labelled.FOLDS):
            held_out = patch.object(calibration, "FOLDER", self.folds / str(fold))
            with held_out if out_of_fold else nullcontext():
                attributor = Attributor(self.method)
            mine = [index for index, row in enumerate(rows) if labelled.fold(row) == fold]
            for start in range(0, len(mine), 64):
                some = mine[start : start + 64]
                asked = [Pairs((rows[i].sentence,), rows[i].source) for i in some]
                found |= zip(some, attributor.attribute(asked, gate=False), strict=True)
        return [found[index] for index in range(len(rows))]


def both_ways(found: Attribution) -> Floats:
    """(2, source): raw and corrected weights."""
    calibrated = found.scores.support is not None
    better = corrected(found.weights, found.scores.pairs) if calibrated else found.weights
    return np.r_[found.weights, better]


def cell(rows: Sequence[Labelled], values: Sequence[float], form: str = "+.3f") -> str:
    """The mean, with an interval by article."""
    article = np.unique([row.article for row in rows], return_inverse=True)[1]
    mean = ratio_estimate(np.bincount(article, values), np.bincount(article))
    return f"{mean.value:{form}} [{mean.low:{form}}, {mean.high:{form}}]"


def orders(row: Labelled, shape: tuple[float, float] | None, rng: np.random.Generator) -> Floats:
    """(draws, source): which sentence stands in each place.

    Reordering a source only permutes its attribution, so nothing is scored again.
    """
    if shape is None:
        return np.arange(len(row.source))[None]
    keys = rng.random((DRAWS, len(row.source)))
    keys[:, row.sources] = rng.beta(*shape, size=(DRAWS, len(row.sources)))
    return keys.argsort(axis=1)


def planted(rows: Sequence[Labelled], found: Sequence[Attribution]) -> Iterator[tuple[str, Floats]]:
    """For each layout (rows, raw or corrected, 4): the error of the mean and of each third."""
    rng = np.random.default_rng(0)
    errors = [both_ways(each) - label_weights(row) for row, each in zip(rows, found, strict=True)]
    # As written, a padded source begins with its whole article, so mistakes are not spread evenly.
    for name, shape in ({"as written": None} | LAYOUTS).items():
        moved = [e[:, orders(row, shape, rng)].mean(1) for row, e in zip(rows, errors, strict=True)]
        yield name, np.array([np.c_[e @ positions(e.shape[1]), spread(e, 3)] for e in moved])


def shifts(
    study: Study, rows: Sequence[Labelled], found: Sequence[Attribution], oof: bool
) -> Floats:
    """(rows, 5): what is read, raw and corrected, when the true shift is 0, and when it is not.

    First a system copies the labelled sentences, with the human sentence as the reference. Then the
    human sentence is the system too, in a layout whose sources sit PLANTED_SHIFT later.
    """
    copies = [replace(row, sentence=row.source[i]) for row in rows for i in row.sources]
    # Reading every copy against every source sentence would take `paper` hours, so `fast` does it.
    copier = Study(Method(), study.folds) if study.method.name == "paper" else study
    copied = iter(copier.attribute(copies, oof))
    rng, read = np.random.default_rng(1), []
    for row, each in zip(rows, found, strict=True):
        place, human = positions(len(row.source)), both_ways(each)
        system = np.mean([both_ways(next(copied)) for _ in row.sources], axis=0)
        weights = np.r_[human, label_weights(row)[None]]
        early, late = (weights[:, orders(row, s, rng)].mean(1) @ place for s in [(1, 3), (3, 1)])
        read.append([*((system - human) @ place), *(late - early)])
    read = np.array(read)
    # Moving only a share of the rows from the early layout to the late one gives a smaller shift.
    read[:, 2:] *= PLANTED_SHIFT / read[:, 4].mean()
    return read


def report_set(study: Study, name: str, rows: list[Labelled], padded: bool) -> Floats:
    found = study.attribute(rows, name in labelled.SOURCESUM)
    scores = [
        row_scores(each, label_weights(row) > 0) for row, each in zip(rows, found, strict=True)
    ]
    print(f"\n{name}{f', padded to {LONG}' * padded}: {len(rows)} rows")
    for key in ("precision", "recall", "f1"):
        print(f"  {key:10} {cell(rows, [each[key] for each in scores], '.3f')}")
    sizes = []
    for layout, errors in planted(rows, found):
        mean = errors.mean(axis=0)
        worst = 1 + np.argmax(abs(mean[1, 1:]))
        print(
            f"  {layout:10} raw {mean[0, 0]:+.3f} corrected {cell(rows, errors[:, 1, 0])} "
            f"worst third {cell(rows, errors[:, 1, worst])}"
        )
        sizes.append([abs(mean[:, 0]), abs(mean[:, 1:]).mean(axis=1)])
    return np.array(sizes)


def report_support(study: Study, sets: dict[str, list[Labelled]]) -> None:
    rng = np.random.default_rng(2)
    for name, rows in sets.items():
        neighbours = labelled.Neighbours(rows)
        strangers = [replace(row, sentence=neighbours.stranger(row, rng)) for row in rows]
        flagged = [
            np.mean([not each.supported[0] for each in study.attribute(some, "sourcesum" in name)])
            for some in (rows, strangers)
        ]
        print(f"{name}: flags {flagged[0]:.1%} of labelled and {flagged[1]:.1%} of unrelated")


def report_qags(study: Study, folder: Path, limit: int | None) -> None:
    """An uncalibrated method's best score stands for its support."""
    raw = [row for _, row in read_records(folder / "qags_support.jsonl.gz")]
    raw = [raw[i] for i in sorted(np.random.default_rng(3).permutation(len(raw))[:limit])]
    sources = [split_source(Document("", (row["document"],))).texts for row in raw]
    rows = [
        Labelled("", source[0], source, row["summary_sentence"], ())
        for row, source in zip(raw, sources, strict=True)
    ]
    scores = [each.scores for each in study.attribute(rows, False)]
    support = [s.pairs.max() if s.support is None else s.support[0] for s in scores]
    auc = roc_auc_score([row["supported"] for row in raw], support)
    print(f"qags_support, {len(raw)} rows: ROC AUC {auc:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--folds", type=Path, required=True)
    parser.add_argument("--method", default="fast")
    parser.add_argument("--language", default="en")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--qags-rows", type=int, help="Score a random sample of this size.")
    parts = ["planted", "padded", "shifts", "support", "qags"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    methods.Encoder = cache(labelled.RememberingEncoder)
    methods.CrossEncoder = cache(labelled.RememberingCrossEncoder)
    runtime = Runtime(threads=args.threads)
    study = Study(Method(args.method, language=args.language, runtime=runtime), args.folds)
    sets = {name: labelled.load(args.labelled, name) for name in args.sets}

    for part in [part for part in ("planted", "padded") if part in args.parts]:
        sizes = []
        for name, rows in sets.items():
            if part == "padded":
                neighbours = labelled.Neighbours(rows)
                rows = [neighbours.padded(row, LONG) for row in rows]
            sizes.append(report_set(study, name, rows, part == "padded"))
        mean, third = np.concatenate(sizes).mean(axis=0)
        print(f"\nMean absolute error [raw corrected]: {mean.round(3)}, a third {third.round(3)}")
    if "shifts" in args.parts:
        read = {}
        for name, rows in sets.items():
            oof = name in labelled.SOURCESUM
            read[name] = rows, shifts(study, rows, study.attribute(rows, oof), oof)
        read["pooled"] = (
            [r for rows in sets.values() for r in rows],
            np.concatenate([v for _, v in read.values()]),
        )
        for name, (rows, values) in read.items():
            for truth, (raw, better) in [(0, values.T[:2]), (PLANTED_SHIFT, values.T[2:4])]:
                print(f"{name}: {truth} reads {raw.mean():+.3f} raw, {cell(rows, better)}")
    if "support" in args.parts:
        report_support(study, sets)
    if "qags" in args.parts:
        report_qags(study, args.labelled, args.qags_rows)


if __name__ == "__main__":
    main()
