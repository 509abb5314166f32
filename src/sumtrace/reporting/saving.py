"""What --out does: the saved run, and its report."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sumtrace.files.runs import RunWriter, writing_run
from sumtrace.types.attribution import TracedDocument
from sumtrace.types.base import Result

Out = str | os.PathLike[str] | None


class Saver:
    """Does nothing for a run with no `out`."""

    def __init__(self, writer: RunWriter | None) -> None:
        self._writer = writer

    def add(self, documents: Iterable[TracedDocument]) -> None:
        if self._writer:
            self._writer.add(documents)

    def finish(self, result: Result) -> None:
        if self._writer:
            self._writer.finish(result)


@contextmanager
def saving(out: Out, overwrite: bool) -> Iterator[Saver]:
    """Enter this before the work starts, and call `finish` inside it."""
    if out is None:
        yield Saver(None)
        return
    with writing_run(Path(out).expanduser(), overwrite) as writer:
        yield Saver(writer)
