"""Whole audits against stock `CrossEncoder.predict` on the same pairs, and `trace`'s start-up.

    python benchmarks/speed.py DATA [--quick] [--rows NAME...]

Each audit is a fresh process with no cache, no key points and no entailment, and writes its run and
report. The stock model is timed on one thread and credited with every core, because its other
threads are often starved. Targets: `fast` 2,400 times the stock rate on cnndm_llm in under 500 MB,
`accurate` 20 times, and `trace` within 3 times the cost of importing the runtime and loading the
model.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import measuring
from loky import cpu_count

from sumtrace.reading.datasets.published import data_set

SAMPLES = Path(__file__).parents[1] / "src" / "sumtrace" / "samples"
PEERS = Path(__file__).with_name("peers.py")
LOAD = """
import sys, onnxruntime, tokenizers
from huggingface_hub import hf_hub_download
model = lambda name: hf_hub_download("Xenova/all-MiniLM-L6-v2", name, revision=sys.argv[1])
onnxruntime.InferenceSession(model("onnx/model.onnx"))
tokenizers.Tokenizer.from_file(model("tokenizer.json"))
"""


@dataclass(frozen=True)
class Row:
    corpus: str
    method: str
    documents: int
    quick: int  # how many documents with --quick, where start-up weighs more

    def cost(self, corpus: Path, limit: int) -> measuring.Cost:
        if self.method in ("BM25", "Cosine"):
            return measuring.run(PEERS, self.method, corpus, limit)
        return measuring.audit(
            corpus, "--method", self.method, "--limit", limit, "--key-points", "none"
        )


ROWS = {
    "fast": Row("cnndm_llm", "fast", 1000, 1000),
    "govreport": Row("govreport", "fast", 73, 73),
    "qmsum": Row("qmsum", "fast", 70, 20),
    "accurate": Row("cnndm_llm", "accurate", 40, 12),
    "bm25": Row("cnndm_llm", "BM25", 1000, 1000),
    "cosine": Row("cnndm_llm", "Cosine", 200, 50),
}


def time_trace(methods: set[str]) -> str:
    from sumtrace.backends.hub import locate

    trace = (
        "-m",
        "sumtrace",
        "trace",
        SAMPLES / "article.txt",
        SAMPLES / "summary.txt",
        "--no-cache",
        "--entailment",
        "none",
    )
    for method in methods & {"fast", "accurate"}:
        measuring.run(*trace, "--method", method)  # so that each model is on disk
    load = "-c", LOAD, locate("Xenova/all-MiniLM-L6-v2").revision
    traced, loaded = (min(measuring.run(*each).seconds for _ in range(3)) for each in (trace, load))
    return f"trace: {traced:.2f} s, {traced / loaded:.1f} times importing and loading"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="A folder that holds the corpora.")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--quick", action="store_true", help="Give the slow rows fewer documents.")
    args = parser.parse_args()
    rows = {name: ROWS[name] for name in args.rows}
    corpora = {row.corpus: data_set(row.corpus, args.data) for row in rows.values()}
    limits = {name: row.quick if args.quick else row.documents for name, row in rows.items()}
    print(time_trace({row.method for row in rows.values()}), flush=True)
    costs = {name: row.cost(corpora[row.corpus], limits[name]) for name, row in rows.items()}

    rates = {}
    for name, row in rows.items():
        pairs = measuring.every_pair(corpora[row.corpus], limits[name])
        if row.corpus not in rates:
            sample = measuring.sample(pairs, 96 if args.quick else 320)
            rates[row.corpus] = measuring.stock_on_one_core(sample)
            print(f"stock on {row.corpus}: {rates[row.corpus]:.1f} pairs a second on one core")
        stock, cost = len(pairs) / rates[row.corpus], costs[name]
        print(
            f"{row.method} on {limits[name]} of {row.corpus}: {len(pairs):,} pairs in {cost}: "
            f"{stock / cpu_count() / cost.seconds:,.1f} times the stock rate on {cpu_count()} "
            f"cores, and {stock / cost.core_seconds:,.1f} times by core-seconds",
            flush=True,
        )


if __name__ == "__main__":
    main()
