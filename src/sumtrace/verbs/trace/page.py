"""The page of one traced summary."""

from dataclasses import replace

from sumtrace.reporting.outline import Page, Section
from sumtrace.reporting.parts import about, counted
from sumtrace.reporting.tables import COUNT, PERCENT, Number, Rows, Table
from sumtrace.types.traced import TracedDocument, TracedSummary
from sumtrace.verbs.trace.result import Trace
from sumtrace.verbs.trace.unused import describe_unused


def trace_page(trace: Trace) -> Page:
    used = {index for sentence in trace.summary for index in sentence.sources}
    lede = f"The summary draws on {len(used):,} of {counted(len(trace.source), 'source sentence')}."
    if weak := sum(sentence.weak for sentence in trace.summary):
        lede += f" The match is weak for {counted(weak, 'sentence')}."
    details = about(trace.signature)
    summary = TracedSummary(
        sentences=trace.summary,
        position=trace.position,
        shift=None,
        set_aside=trace.set_aside,
        covered=trace.covered,
        left_out=trace.unused.speakers,
    )
    unused: Rows = tuple({"part of the source": line} for line in describe_unused(trace))
    return Page(
        kind="Trace",
        headline=_headline(trace),
        lede=lede,
        warnings=trace.warnings,
        document=TracedDocument(
            id="", source=trace.source, summaries={"summary": summary}, points=trace.points
        ),
        details=[
            Section(
                "unused",
                "Left out",
                [Table("unused", "What it does not draw on", unused), _points(trace)],
            ),
            replace(details, parts=[_sentences(trace), *details.parts], folded=True),
        ],
    )


def _headline(trace: Trace) -> str:
    lost = sum(not (sentence.sources or sentence.skipped) for sentence in trace.summary)
    details = sum(len(sentence.unmatched) for sentence in trace.summary)
    verb = "is" if details == 1 else "are"
    faults = [
        lost and f"No source was found for {lost:,} of {counted(len(trace.summary), 'sentence')}",
        details and f"{counted(details, 'detail')} {verb} not in the source",
        trace.missed
        and f"{len(trace.missed):,} of {counted(len(trace.points), 'key point')} went missing",
    ]
    return "; ".join(fault for fault in faults if fault) or "Where each sentence came from"


def _points(trace: Trace) -> Table:
    rows: Rows = tuple(
        {"text": point.text, "position": Number(point.position, PERCENT)} for point in trace.missed
    )
    return Table("missed-points", "Missed key points", rows)


def _sentences(trace: Trace) -> Table:
    rows: Rows = tuple(
        {
            "sentence": Number(number, COUNT),
            "text": sentence.text,
            "sources": " ".join(map(str, sentence.sources)),
            "supported": {True: "yes", False: "no", None: ""}[sentence.supported],
            "support": Number(sentence.support, PERCENT),
            "weak": "yes" * sentence.weak,
            "unmatched": "; ".join(detail.text for detail in sentence.unmatched),
            "candidates": " ".join(str(each.index) for each in sentence.candidates),
            "skipped": sentence.skipped or "",
        }
        for number, sentence in enumerate(trace.summary)
    )
    return Table("sentences", "Every summary sentence, as a table", rows, folded=True)
