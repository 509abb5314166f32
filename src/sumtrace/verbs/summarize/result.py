"""What `summarize` returns."""

from sumtrace.types.base import Result
from sumtrace.types.generation import Usage


class Summarized(Result):
    """One summary of one source."""

    shown_by = "sumtrace.verbs.summarize.page:summary_page"

    system: str
    summary: str
    selected: tuple[int, ...] | None  # an extractive system's sentence indices
    usage: Usage
    warnings: tuple[str, ...] = ()
