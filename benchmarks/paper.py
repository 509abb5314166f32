"""The paper's method against stock `CrossEncoder.predict`, on the same random pairs.

    python benchmarks/paper.py CORPUS
    python benchmarks/paper.py CORPUS --device cuda --pairs 20000

Targets: on a CPU, faster in full precision; on a GPU, twice as fast in half precision. In full
precision, each back end's scores equal stock's to 0.001.
"""

import argparse
import time

import measuring
from scipy.special import expit

from sumtrace.backends.cross_encoder import CrossEncoder
from sumtrace.backends.devices import Placement, resolve_runtime
from sumtrace.backends.hub import locate
from sumtrace.reading.datasets.published import data_set
from sumtrace.types.settings import Runtime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=data_set, help="A file, or a public corpus's name.")
    parser.add_argument("--pairs", type=int, default=320)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    args = parser.parse_args()
    ways = placements(args.device)
    pairs = measuring.sample(measuring.every_pair(args.corpus), args.pairs)
    expected, stock_rate = measuring.stock(pairs, args.device)
    print(f"stock on {args.device}: {stock_rate:.1f} pairs a second")
    for placed in ways:
        model = CrossEncoder(measuring.STOCK, placed)
        model.logits(pairs[:4])
        start = time.perf_counter()
        scores = expit(model.logits(pairs))
        rate = len(pairs) / (time.perf_counter() - start)
        print(
            f"{placed.library} on {placed.device}, {placed.precision}: {rate / stock_rate:.2f} "
            f"times, scores differ by at most {abs(scores - expected).max():.1e}"
        )


def placements(device: str) -> list[Placement]:
    """Return the ways to run the model on `device`. A CPU also tries the GPU's library."""
    precisions = ("float32", "float16" if device == "cuda" else "int8")
    ways = [resolve_runtime(Runtime(device, each), locate(measuring.STOCK)) for each in precisions]
    return [*ways, Placement("cpu", "float32", library="torch")] if device == "cpu" else ways


if __name__ == "__main__":
    main()
