"""Options for reading a corpus."""

import os
from dataclasses import dataclass

UTF8 = "utf-8-sig"  # with or without a byte-order mark


@dataclass(frozen=True)
class TurnPaths:
    """Where a transcript in JSON keeps its parts. A part that is not named has its usual names.

    Attributes:
        turns: The path of the list of turns, such as `call.entries`.
        text: The path of a turn's words, inside the turn.
        speaker: The path of its speaker.
        time: The path of its start in seconds or, as in `start/1000`, in thousandths.
    """

    turns: str | None = None
    text: str | None = None
    speaker: str | None = None
    time: str | None = None


@dataclass(frozen=True)
class Reading:
    """How a corpus is read. A column that is not named here is found by its usual names.

    Each column may be a path into nested rows, such as `request.messages[0].content`.

    Attributes:
        encoding: The files' encoding.
        preset: The name of one of the papers' corpora, such as "xsum", to use its column names.
        id_column: Holds each document's id.
        document_columns: Hold the source. Several are a row's several sources.
        reference_column: Holds the human reference.
        summary_columns: Each holds one system's summaries.
        system_column: Names the system, in a file with a row for each.
        split: Which split to read, for a corpus that is loaded by name.
        key_points_column: Holds the points that a summary should cover.
        summary_files: Files of summaries or replies, joined to the corpus by id.
            `summary_columns` and `system_column` are then columns of these files.
        worksheet: Which sheet of a workbook to read. By default, the one whose header fits best.
        keep_instructions: Take a log's whole user message as the source.
        turns: Where a source that is a transcript in JSON keeps its turns.
    """

    encoding: str = UTF8
    preset: str | None = None
    id_column: str | None = None
    document_columns: tuple[str, ...] = ()
    reference_column: str | None = None
    summary_columns: tuple[str, ...] = ()
    system_column: str | None = None
    split: str = "test"
    key_points_column: str | None = None
    summary_files: tuple[str | os.PathLike[str], ...] = ()
    worksheet: str | None = None
    keep_instructions: bool = False
    turns: TurnPaths = TurnPaths()
