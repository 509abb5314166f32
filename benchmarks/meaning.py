"""What reading for meaning costs, as ratios measured in one run.

    python benchmarks/meaning.py DATA [--parts pairs,audit,systems]

`pairs`: sumtrace against stock `CrossEncoder.predict` on every pair of a source sentence and a
summary sentence, as SummaC reads them, with the same model. Target: 20 times, at no lower ROC AUC.
`audit`: the default audit of cnndm_llm against one with no entailment and no key points. Target: at
most 8 times as long, and under 2 GB. `systems`: 30 systems against one. Target: at most 30 times.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import measuring
import numpy as np
from sklearn.metrics import roc_auc_score

import sumtrace
from sumtrace.entailment.reader import DEFAULT
from sumtrace.reading.datasets.published import data_set
from sumtrace.reading.tables.records import read_records


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def against_every_pair(data: Path, size: int) -> None:
    """Time both on one thread, on RAGTruth sentences of which half are false."""
    import torch
    from sentence_transformers import CrossEncoder

    torch.set_num_threads(1)
    rows = [row for _, row in read_records(data_set("ragtruth", data))]
    every = [(r["document"], s["text"], s["faithful"]) for r in rows for s in r["sentences"]]
    draw = random.Random(0)
    cases = [
        x for y in (True, False) for x in draw.sample([e for e in every if e[2] == y], size // 2)
    ]
    method = sumtrace.Method(runtime=sumtrace.Runtime(threads=1))
    tracer, stock = sumtrace.Tracer(method, cache=False), CrossEncoder(DEFAULT, device="cpu")
    tracer.trace("Owls hunt mice.", "Mice are hunted.")
    traces, best = [], []
    ours = timed(lambda: traces.extend(tracer.trace_many((d, [s]) for d, s, _ in cases)))
    entailed = stock.model.config.label2id["entailment"]

    def read_all() -> None:
        for trace, (_, claim, _) in zip(traces, cases, strict=True):
            pairs = [(each.text, claim) for each in trace.source]
            best.append(stock.predict(pairs, apply_softmax=True)[:, entailed].max())

    theirs, truth = timed(read_all), [label for *_, label in cases]
    found = [min(each.faithfulness for each in trace.summary) for trace in traces]
    print(
        f"{len(cases)} sentences: {theirs / ours:.1f} times as fast ({ours:.0f} s against "
        f"{theirs:.0f} s of CPU); ROC AUC {roc_auc_score(truth, found):.2f} against "
        f"{roc_auc_score(truth, np.array(best)):.2f}"
    )


def whole_audit(data: Path) -> None:
    corpus = data_set("cnndm_llm", data)
    light = measuring.audit(corpus, "--key-points", "none")
    with tempfile.TemporaryDirectory() as out:
        full = measuring.run("-m", "sumtrace", "audit", corpus, "--no-cache", "--out", out)
    print(f"default audit: {full.seconds / light.seconds:.1f} times the light one: {full}, {light}")


def many_systems(data: Path) -> None:
    """Each system is two sentences drawn from the LLMs' summaries, so many share a sentence."""
    rows = [row for _, row in read_records(data_set("cnndm_llm", data))][:20]

    def audit(count: int) -> float:
        corpus = []
        for row in rows:
            lines = "\n".join(row["summaries"].values()).splitlines()
            own = {f"s{n}": random.Random(n).sample(lines, 2) for n in range(count)}
            corpus.append({"document": row["document"], "summaries": own})
        return timed(lambda: sumtrace.audit(corpus, cache=False))

    one, thirty = audit(1), audit(30)
    print(f"30 systems: {thirty / one:.1f} times one ({thirty:.0f} s against {one:.0f} s of CPU)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", default="audit,systems,pairs")
    parser.add_argument("--sentences", type=int, default=80, help="for `pairs`")
    asked = parser.parse_args()
    parts = asked.parts.split(",")
    if "audit" in parts:  # first, since a child process starts at this one's size
        whole_audit(asked.data)
    if "systems" in parts:
        many_systems(asked.data)
    if "pairs" in parts:
        against_every_pair(asked.data, asked.sentences)
