"""The page of one traced summary."""

from dataclasses import replace

from sumtrace.reporting.browsing import address
from sumtrace.reporting.outline import Page, Section
from sumtrace.reporting.parts import about, counted
from sumtrace.reporting.tables import COUNT, PERCENT, Label, Number, Rows, Table
from sumtrace.reporting.unmarking import unmarked
from sumtrace.types.traced import TracedDocument, TracedSentence, TracedSummary
from sumtrace.verbs.trace.result import Trace
from sumtrace.verbs.trace.unused import describe_unused

_NAME = "summary"  # of the one system
_OMISSIONS = 10  # in the table


def trace_page(trace: Trace) -> Page:
    used = {index for sentence in trace.summary for index in sentence.sources}
    lede = f"The summary draws on {len(used):,} of {counted(len(trace.source), 'source sentence')}."
    if weak := sum(sentence.weak for sentence in trace.summary):
        lede += f" The match is weak for {counted(weak, 'sentence')}."
    if all(sentence.faithful is None for sentence in trace.summary):
        lede += " It was not read for meaning, so a false statement can go unseen."
    details = about(trace.signature)
    summary = TracedSummary(
        sentences=trace.summary,
        position=trace.position,
        shift=None,
        set_aside=trace.set_aside,
        covered=trace.covered,
        left_out=trace.unused.speakers,
        omissions=trace.omissions,
    )
    return Page(
        kind="Trace",
        headline=_headline(trace),
        lede=lede,
        warnings=trace.warnings,
        document=TracedDocument(
            id="", source=trace.source, summaries={_NAME: summary}, points=trace.points
        ),
        details=[
            Section("unused", "Left out", [_omissions(trace), _points(trace), _unused(trace)]),
            replace(details, parts=[_sentences(trace), *details.parts], folded=True),
        ],
    )


def _headline(trace: Trace) -> str:
    errors = [_judgement(sentence) for sentence in trace.summary if sentence.faithful is False]
    lost = sum(not (s.sources or s.skipped) and s.faithful is None for s in trace.summary)
    sentences = counted(len(trace.summary), "sentence")
    false, unbacked = errors.count("contradicted"), errors.count("not backed")
    details = sum(len(sentence.unmatched) for sentence in trace.summary)
    verb = "is" if details == 1 else "are"
    faults = [
        false and f"the source contradicts {false:,} of {sentences}",
        unbacked and f"the source does not back {unbacked:,} of {sentences}",
        lost and f"no source was found for {lost:,} of {sentences}",
        details and f"{counted(details, 'detail')} {verb} not in the source",
        trace.missed
        and f"{len(trace.missed):,} of {counted(len(trace.points), 'key point')} went missing",
    ]
    words = "; ".join(fault for fault in faults if fault) or "where each sentence came from"
    return words[0].upper() + words[1:]


def _judgement(sentence: TracedSentence) -> str:
    if sentence.faithful is False:
        return "not backed" if sentence.contradicted_by is None else "contradicted"
    return "backed" if sentence.faithful else ""


def _showing(text: str, what: str) -> Label:
    return Label(unmarked(text).text, address(_NAME, show=what))


def _omissions(trace: Trace) -> Table:
    rows: Rows = tuple(
        {"kind": each.kind, "text": _showing(each.text, f"source-{each.source}")}
        for each in trace.omissions[:_OMISSIONS]
    )
    more = len(trace.omissions) - len(rows)
    note = f"The list beside the summary has these and {more:,} more." if more else ""
    return Table("omissions", "The most important facts that it drops", rows, note)


def _points(trace: Trace) -> Table:
    rows: Rows = tuple(
        {
            "text": _showing(point.text, f"point-{number}"),
            "outcome": "contradicted" if found.contradicted else "missed",
            "position": Number(point.position, PERCENT),
        }
        for number, (point, found) in enumerate(zip(trace.points, trace.covered, strict=True))
        if not found
    )
    return Table("missed-points", "Missed key points", rows)


def _unused(trace: Trace) -> Table:
    unused, source = trace.unused, trace.source
    stretches = zip(describe_unused(trace), unused.stretches, strict=False)  # its first lines
    firsts = {line: stretch.first for line, stretch in stretches}
    for kind, names in ("section", unused.sections), ("speaker", unused.speakers):
        labels = [getattr(sentence, kind) for sentence in source]
        firsts |= {f"The {kind} {name}": labels.index(name) for name in names}
    rows: Rows = tuple(
        {"part of the source": _showing(line, f"source-{at}")} for line, at in firsts.items()
    )
    return Table("unused", "What it does not draw on", rows)


def _sentences(trace: Trace) -> Table:
    rows: Rows = tuple(
        {
            "sentence": Number(number, COUNT),
            "text": unmarked(sentence.text).text,
            "faithful": _judgement(sentence),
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
