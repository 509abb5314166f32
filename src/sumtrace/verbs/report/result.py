"""What `report` wrote."""

from pathlib import Path

from sumtrace.reporting.html import framed
from sumtrace.types.base import Result


class Report(Result):
    """The files that `report` wrote. In a notebook, it shows as the page itself."""

    page: Path
    figures: tuple[Path, ...] = ()
    tables: tuple[Path, ...] = ()
    summary: Path | None = None

    def _repr_html_(self) -> str:
        return framed(self.page.read_text(encoding="utf-8"))
