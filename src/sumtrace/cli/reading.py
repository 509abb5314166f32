"""Flags that say how a corpus or a source is read."""

import functools
from typing import Any

import click

from sumtrace.cli.options import Command, encoding_option, gathered
from sumtrace.reading.datasets.presets import PRESETS
from sumtrace.types.reading import Reading, TurnPaths

_turn_options = gathered(
    "turns",
    TurnPaths,
    turns=click.option(
        "--turns", metavar="PATH", help="The list of turns in a transcript's JSON, such as a.b."
    ),
    text=click.option("--turn-text", "text", metavar="PATH", help="The words, in each turn."),
    speaker=click.option("--turn-speaker", "speaker", metavar="PATH", help="Its speaker."),
    time=click.option(
        "--turn-time", "time", metavar="PATH", help="Its start in seconds, or as start/1000 in ms."
    ),
)


def source_options(command: Command) -> Command:
    """Add the flags for a transcript's paths to a command with a `source` and an `encoding`."""

    @functools.wraps(command)
    def wrapper(turns: TurnPaths, **given: Any) -> None:
        if turns != TurnPaths():
            from sumtrace.reading.documents.sources import read_source

            given["source"] = read_source(given["source"], given["encoding"], turns)
        command(**given)

    return _turn_options(wrapper)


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
    turns=_turn_options,
    worksheet=click.option("--worksheet", metavar="NAME", help="Of an .xlsx corpus."),
    split=click.option("--split", default="test", metavar="NAME", help="Of an hf/NAME corpus."),
)
