"""What the three recipes share: their arguments, and writing a table."""

import argparse
from pathlib import Path

from sumtrace.store.spreadsheet import write_csv


def arguments(description: str, prompt: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", help="a file, or a name such as hf/cnndm")
    parser.add_argument("out", type=Path, help="a folder for the tables and the report")
    parser.add_argument("--system", action="append", default=[], help="a SPEC; repeatable")
    parser.add_argument("--prompt", default=prompt, help="one of the paper's presets")
    parser.add_argument("--base-url")
    parser.add_argument("--method", default="fast", help="`paper` is the paper's own, and slow")
    parser.add_argument("--limit", type=int, default=1000)
    return parser.parse_args()


def write_table(path: Path, rows: list[dict[str, object]]) -> None:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    write_csv(path, [columns, *([row.get(column) for column in columns] for row in rows)])
    print(path)
