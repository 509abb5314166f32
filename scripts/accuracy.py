"""Figures for docs/results.md: how often a method finds the labelled sources, by domain.

    python scripts/accuracy.py [DATA] --held-out FOLDER [--method NAME] [--claims N]

FOLDER is where scripts/fit.py wrote its held-out weights: a SourceSum row is scored by weights that
never saw its article. NAME may also be a scorer's MODULE:CLASS, such as peers:BM25 with
PYTHONPATH=benchmarks. Scores are cached, so a stopped run resumes.
"""

import argparse
import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

import labelled
import numpy as np
from labelled import Document
from sklearn.metrics import roc_auc_score

from sumtrace.attribution import methods
from sumtrace.attribution.attributor import Attributor
from sumtrace.attribution.custom import as_method
from sumtrace.reading.datasets.published import data_set
from sumtrace.reading.tables.records import read_records
from sumtrace.stats.bootstrap import ratio_estimate
from sumtrace.text.splitting.sources import split_source
from sumtrace.types import text
from sumtrace.types.attribution import Attribution, Pairs
from sumtrace.types.settings import Method, Runtime

FITTED_TOO = ["sourcesum_xsum_reference", "sourcesum_cnn_reference"]
SETS = [*FITTED_TOO, *(name for name, about in labelled.SETS.items() if about.use != "fit")]


class Study:
    def __init__(self, method: Method, held_out: Path | None, unseen_domain: bool) -> None:
        self._method, self._held_out, self._unseen_domain = method, held_out, unseen_domain
        self._attributor = cache(labelled.held_out)

    def attribute(self, name: str, documents: Sequence[Document]) -> list[Attribution]:
        about, found = labelled.SETS[name], []
        method = replace(self._method, language=about.language)
        for each in documents:
            part = about.domain if self._unseen_domain else each.fold if about.use == "fit" else ""
            attributor = self._attributor(part, self._held_out, method)
            found += attributor.attribute([each.pairs], gate=False)
        return found


def report_sources(documents: Sequence[Document], found: Sequence[Attribution]) -> str:
    """Give F1 with an interval by document, precision, the top source's hit rate, and counts."""
    rows = []
    for document, each in zip(documents, found, strict=True):
        picks, truth, scores = each.weights > 0, document.truth, each.scores.pairs
        right, picked, true = ((marks).sum(axis=1) for marks in (picks & truth, picks, truth))
        top = scores == scores.max(axis=1, keepdims=True)
        hit = (top & truth).sum(axis=1) / top.sum(axis=1)
        rows.append(np.c_[2 * right / (picked + true), right / picked, hit, picked, true])
    f1 = ratio_estimate(np.array([r[:, 0].sum() for r in rows]), np.array([len(r) for r in rows]))
    _, precision, top, picked, true = np.concatenate(rows).mean(axis=0)
    return (
        f"{sum(map(len, rows))} claims, F1 {f1.value:.3f} [{f1.low:.3f}, {f1.high:.3f}], "
        f"precision {precision:.3f}, top {top:.3f}, picks {picked:.1f} for {true:.1f}"
    )


def report_support(found: Sequence[Attribution], label: str) -> str:
    flagged = np.mean([not supported for each in found for supported in each.supported])
    return (
        f"{label}: no source {flagged:.1%}, weak {np.mean([w for e in found for w in e.weak]):.1%}"
    )


def with_strangers(
    name: str, documents: Sequence[Document], strangers: labelled.Strangers, own: float
) -> list[Document]:
    rng = np.random.default_rng(2)
    return [replace(d, claims=tuple(strangers.draw(name, d, d, rng, own))) for d in documents]


def report_qags(attributor: Attributor, data: Path | None) -> str:
    """Give the ROC AUC for factual support. An uncalibrated method's best score stands for it."""
    rows = [row for _, row in read_records(data_set("qags_support", data))]
    sources = [split_source(text.Document("", (row["document"],))).texts for row in rows]
    asked = [Pairs((row["summary_sentence"],), s) for row, s in zip(rows, sources, strict=True)]
    scores = [each.scores for each in attributor.attribute(asked)]
    support = [s.pairs.max() if s.support is None else s.support[0] for s in scores]
    return f"qags_support: ROC AUC {roc_auc_score([r['supported'] for r in rows], support):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="A folder of sets. Default: fetch them.")
    parser.add_argument("--held-out", type=Path, required=True)
    parser.add_argument("--method", default="fast")
    parser.add_argument(
        "--sets", nargs="+", help="Default: all, or without DATA all that can be fetched."
    )
    parser.add_argument("--claims", type=int, help="Score a seeded sample of each set.")
    parser.add_argument("--unseen-domain", action="store_true", help="Leave each set's domain out.")
    parser.add_argument("--support", action="store_true", help="Also try unrelated sentences.")
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    methods.CrossEncoder = cache(labelled.RememberingCrossEncoder)
    method = as_method(resolve_name(args.method)() if ":" in args.method else args.method)
    method = replace(method, runtime=Runtime(threads=args.threads))
    study = Study(method, args.held_out, args.unseen_domain)
    names = args.sets or labelled.at_hand(SETS, args.data)
    sets = {name: labelled.load(name, args.data) for name in names}
    strangers = labelled.Strangers(sets) if args.support else None
    for name, whole in sets.items():
        documents = labelled.sample(whole, args.claims)
        found = study.attribute(name, documents)
        print(f"{name}: {report_sources(documents, found)}", flush=True)
        if strangers:
            print(f"  {report_support(found, 'true')}")
            for label, own in [("other corpora", 0), ("same set", 1)]:
                if not own or not name.startswith(labelled.ONE_SUBJECT):
                    unrelated = study.attribute(
                        name, with_strangers(name, documents, strangers, own)
                    )
                    print(f"  {report_support(unrelated, label)}", flush=True)
    if args.support:
        print(report_qags(Attributor(method), args.data))


if __name__ == "__main__":
    main()
