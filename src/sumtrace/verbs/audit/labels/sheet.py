"""The sheet on which a person marks the sources of a sample's summaries."""

import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np

from sumtrace.errors import InputError
from sumtrace.reading.tables.labels import without_controls
from sumtrace.reading.tables.records import read_records
from sumtrace.store.spreadsheet import write_csv
from sumtrace.verbs.audit.labels.fitting import LETTERS
from sumtrace.verbs.audit.worker import TracedRow

_HEADER = ("id", "system", "sentence", "text", "sources", *LETTERS)
_LONGEST_CELL = 30_000  # a spreadsheet's cell holds 32,767 characters


def free_sheet(folder: Path) -> Path:
    """Name a sheet in `folder` that holds nobody's work."""
    names = (f"to-label{f'-{number}' * (number > 1)}.csv" for number in count(1))
    return next(folder / name for name in names if _is_blank(folder / name))


def write_sheet(path: Path, sample: Iterable[TracedRow], seed: int) -> None:
    """Write a row for each sentence. Its candidates are shuffled, and show no index or score."""
    rng = random.Random(seed)
    write_csv(path, [_HEADER, *(row for traced in sample for row in _rows(traced, rng))])


def _rows(traced: TracedRow, rng: random.Random) -> Iterator[tuple[object, ...]]:
    row = traced.row
    source = row.source.texts
    for name, summary in row.summaries.items():
        scores = traced.attributions[name].scores.pairs
        for index, text in enumerate(summary.texts):
            # Ties fall by chance, or they would favour the start.
            ranked = np.lexsort((rng.sample(range(len(source)), len(source)), -scores[index]))
            candidates = list(dict.fromkeys(source[i] for i in ranked))[: len(LETTERS)]
            rng.shuffle(candidates)
            cells = [*map(_cell, candidates), *[""] * (len(LETTERS) - len(candidates))]
            yield _cell(row.document.id), _cell(name), index, _cell(text), "", *cells


def _cell(text: str) -> str:
    if len(text) > _LONGEST_CELL:
        text = text[:_LONGEST_CELL].rpartition(" ")[0]
    return without_controls(text)


def _is_blank(path: Path) -> bool:
    with suppress(InputError):
        rows = (row for _, row in read_records(path, expected=_HEADER))
        return all(tuple(row) == _HEADER and not row["sources"] for row in rows)
    return not path.exists()
