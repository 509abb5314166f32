"""A sheet for labelling sources by hand."""

from pathlib import Path

from sumtrace.errors import InputError
from sumtrace.files.corpus import Corpus
from sumtrace.files.labels import write_sheet
from sumtrace.pipeline.rows import make_rows, open_corpus
from sumtrace.types.base import Skipped
from sumtrace.types.reading import Reading
from sumtrace.types.validation import Labelled


def label_sheet(
    corpus: Corpus,
    path: Path,
    *,
    reading: Reading = Reading(),
    language: str = "en",
    limit: int | None = None,
) -> tuple[int, list[Skipped]]:
    """Write a CSV file for a person to mark sources in. Returns its number of summary sentences.

    It shows no method's picks, which would sway the labels.
    """
    batch = make_rows(list(open_corpus(corpus, reading, limit)[0]), {}, language)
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
