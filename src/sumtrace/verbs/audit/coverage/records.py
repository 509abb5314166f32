"""Key points as they are saved: in a run's documents, and in the file of --points-out."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sumtrace.coverage.scoring import covered_records
from sumtrace.errors import InputError
from sumtrace.store.atomic import replacing
from sumtrace.types.points import KeyPoint
from sumtrace.types.text import REFERENCE
from sumtrace.types.traced import TracedDocument
from sumtrace.verbs.audit.worker import TracedRow


def with_points(document: TracedDocument, traced: TracedRow, keep_text: bool) -> TracedDocument:
    """Add the row's key points to its record, and to each summary which of them it covers."""
    if not (scored := traced.points.key_points):
        return document
    summaries = document.summaries | {
        name: document.summaries[name].model_copy(update={"covered": covered_records(found)})
        for name, found in scored.probabilities.items()
        if name in document.summaries
    }
    points = scored.points if keep_text else tuple(map(_without_text, scored.points))
    return document.model_copy(update={"points": points, "summaries": summaries})


@contextmanager
def writing_points(
    path: str | os.PathLike[str] | None, keep_text: bool, corpus: object
) -> Iterator[Callable[[TracedRow], None]]:
    """Give a function that writes a line for each point and system of a row, if there is a `path`.

    The file appears only if the block ends well.
    """
    if path is None:
        yield lambda traced: None
        return
    target = Path(path).expanduser()
    if target.suffix.lower() not in (".jsonl", ".ndjson") or target.is_dir():
        raise InputError(f"--points-out {path}: it writes JSON Lines, so name a .jsonl file.")
    if (
        isinstance(corpus, str | os.PathLike)
        and Path(corpus).expanduser().resolve() == target.resolve()
    ):
        raise InputError(f"--points-out {path}: that is the corpus. Choose another file.")
    with replacing(target) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        yield lambda traced: file.writelines(_lines(traced, keep_text))


def _lines(traced: TracedRow, keep_text: bool) -> Iterator[str]:
    scored = traced.points.key_points
    for name, found in scored.probabilities.items() if scored else ():
        assert scored
        pairs = zip(scored.points, covered_records(found), strict=True)
        for index, (point, covered) in enumerate(pairs) if name != REFERENCE else ():
            line = {"id": traced.row.document.id, "system": name, "point": index}
            line |= {"text": point.text if keep_text else "", "position": point.position}
            yield json.dumps(line | covered.model_dump(), ensure_ascii=False) + "\n"


def _without_text(point: KeyPoint) -> KeyPoint:
    return point.model_copy(update={"text": ""})
