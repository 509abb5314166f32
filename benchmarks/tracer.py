"""A warm `Tracer.trace` beside an earlier release's `trace`, and a source's second summary.

python benchmarks/tracer.py DATA/corpora/cnndm_llm.jsonl.gz FOLDER_OF_THE_EARLIER_RELEASE

Both run uncached and on one thread, each in a process of its own, after one call to warm up.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import sumtrace
from sumtrace.reading.datasets.published import data_set

METHOD = sumtrace.Method(runtime=sumtrace.Runtime(threads=1))
Rows = list[tuple[str, str, str]]  # an article and two summaries of it


def milliseconds(rows: Rows) -> list[float]:
    """Give the median CPU time of an article's first summary, and of its second."""
    if hasattr(sumtrace, "Tracer"):
        trace = sumtrace.Tracer(METHOD, cache=False).trace
    else:
        trace = lambda *pair: sumtrace.trace(*pair, method=METHOD, cache=False)  # noqa: E731
    times = []
    for article, *summaries in rows:
        for summary in summaries:
            start = time.process_time()
            trace(article, summary)
            times.append(1000 * (time.process_time() - start))
    return [statistics.median(times[2::2]), statistics.median(times[3::2])]


def in_a_process(checkout: Path, rows: Rows) -> list[float]:
    environment = os.environ | {"PYTHONPATH": str(checkout / "src")}
    command = [sys.executable, __file__, "--time"]
    output = subprocess.check_output(command, input=json.dumps(rows), env=environment, text=True)
    return json.loads(output)


def encodings(rows: Rows) -> list[int]:
    """Count how often a source is encoded for first summaries, and for second ones."""
    from sumtrace.attribution import fast

    counts = [0, 0]
    with patch.object(fast, "read_ring", wraps=fast.read_ring) as encode:
        tracer = sumtrace.Tracer(METHOD, cache=False)
        for article, *summaries in rows:
            for turn, summary in enumerate(summaries):
                encode.reset_mock()
                tracer.trace(article, summary)
                counts[turn] += encode.call_count
    return counts


def main() -> None:
    from sumtrace.reading.tables.records import read_records

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=data_set, help="A file, or a public corpus's name.")
    parser.add_argument("earlier", type=Path)
    parser.add_argument("--limit", type=int, default=40)
    given = parser.parse_args()
    records = islice(read_records(given.corpus), given.limit + 1)
    rows = [(row["document"], *list(row["summaries"].values())[:2]) for _, row in records]
    then, _ = in_a_process(given.earlier, rows)
    first, second = in_a_process(Path(__file__).parents[1], rows)
    print(f"The earlier trace: {then:.1f} ms an article")
    print(f"A warm Tracer.trace: {first:.1f} ms, {then / first:.1f} times as fast")
    print(f"A second summary of the same article: {second:.1f} ms")
    encoded, again = encodings(rows)
    print(f"Sources encoded: {encoded} for {len(rows)} first summaries, {again} for second ones")


if __name__ == "__main__":
    if sys.argv[1:] == ["--time"]:
        print(json.dumps(milliseconds(json.load(sys.stdin))))
    else:
        main()
