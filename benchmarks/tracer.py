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

import sumtrace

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


def encoded_again(rows: Rows) -> tuple[int, int]:
    """Count the source sentences that are tokenized for first summaries, and again for second."""
    from unittest.mock import patch

    from sumtrace.backends.tokens import Tokens

    tracer, first, again = sumtrace.Tracer(METHOD, cache=False), 0, 0
    with patch.object(Tokens, "ids", autospec=True, side_effect=Tokens.ids) as ids:
        for article, *summaries in rows:
            seen = []
            for summary in summaries:
                ids.reset_mock()
                trace = tracer.trace(article, summary)
                texts = {text for call in ids.call_args_list for text in call.args[1]}
                seen.append(texts - {sentence.text for sentence in trace.summary})
            first, again = first + len(seen[0]), again + len(seen[0] & seen[1])
    return first, again


def main() -> None:
    from sumtrace.files.records import read_records

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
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
    encoded, again = encoded_again(rows)
    print(f"Of {encoded:,} source texts encoded for first summaries, {again:,} were encoded again")


if __name__ == "__main__":
    if sys.argv[1:] == ["--time"]:
        print(json.dumps(milliseconds(json.load(sys.stdin))))
    else:
        main()
