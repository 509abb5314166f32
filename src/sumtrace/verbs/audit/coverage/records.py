"""What was read of a document as it is saved: in a run's documents, and in --points-out."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from sumtrace.coverage.reviewer import omissions
from sumtrace.entailment.faithfulness import with_faithfulness
from sumtrace.errors import InputError
from sumtrace.store.atomic import replacing
from sumtrace.types.points import KeyPoint
from sumtrace.types.text import REFERENCE
from sumtrace.types.traced import TracedDocument
from sumtrace.verbs.audit.worker import TracedRow


def with_meaning(document: TracedDocument, traced: TracedRow, keep_text: bool) -> TracedDocument:
    """Add the row's key points, and to each summary what it covers, drops and gets wrong."""
    scored, kinded = traced.points.key_points, traced.points.kinded
    summaries = {
        name: summary.model_copy(
            update={
                "sentences": with_faithfulness(summary.sentences, traced.read.get(name, ())),
                "covered": tuple(
                    e.record() for e in (scored.outcomes.get(name, ()) if scored else ())
                ),
                "omissions": omissions(kinded, name) if kinded and name in kinded.outcomes else (),
            }
        )
        for name, summary in document.summaries.items()
    }
    added = {
        "points": _points(traced, keep_text),
        "summaries": summaries,
        "read": bool(traced.read),
    }
    return document.model_copy(update=added)


class PointsWriter:
    """Holds each document's lines on disk, until those that were read for meaning are known."""

    def __init__(self, waiting: IO[str] | None, keep_text: bool) -> None:
        self._waiting, self._keep_text = waiting, keep_text
        self.revised: Mapping[int, TracedRow] = {}

    def add(self, traced: TracedRow) -> None:
        if self._waiting:
            self._waiting.write(json.dumps(self.lines(traced)) + "\n")

    def lines(self, traced: TracedRow) -> str:
        scored, points = traced.points.key_points, _points(traced, self._keep_text)
        rows = (
            {"id": traced.row.document.id, "system": name, "point": index}
            | point.model_dump(include={"text", "position", "kind"})
            | outcome.record().model_dump()
            | {"read": bool(traced.read)}
            for name, outcomes in (scored.outcomes.items() if scored else ())
            if name != REFERENCE
            for index, (point, outcome) in enumerate(zip(points, outcomes, strict=True))
        )
        return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


@contextmanager
def writing_points(
    path: str | os.PathLike[str] | None, keep_text: bool, corpus: object
) -> Iterator[PointsWriter]:
    """Write a line for each point and system, if there is a `path` and the block ends well."""
    if path is None:
        yield PointsWriter(None, keep_text)
        return
    target = Path(path).expanduser()
    if target.suffix.lower() not in (".jsonl", ".ndjson") or target.is_dir():
        raise InputError(f"--points-out {path}: it writes JSON Lines, so name a .jsonl file.")
    if (
        isinstance(corpus, str | os.PathLike)
        and Path(corpus).expanduser().resolve() == target.resolve()
    ):
        raise InputError(f"--points-out {path}: that is the corpus. Choose another file.")
    with (
        replacing(target) as scratch,
        scratch.open("w", encoding="utf-8", newline="") as file,
        tempfile.TemporaryFile("w+", encoding="utf-8", dir=scratch.parent) as waiting,
    ):
        yield (writer := PointsWriter(waiting, keep_text))
        waiting.seek(0)
        for number, line in enumerate(waiting):
            revised = writer.revised.get(number)
            file.write(writer.lines(revised) if revised else json.loads(line))


def _points(traced: TracedRow, keep_text: bool) -> tuple[KeyPoint, ...]:
    scored = traced.points.key_points
    points = [point.record(traced.row.source) for point in scored.points] if scored else []
    return tuple(each if keep_text else each.model_copy(update={"text": ""}) for each in points)
