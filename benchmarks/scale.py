"""How an audit's time and memory grow with the number of documents and with their length.

    python benchmarks/scale.py CORPUS...

The corpora need references, and 10,000 rows between them. Targets: ten times the work takes at most
12 times as long, and ten times the documents at most 1.3 times the memory.
"""

import argparse
import json
import tempfile
from itertools import chain, islice
from pathlib import Path

import measuring

from sumtrace.reading.corpus import read_corpus
from sumtrace.reading.datasets.published import data_set


def write(corpora: list[Path], path: Path, rows: int, joined: int) -> Path:
    """Each row is `joined` articles end to end, with the reference of the first."""
    documents = chain.from_iterable(map(read_corpus, corpora))
    with path.open("w") as file:
        for _ in range(rows):
            some = list(islice(documents, joined))
            text = "\n".join(document.sources[0] for document in some)
            file.write(json.dumps({"document": text, "reference": some[0].reference}) + "\n")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=data_set, nargs="+", help="Files, or public names.")
    parser.add_argument("--documents", type=int, default=1000)
    parser.add_argument("--precision", default="auto")
    args = parser.parse_args()
    sizes = {  # rows, and articles in each
        "source length": [(1, 40), (1, 400)],
        "documents": [(args.documents, 1), (10 * args.documents, 1)],
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, both in sizes.items():
            paths = (write(args.corpora, Path(folder, "rows.jsonl"), *size) for size in both)
            flags = "--system", "lead-3", "--precision", args.precision
            small, large = (measuring.audit(path, *flags) for path in paths)
            print(
                f"ten times the {name} {both}: {large.seconds / small.seconds:.1f} times as long, "
                f"{large.core_seconds / small.core_seconds:.1f} times the core-seconds, "
                f"{large.megabytes / small.megabytes:.2f} times the memory ({small}; {large})",
                flush=True,
            )


if __name__ == "__main__":
    main()
