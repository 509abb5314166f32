"""The tables that come from a saved audit's documents. They cover all, not only the explorer's."""

from sumtrace.reporting.browsing import Browsing
from sumtrace.reporting.tables import COUNT, PERCENT, SIGNED_PERCENT, Number, Row, Table
from sumtrace.store.runs import Run
from sumtrace.types.traced import TracedDocument, TracedSummary

MISSED_POINTS = "missed-points"


def document_tables(run: Run, browsing: Browsing) -> list[Table]:
    """Return a row for each summary, with no text, and a row for each missed key point."""
    summaries: list[Row] = []
    missed: list[Row] = []
    for document in run.documents():
        facts = browsing.facts(document)
        summaries += (
            _summary_row(document, name, each, facts[name].shift)
            for name, each in document.summaries.items()
        )
        missed += (
            _point_row(document, name, number)
            for name, each in facts.items()
            for number in each.missed
        )
    tables = [
        Table("documents", "Each summary", tuple(summaries)),
        Table(MISSED_POINTS, "Missed key points", tuple(missed)),
    ]
    return [table for table in tables if table]


def _summary_row(
    document: TracedDocument, name: str, summary: TracedSummary, shift: float | None
) -> Row:
    sentences, cut = summary.sentences, summary.truncation
    return {
        "id": document.id,
        "system": name,
        "source sentences": Number(len(document.source), COUNT),
        "sentences": Number(len(sentences), COUNT),
        "unsupported": Number(sum(not each.sources for each in sentences), COUNT),
        "raw position": Number(summary.position, PERCENT),
        "raw shift": Number(shift, SIGNED_PERCENT),
        "input kept": Number(cut.kept if cut else None, PERCENT),
        "unmatched": Number(sum(len(each.unmatched) for each in sentences), COUNT),
        "key points": Number(len(summary.covered), COUNT),
        "missed": Number(sum(not each.covered for each in summary.covered), COUNT),
    }


def _point_row(document: TracedDocument, name: str, number: int) -> Row:
    point, summary = document.points[number], document.summaries.get(name)
    return {
        "id": document.id,
        "system": name,
        "point": Number(number, COUNT),
        "text": point.text,
        "position": Number(point.position, PERCENT),
        "probability": Number(summary.covered[number].probability if summary else 0),
    }
