"""The outline for each kind of result. The shortest ones are written here."""

from functools import singledispatch

from sumtrace.reporting.outline import Finding, Mood, Page, Section
from sumtrace.reporting.pages.audit import audit_page
from sumtrace.reporting.pages.quality import quality_page
from sumtrace.reporting.pages.shared import about, counted
from sumtrace.reporting.pages.swap import swap_page
from sumtrace.reporting.pages.training import evaluation_page, trained_page
from sumtrace.reporting.pages.validation import validation_page
from sumtrace.reporting.tables import COUNT, Number, Rows, Table
from sumtrace.types.attribution import Trace
from sumtrace.types.base import Result
from sumtrace.types.check import Check
from sumtrace.types.quality import Summarized

_MOODS: dict[str, Mood] = {"passed": "good", "failed": "bad", "inconclusive": "unsure"}


@singledispatch
def outline(result: Result) -> Page:
    """A result with no page of its own lists its fields."""
    kind = type(result).__name__
    rows: Rows = tuple({"field": name, "value": str(value)} for name, value in result)
    return Page(kind, kind, sections=[Section("fields", "Fields", [Table("fields", "", rows)])])


for _page in (
    audit_page,
    swap_page,
    quality_page,
    validation_page,
    evaluation_page,
    trained_page,
):
    outline.register(_page)


@outline.register
def _trace(trace: Trace) -> Page:
    used = {index for sentence in trace.summary for index in sentence.sources}
    lost = sum(not sentence.sources for sentence in trace.summary)
    lede = f"The summary draws on {len(used):,} of {counted(len(trace.source), 'source sentence')}."
    rows: Rows = tuple(
        {
            "sentence": Number(number, COUNT),
            "text": sentence.text,
            "sources": " ".join(map(str, sentence.sources)),
            "supported": {True: "yes", False: "no", None: ""}[sentence.supported],
        }
        for number, sentence in enumerate(trace.summary)
    )
    links = Table("sentences", "Every summary sentence, as a table", rows, folded=True)
    details = about(trace.signature)
    return Page(
        kind="Trace",
        headline=(
            f"No source was found for {lost:,} of {counted(len(trace.summary), 'sentence')}"
            if lost
            else "Where each sentence came from"
        ),
        lede=lede,
        warnings=trace.warnings,
        details=[Section(details.name, details.title, [links, *details.parts])],
    )


@outline.register
def _summarized(result: Summarized) -> Page:
    warnings = tuple(dict.fromkeys([*result.usage.notes, *result.warnings]))
    return Page("Summary", result.system, result.summary, warnings=warnings)


@outline.register
def _check(check: Check) -> Page:
    findings = [
        Finding(each.system or "run", each.outcome.title(), _MOODS[each.outcome], each.reason)
        for each in check.gates
    ]
    return Page("Check", check.conclusion, findings=findings, warnings=check.notes)
