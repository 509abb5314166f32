"""A sheet for labelling sources by hand."""

import os
from pathlib import Path

from sumtrace.errors import InputError
from sumtrace.reading.corpus import Corpus
from sumtrace.reading.tables.labels import write_sheet
from sumtrace.summarizers.rows import make_rows, open_corpus
from sumtrace.text.languages import with_language
from sumtrace.types.attribution import Labelled
from sumtrace.types.base import Skipped
from sumtrace.types.reading import Reading
from sumtrace.types.settings import AUTO


def label_sheet(
    corpus: Corpus,
    path: str | os.PathLike[str],
    *,
    reading: Reading = Reading(),
    language: str = AUTO,
    limit: int | None = None,
    overwrite: bool = False,
) -> tuple[int, list[Skipped]]:
    """Write a CSV file for a person to mark sources in, which `validate` then reads.

    It shows no method's picks, which would sway the labels.

    Args:
        corpus: The documents, with their references or stored summaries.
        path: The .csv file to write.
        reading: How the corpus's columns are read.
        language: The texts' language, as a code such as de. auto detects it.
        limit: Use only the first so many documents.
        overwrite: Replace the file if it exists.

    Returns:
        The number of summary sentences in the sheet, and what was skipped.
    """
    path = Path(path).expanduser()
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: the sheet is a CSV file, so its name must end in .csv.")
    if path.exists() and not overwrite:
        raise InputError(f"{path}: it exists, and may hold labels. Pass --overwrite.")
    language, documents = with_language(language, open_corpus(corpus, reading, limit)[0])
    batch = make_rows(list(documents), {}, language)
    unlabelled = [
        Labelled(f"{row.document.id}/{name}/{number}", row.document.id, row.source.texts, text, ())
        for row in batch.rows
        for name, summary in row.summaries.items()
        for number, text in enumerate(summary.texts)
    ]
    if not unlabelled:
        raise InputError("The corpus has no summary or reference to label.")
    write_sheet(path, unlabelled)
    return len(unlabelled), batch.skipped
