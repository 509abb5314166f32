"""The page of one traced summary."""

from sumtrace.reporting.outline import Page, Section
from sumtrace.reporting.parts import about, counted
from sumtrace.reporting.tables import COUNT, Number, Rows, Table
from sumtrace.types.traced import TracedDocument, TracedSummary
from sumtrace.verbs.trace.result import Trace


def trace_page(trace: Trace) -> Page:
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
    summary = TracedSummary(
        sentences=trace.summary, position=trace.position, shift=None, set_aside=trace.set_aside
    )
    return Page(
        kind="Trace",
        headline=(
            f"No source was found for {lost:,} of {counted(len(trace.summary), 'sentence')}"
            if lost
            else "Where each sentence came from"
        ),
        lede=lede,
        warnings=trace.warnings,
        document=TracedDocument(id="", source=trace.source, summaries={"summary": summary}),
        details=[Section(details.name, details.title, [links, *details.parts])],
    )
