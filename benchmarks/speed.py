"""A whole audit against stock `CrossEncoder.predict` on the same pairs, and `trace`'s start-up.

    python benchmarks/speed.py CORPUS

Targets: fast 200 times the stock rate in under 1,500 MB, accurate 10 times, and `trace` within
3 times the cost of importing the runtime and loading the model.
"""

import argparse
from pathlib import Path

import measuring

SAMPLES = Path(__file__).parents[1] / "src" / "sumtrace" / "samples"
LOAD = """
import sys, onnxruntime, tokenizers
from huggingface_hub import hf_hub_download
model = lambda name: hf_hub_download("Xenova/all-MiniLM-L6-v2", name, revision=sys.argv[1])
onnxruntime.InferenceSession(model("onnx/model.onnx"))
tokenizers.Tokenizer.from_file(model("tokenizer.json"))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--stock-pairs", type=int, default=320)
    parser.add_argument("--accurate-documents", type=int, default=20, help="It is scaled by pairs.")
    args = parser.parse_args()
    from sumtrace.backends.hub import locate

    trace = (
        "-m",
        "sumtrace",
        "trace",
        SAMPLES / "article.txt",
        SAMPLES / "summary.txt",
        "--no-cache",
    )
    jobs = {
        "fast": (None, ()),
        "fast, int8": (None, ("--precision", "int8")),
        "accurate": (args.accurate_documents, ("--method", "accurate")),
    }
    for _, flags in jobs.values():
        measuring.run(*trace, *flags)  # so that each model is on disk
    load = "-c", LOAD, locate("Xenova/all-MiniLM-L6-v2").revision
    traced, loaded = (min(measuring.run(*each).seconds for _ in range(3)) for each in (trace, load))
    print(f"trace: {traced:.2f} s, {traced / loaded:.1f} times importing and loading", flush=True)

    costs = {
        name: measuring.audit(args.corpus, *flags, *(("--limit", limit) if limit else ()))
        for name, (limit, flags) in jobs.items()
    }
    pairs = measuring.every_pair(args.corpus)
    _, rate = measuring.stock(measuring.sample(pairs, args.stock_pairs))
    print(f"stock: {rate:.1f} pairs a second, {len(pairs) / rate / 3600:.1f} h for {len(pairs):,}")
    for name, (limit, _) in jobs.items():
        count = len(measuring.every_pair(args.corpus, limit) if limit else pairs)
        ratio = count / rate / costs[name].seconds
        print(f"{name}: {count:,} pairs in {costs[name]}: {ratio:.1f} times the stock rate")


if __name__ == "__main__":
    main()
