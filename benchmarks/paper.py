"""The paper's method against stock `CrossEncoder.predict`, on the same random pairs.

    python benchmarks/paper.py CORPUS

Target: faster in full precision, with scores equal to 0.001.
"""

import argparse
import time
from pathlib import Path

import measuring
from scipy.special import expit

from sumtrace.backends.cross_encoder import CrossEncoder
from sumtrace.types.settings import Runtime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pairs", type=int, default=320)
    args = parser.parse_args()
    pairs = measuring.sample(measuring.every_pair(args.corpus), args.pairs)
    expected, stock_rate = measuring.stock(pairs)
    print(f"stock: {stock_rate:.1f} pairs a second")
    for precision in ("float32", "int8"):
        model = CrossEncoder(measuring.STOCK, Runtime("cpu", precision))
        model.logits(pairs[:4])
        start = time.perf_counter()
        scores = expit(model.logits(pairs))
        rate = len(pairs) / (time.perf_counter() - start)
        worst = abs(scores - expected).max()
        print(f"{precision}: {rate / stock_rate:.2f} times, scores differ by at most {worst:.1e}")


if __name__ == "__main__":
    main()
