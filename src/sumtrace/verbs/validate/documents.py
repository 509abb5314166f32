"""Labelled sentences gathered by source, and attributed as an audit would attribute them."""

from collections.abc import Sequence
from dataclasses import dataclass

from sumtrace.attribution.attributor import Attributor
from sumtrace.protocols import Progress
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.attribution import Attribution, Labelled, Pairs
from sumtrace.types.text import Document, Sentence, Source, Summary


@dataclass(frozen=True)
class LabelledSummary:
    """The labelled sentences of one source, taken as one summary of it."""

    rows: Sequence[Labelled]
    source: Source

    @property
    def summary(self) -> Summary:
        sentences, start = [], 0
        for row in self.rows:
            sentences.append(
                Sentence(text=row.sentence, start=start, end=start + len(row.sentence))
            )
            start += len(row.sentence) + 1
        return Summary("\n".join(row.sentence for row in self.rows), tuple(sentences))


def gather(rows: Sequence[Labelled], language: str) -> list[LabelledSummary]:
    groups: dict[tuple[str, tuple[str, ...]], list[Labelled]] = {}
    for row in rows:
        groups.setdefault((row.article, row.source), []).append(row)
    return [
        LabelledSummary(own, split_source(Document(article, (source,)), language))
        for (article, source), own in groups.items()
    ]


def attribute(
    attributor: Attributor, summaries: Sequence[LabelledSummary], progress: Progress | None
) -> list[Attribution]:
    """Return each summary's attribution, where an unsupported sentence keeps its best sources."""
    found: list[Attribution] = []
    step = attributor.spec.documents
    for start in range(0, len(summaries), step):
        asked = [
            Pairs(s.summary.texts, s.source.texts, tuple(u.speaker for u in s.source.sentences))
            for s in summaries[start : start + step]
        ]
        found += attributor.attribute(asked, gate=False)
        if progress:
            progress(f"Scoring {attributor.method.name}", len(found), len(summaries))
    return found
