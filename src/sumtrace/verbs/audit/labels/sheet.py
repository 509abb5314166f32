"""The sheet on which a person marks the sources of a sample's summaries."""

import random
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np

from sumtrace.errors import InputError
from sumtrace.reading.tables.labels import without_controls
from sumtrace.reading.tables.records import read_records
from sumtrace.store.spreadsheet import write_csv
from sumtrace.verbs.audit.labels.fitting import CHANCE, LETTERS
from sumtrace.verbs.audit.labels.sample import Draw

_HEADER = ("id", "system", "sentence", "text", "sources", *LETTERS)
_LONGEST_CELL = 30_000  # a spreadsheet's cell holds 32,767 characters


def free_sheet(folder: Path) -> Path:
    """Name a sheet in `folder` that holds nobody's work."""
    names = (f"to-label{f'-{number}' * (number > 1)}.csv" for number in count(1))
    return next(folder / name for name in names if _is_blank(folder / name))


def write_sheet(path: Path, sample: Iterable[Draw], seed: int) -> None:
    """Write a row for each sentence. Its candidates are shuffled, and show no index or score."""
    rng = random.Random(seed)
    write_csv(path, [(*_HEADER, CHANCE), *(_row(draw, rng) for draw in sample)])


def _row(draw: Draw, rng: random.Random) -> tuple[object, ...]:
    row, at = draw.traced.row, draw.sentence
    source, scores = row.source.texts, draw.traced.attributions[draw.system].scores.pairs[at]
    # Ties fall by chance, or they would favour the start.
    ranked = np.lexsort((rng.sample(range(len(source)), len(source)), -scores))
    candidates = list(dict.fromkeys(source[i] for i in ranked))[: len(LETTERS)]
    rng.shuffle(candidates)
    cells = [*map(_cell, candidates), *[""] * (len(LETTERS) - len(candidates))]
    text = _cell(row.summaries[draw.system].texts[at])
    return _cell(row.document.id), _cell(draw.system), at, text, "", *cells, draw.written_chance


def _cell(text: str) -> str:
    if len(text) > _LONGEST_CELL:
        text = text[:_LONGEST_CELL].rpartition(" ")[0]
    return without_controls(text)


def _is_blank(path: Path) -> bool:
    with suppress(InputError):
        rows = (row for _, row in read_records(path, expected=_HEADER))
        return all(set(row) - {CHANCE} == set(_HEADER) and not row["sources"] for row in rows)
    return not path.exists()
