"""The audit's decisions against people's ratings, beside "the longer wins".

python benchmarks/decisions.py DATA [--sets A,B] [--read 40] [--systems 6] [--references]

A pair of systems counts if people's ratings of them differ clearly (paired t-test, p < .01). Each
pair is decided as an audit of those two alone would decide it, and in the audit of the whole set.
"""

import argparse
import logging
import random
from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import ttest_rel

import sumtrace
from sumtrace.reading.datasets.published import data_set
from sumtrace.reading.tables.records import read_records

# What people rated in each set. Several aspects are added up.
ASPECTS = {
    "dialsummeval": ("relevance", "consistency"),
    "summeval": ("relevance", "consistency"),
    "rose_gpt3": ("ref_free",),
    "mts_dialog": ("factual_f1",),
    "tneval_dev": ("overall_acceptance",),
    "basse_es": ("5w1h",),
}
Rows = list[dict[str, Any]]


def clear_pairs(
    rows: Rows, names: list[str], aspects: tuple[str, ...]
) -> dict[tuple[str, str], str]:
    """Return people's choice in each pair whose ratings differ clearly."""
    found = {}
    for a, b in combinations(names, 2):
        rated = [row["ratings"] for row in rows if a in row["ratings"] and b in row["ratings"]]
        ours, theirs = (np.array([sum(r[n][k] for k in aspects) for r in rated]) for n in (a, b))
        if len(rated) > 1 and ttest_rel(ours, theirs).pvalue < 0.01:
            found[a, b] = a if ours.mean() > theirs.mean() else b
    return found


def audit(rows: Rows, names: list[str], asked: argparse.Namespace) -> sumtrace.Audit:
    corpus = [
        {
            "id": row["id"],
            "document": row["document"],
            "summaries": {f"by {n}": row["summaries"][n] for n in names if n in row["summaries"]},
        }
        | ({"reference": row["reference"]} if asked.references else {})
        for row in rows
    ]
    return sumtrace.audit(corpus, entailment_documents=asked.read)


def decide(name: str, asked: argparse.Namespace) -> Counter[str]:
    rows = [dict(row) for _, row in read_records(data_set(name, asked.data))]
    names = sorted({each for row in rows for each in row["ratings"]} & {*rows[0]["summaries"]})
    names = sorted(random.Random(0).sample(names, min(len(names), asked.systems)))
    if asked.references:  # a reference cannot compete on its own points
        names = [each for each in names if each not in ("reference", "human")]
    whole, counts = audit(rows, names, asked), Counter[str]()
    matches = {(each.first[3:], each.second[3:]): each for each in whole.matches}
    for pair, choice in clear_pairs(rows, names, ASPECTS[name]).items():
        match = matches[pair]
        longer = pair[(match.length or 1) < 1]
        # References give the same points to any two systems, so those need no audit of their own.
        alone = match.winner if asked.references else audit(rows, list(pair), asked).winner
        for group in ["all", *["shorter preferred"] * (choice != longer)]:
            counts[f"{group}: pairs"] += 1
            picks = {"alone": alone, "in the set": match.winner, "the longer": f"by {longer}"}
            for how, pick in picks.items():
                counts[f"{group}: {how}, right"] += pick == f"by {choice}"
                counts[f"{group}: {how}, wrong"] += pick not in (None, f"by {choice}")
        if asked.verbose:
            print(f"  people: {choice}; alone: {alone}; {match.answer}: {match.reason}", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", default=",".join(ASPECTS))
    parser.add_argument("--read", type=int, default=200, help="as --entailment-documents")
    parser.add_argument("--systems", type=int, default=20, help="the most of a set, drawn by seed")
    parser.add_argument("--references", action="store_true", help="take key points from them")
    parser.add_argument("--verbose", action="store_true")
    asked, total = parser.parse_args(), Counter[str]()
    logging.disable(logging.WARNING)
    for name in asked.sets.split(","):
        total.update(counts := decide(name, asked))
        print(name, dict(counts), flush=True)
    print("all sets", dict(total))


if __name__ == "__main__":
    main()
