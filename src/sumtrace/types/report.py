"""What `report` wrote."""

from pathlib import Path

from sumtrace.types.base import Result


class Report(Result):
    """A notebook shows the page itself, with its explorer."""

    page: Path
    figures: tuple[Path, ...] = ()
    tables: tuple[Path, ...] = ()
