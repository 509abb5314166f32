"""The audit's decisions against people's ratings.

python benchmarks/decisions.py DATA [--sets A,B] [--references] [--verbose]

A pair of systems counts if people's ratings of them differ clearly (paired t-test, p < .01). No
other system affects a pair's answer, so each set is audited once, with the default settings.
Pairs among six systems of each set, drawn by seed, guided the design, and are counted apart.
"The longer wins" is wrong on each pair in which people preferred the shorter, and else right.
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
GUIDING = 6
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
    return sumtrace.audit(corpus)


def decide(name: str, asked: argparse.Namespace) -> Counter[str]:
    rows = [dict(row) for _, row in read_records(data_set(name, asked.data))]
    names = sorted({each for row in rows for each in row["ratings"]} & {*rows[0]["summaries"]})
    # tneval_dev has only three systems, and was first audited when the design was done.
    guiding = random.Random(0).sample(names, min(len(names), GUIDING) * (name != "tneval_dev"))
    if asked.references:  # a reference cannot compete on its own points
        names = [each for each in names if each not in ("reference", "human")]
    whole, counts = audit(rows, names, asked), Counter[str]()
    matches = {(each.first[3:], each.second[3:]): each for each in whole.matches}
    for pair, choice in clear_pairs(rows, names, ASPECTS[name]).items():
        match = matches[pair]
        rated = [row["summaries"] for row in rows if {*pair} <= row["ratings"].keys()]
        longer = max(pair, key=lambda n: sum(len(str(each[n]).split()) for each in rated))
        part = "guided" if {*pair} <= {*guiding} else "held out"
        for group in [part, *[f"{part}, shorter preferred"] * (choice != longer)]:
            counts[f"{group}: pairs"] += 1
            counts[f"{group}: right"] += match.winner == f"by {choice}"
            counts[f"{group}: wrong"] += match.winner not in (None, f"by {choice}")
        if asked.verbose:
            print(f"  people: {choice}; {match.answer}: {match.reason}", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", default=",".join(ASPECTS))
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
