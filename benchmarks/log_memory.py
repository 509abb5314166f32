"""Whether reading a log takes more memory as the log grows.

python benchmarks/log_memory.py [ROWS]
"""

import json
import sys
import tempfile
from pathlib import Path

from measuring import run

READ = """
import sys
from sumtrace.reading.corpus import read_corpus
from sumtrace.types.reading import Reading

found = read_corpus(sys.argv[2], Reading(summary_files=tuple(sys.argv[3:])))
assert sum(len(document.summaries) for document in found) == int(sys.argv[1])
"""


def write_logs(folder: Path, rows: int) -> None:
    """Write one log whole, and as a batch's two files: two models, on calls of 2,000 characters."""
    with (
        (folder / "log.jsonl").open("w") as log,
        (folder / "in.jsonl").open("w") as requests,
        (folder / "out.jsonl").open("w") as responses,
    ):
        for row in range(rows):
            model, call = divmod(row, rows // 2)
            turns = (
                f"{'AB'[n % 2]}: Order {call}-{n} is on its way to the depot." for n in range(45)
            )
            messages = [
                {"role": "system", "content": "You take notes."},
                {"role": "user", "content": "Summarize this call:\n\n" + "\n".join(turns)},
            ]
            request = {"model": f"model-{model}", "messages": messages}
            response = {"choices": [{"message": {"role": "assistant", "content": "It is sent."}}]}
            answer = {"status_code": 200, "body": response}
            print(json.dumps({"id": row, "request": request, "response": response}), file=log)
            print(json.dumps({"custom_id": str(row), "body": request}), file=requests)
            print(json.dumps({"custom_id": str(row), "response": answer}), file=responses)


def main(rows: int) -> None:
    costs = {}
    for size in (rows // 20, rows):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_logs(folder, size)
            for kind, names in {"log": ["log"], "batch": ["in", "out"]}.items():
                costs[kind, size] = run("-c", READ, size, *(folder / f"{n}.jsonl" for n in names))
                print(f"{kind} of {size:,} rows: {costs[kind, size]}", flush=True)
    for kind in ("log", "batch"):
        ratio = costs[kind, rows].megabytes / costs[kind, rows // 20].megabytes
        print(f"20 times the {kind}: {ratio:.2f} times the memory")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
