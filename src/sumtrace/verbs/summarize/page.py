"""The page of one summary."""

from sumtrace.reporting.outline import Page
from sumtrace.verbs.summarize.result import Summarized


def summary_page(result: Summarized) -> Page:
    warnings = tuple(dict.fromkeys([*result.usage.notes, *result.warnings]))
    return Page("Summary", result.system, result.summary, warnings=warnings)
