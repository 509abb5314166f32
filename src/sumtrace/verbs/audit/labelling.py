"""Where an audit's labels come from: a file, or an LLM that reads a sample."""

import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from sumtrace.attribution.weighing import labelled_weights
from sumtrace.errors import InputError
from sumtrace.files.records import Table
from sumtrace.types.text import Row
from sumtrace.verbs.audit.auditor import Auditor
from sumtrace.verbs.audit.labels import Labels, Sources
from sumtrace.verbs.audit.result import LABELS
from sumtrace.verbs.audit.sample import SHEET_DOCUMENTS, Sample
from sumtrace.verbs.audit.sheet import free_sheet, write_sheet
from sumtrace.verbs.audit.worker import TracedRow

log = logging.getLogger(__name__)

LabelTables = Table | Sequence[str | os.PathLike[str]]


class Labelling:
    """Gives the auditor the labels that there are, and samples the documents that have none."""

    def __init__(self, labels: LabelTables | None, encoding: str, language: str, seed: int) -> None:
        self._language = language
        self._labels = None if labels is None else Labels(_tables(labels), encoding)
        self._sample, self._seed = Sample(SHEET_DOCUMENTS, seed), seed
        self.by = None if labels is None else LABELS

    def add(self, auditor: Auditor, number: int, traced: TracedRow) -> None:
        labelled = dict(self._labels.take(traced.row)) if self._labels else {}
        self._give(auditor, number, traced.row, labelled)
        if not labelled:
            self._sample.offer(number, traced)

    def _give(self, auditor: Auditor, number: int, row: Row, found: Mapping[str, Sources]) -> None:
        for name, sources in found.items():
            texts, size = row.summaries[name].texts, len(row.source.sentences)
            auditor.add_labels(number, name, labelled_weights(texts, sources, size, self._language))

    def finish(self) -> list[str]:
        """Return warnings about labels that could not be used."""
        return self._labels.finish() if self._labels else []

    @property
    def sample(self) -> tuple[str, ...]:
        return tuple(traced.row.document.id for traced in self._sample.rows.values())

    def write_sheet(self, folder: Path) -> str | None:
        """Write the sample's sheet, if any document is left to label, and return its name."""
        if not self.sample:
            return None
        path = free_sheet(folder)
        try:
            write_sheet(path, self._sample.rows.values(), self._seed)
        except InputError as error:  # the run itself must still be saved
            log.warning("The sheet to label is not saved: %s", error)
            return None
        return path.name


def _tables(labels: LabelTables) -> list[Table]:
    """Tell a list of files from a list of rows."""
    if isinstance(labels, list | tuple) and all(isinstance(x, str | os.PathLike) for x in labels):
        return list(labels)
    return [labels]  # type: ignore[list-item]
