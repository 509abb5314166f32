"""What `report` wrote."""

from pathlib import Path

from sumtrace.reporting.html import framed
from sumtrace.types.base import Result


class Report(Result):
    """A notebook shows the page itself, with its explorer."""

    page: Path
    figures: tuple[Path, ...] = ()
    tables: tuple[Path, ...] = ()
    summary: Path | None = None

    def _repr_html_(self) -> str:
        return framed(self.page.read_text(encoding="utf-8"))
