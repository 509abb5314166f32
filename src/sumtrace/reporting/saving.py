"""What --out does: the saved run, and its report."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sumtrace.store.atomic import write_text
from sumtrace.store.runs import REPORT, RunWriter, writing_run
from sumtrace.store.written import note_written
from sumtrace.types.base import Result
from sumtrace.types.traced import TracedDocument

log = logging.getLogger(__name__)

Saved = str | os.PathLike[str]
Out = Saved | None


class Saver:
    """Does nothing for a run with no `out`."""

    def __init__(self, writer: RunWriter | None, keep_text: bool) -> None:
        self._writer, self._keep_text = writer, keep_text
        self.beside: list[Path] = []  # the run's other files, which a later --overwrite removes
        self.folder = writer.folder if writer else None

    def add(self, documents: Iterable[TracedDocument]) -> None:
        if self._writer:
            self._writer.add(documents)

    def revise(self, documents: Iterable[tuple[int, TracedDocument]]) -> None:
        for number, document in documents if self._writer else ():
            assert self._writer
            self._writer.revise(number, document)

    def finish(self, result: Result) -> None:
        if not self._writer:
            return
        run = self._writer.finish(result, self._keep_text)
        try:
            from sumtrace.reporting.html import run_html  # a run with no `out` never needs it

            write_text(run.folder / REPORT, run_html(run))
        except Exception as error:  # whatever it was, hours of results must still be returned
            log.warning(
                "The run is saved, but its report is not: %s Try `sumtrace report %s`.",
                f"{str(error).rstrip('.') or type(error).__name__}.",
                run.folder,
            )


@contextmanager
def saving(out: Out, overwrite: bool, keep_text: bool = True) -> Iterator[Saver]:
    """Enter this before the work starts, and call `finish` inside it."""
    if out is None:
        yield Saver(None, keep_text)
        return
    with writing_run(Path(out).expanduser(), overwrite) as writer:
        yield (saver := Saver(writer, keep_text))
        note_written(writer.folder, saver.beside)
