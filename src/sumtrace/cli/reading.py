"""Flags that say how a corpus is read."""

import click

from sumtrace.cli.options import encoding_option, gathered
from sumtrace.reading.datasets.presets import PRESETS
from sumtrace.types.reading import Reading

reading_options = gathered(
    "reading",
    Reading,
    encoding=encoding_option,
    preset=click.option(
        "--columns-of",
        "preset",
        type=click.Choice(list(PRESETS)),
        help="Read the columns as this corpus names them.",
    ),
    id_column=click.option("--id-column", metavar="NAME", help="The column of ids."),
    document_columns=click.option(
        "--document-column",
        "document_columns",
        metavar="NAME",
        multiple=True,
        help="The column of sources, or a path such as a.b. Repeat it for several in a row.",
    ),
    reference_column=click.option(
        "--reference-column", metavar="NAME", help="The column of human references."
    ),
    summary_columns=click.option(
        "--summary-column",
        "summary_columns",
        metavar="NAME",
        multiple=True,
        help="A column of one system's summaries. Repeat it for each system.",
    ),
    system_column=click.option(
        "--system-column",
        metavar="NAME",
        help="The column of system names, in a file with a row for each system.",
    ),
    key_points_column=click.option(
        "--key-points-column",
        metavar="NAME",
        help="The column of points that a summary should cover: a list, or one a line.",
    ),
    summary_files=click.option(
        "--summaries",
        "summary_files",
        metavar="FILE",
        multiple=True,
        help="Join this file's summaries, such as a batch's output, by id. Repeat it for several.",
    ),
    keep_instructions=click.option(
        "--keep-instructions", is_flag=True, help="Take a log's whole user message as the source."
    ),
    worksheet=click.option("--worksheet", metavar="NAME", help="Of an .xlsx corpus."),
    split=click.option("--split", default="test", metavar="NAME", help="Of an hf/NAME corpus."),
)
