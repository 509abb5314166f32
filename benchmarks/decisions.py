"""Whether coverage names a third that was removed, calls equal systems a tie, and is cheap.

    python benchmarks/decisions.py --data DATA [--corpus cnndm_llm] [--system gpt-4]

The first two use real summaries, cut by this script, and no references. Each is repeated on draws
of 100 documents.
"""

import argparse
import json
import logging
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import numpy as np

import sumtrace
from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.datasets.published import data_set
from sumtrace.types.points import THIRDS, KeyPoint, third_of
from sumtrace.verbs.audit.coverage.position import position_tests
from sumtrace.verbs.audit.coverage.tally import OVERALL, CoverageTally, weights
from sumtrace.verbs.audit.decision.ranking import Entrant, rank
from sumtrace.verbs.audit.estimator import Estimator

DRAWN, DRAWS = 100, 400
Scored = dict[str, list[dict[str, Any]]]  # one document's rows of --points-out, by system


def placed_sentences(path: Path, system: str, limit: int) -> Iterator[tuple[str, list[Any]]]:
    """Yield sources, and each summary sentence's third by another method than the audit's."""
    tracer = sumtrace.Tracer("bigram")
    for document in islice((d for d in read_corpus(path) if d.summaries.get(system)), limit):
        source = "\n\n".join(map(str, document.sources))
        trace = tracer.trace(source, document.summaries[system] or "")
        best = [(s.text, s.sources[int(np.argmax(s.scores))]) for s in trace.summary if s.sources]
        yield source, [(text, third_of((at + 0.5) / len(trace.source))) for text, at in best]


def scored(rows: list[dict[str, Any]]) -> list[Scored]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "points.jsonl")
        sumtrace.audit(rows, points_out=path)
        lines = [json.loads(line) for line in path.read_bytes().splitlines()]
    return [
        {name: list(own) for name, own in groupby(document, lambda line: line["system"])}
        for _, document in groupby(lines, lambda line: line["id"])
    ]


def tallied(documents: list[Scored]) -> tuple[dict[str, CoverageTally], Estimator]:
    tallies: dict[str, CoverageTally] = defaultdict(CoverageTally)
    for number, document in enumerate(documents):
        for name, lines in document.items():
            table = weights([KeyPoint(text="", position=line["position"]) for line in lines])
            tallies[name].add(number, table, np.array([line["covered"] for line in lines]), 0)
    return tallies, Estimator(0, np.arange(len(documents)))


def thirds_named(summaries: list[tuple[str, list[Any]]], draw: random.Random) -> None:
    for third, label in enumerate(THIRDS):
        rows = [
            {
                "document": source,
                "summaries": {
                    "whole": [text for text, _ in own],
                    "cut": [text for text, at in own if at != third],
                },
            }
            for source, own in summaries
        ]
        documents, right, false = scored(rows), 0, 0
        for _ in range(DRAWS):
            tallies, estimator = tallied(draw.sample(documents, DRAWN))
            tests = position_tests({n: each.ratios() for n, each in tallies.items()}, estimator)
            right += tests["cut"].weakest_third == label
            false += tests["whole"].weakest_third is not None
        print(f"The {label} third removed: named in {right / DRAWS:.1%} of draws")
        print(f"  and some third of the whole summaries in {false / DRAWS:.1%}")


def ties(summaries: list[tuple[str, list[Any]]], draw: random.Random) -> None:
    rows = []
    for source, own in summaries:
        texts = draw.sample([text for text, _ in own], len(own))
        rows.append({"document": source, "summaries": {"a": texts[::2], "b": texts[1::2]}})
    documents, tied = scored(rows), 0
    for _ in range(DRAWS):
        dealt = [
            dict(zip(draw.sample("ab", 2), each.values(), strict=True))
            for each in draw.sample(documents, DRAWN)
        ]
        tallies, estimator = tallied(dealt)
        entrants = {name: Entrant(each.ratios()[OVERALL], 0) for name, each in tallies.items()}
        tied += bool(rank(entrants, estimator).tied)
    print(f"Each summary's sentences dealt into two halves: a tie in {tied / DRAWS:.1%}")


def cost(path: Path, limit: int) -> None:
    sumtrace.audit(path, limit=limit)  # so that both runs find the attributions cached
    seconds = {}
    for origin in ("none", "reference"):
        start = time.process_time()
        documents = sumtrace.audit(path, limit=limit, key_points=origin).documents
        seconds[origin] = time.process_time() - start
    extra = 1000 * (seconds["reference"] - seconds["none"]) / documents
    print(f"Key points from references: {extra:.1f} CPU-seconds for 1,000 documents")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--corpus", default="cnndm_llm")
    parser.add_argument("--system", default="gpt-4")
    parser.add_argument("--limit", type=int, default=300)
    parser.add_argument("--only", choices=["decisions", "cost"])
    asked = parser.parse_args()
    logging.disable(logging.WARNING)
    path = Path(data_set(asked.corpus, asked.data))
    if asked.only != "cost":
        summaries = list(placed_sentences(path, asked.system, asked.limit))
        thirds_named(summaries, random.Random(0))
        ties(summaries, random.Random(0))
    if asked.only != "decisions":
        cost(path, asked.limit)


if __name__ == "__main__":
    main()
