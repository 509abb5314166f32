"""Options for reading a corpus."""

from dataclasses import dataclass

UTF8 = "utf-8-sig"  # with or without a byte-order mark


@dataclass(frozen=True)
class Reading:
    """How a corpus is read. A column that is not named here is found by its usual names."""

    encoding: str = UTF8
    preset: str | None = None  # one of the paper's corpora, whose column names apply
    id_column: str | None = None
    document_columns: tuple[str, ...] = ()  # several are a row's several sources
    reference_column: str | None = None
    summary_columns: tuple[str, ...] = ()  # each holds one system's summaries
    system_column: str | None = None  # names the system, in a file with a row for each
    split: str = "test"  # of a corpus that is loaded by name
    key_points_column: str | None = None
