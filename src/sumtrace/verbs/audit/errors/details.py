"""Sentences to read with care: those with weak sources, and those with unmatched details."""

from collections import defaultdict

from sumtrace.verbs.audit.columns import DocumentColumns
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.worker import TracedRow


class Details:
    def __init__(self) -> None:
        self.counts: dict[str, DocumentColumns] = defaultdict(DocumentColumns)
        self._calibrated = False

    def add(self, number: int, traced: TracedRow) -> None:
        for name, links in traced.links.items():
            attribution = traced.attributions[name]
            self._calibrated = attribution.scores.support is not None
            self.counts[name].add(
                number,
                sentences=len(links.unmatched),
                weak=sum(attribution.weak),
                unmatched=sum(map(len, links.unmatched)),
                marked=sum(map(bool, links.unmatched)),
            )

    def fields(self, totals: Totals) -> Fields:
        return Fields({n: self._fields(self.counts[n], totals.estimator) for n in totals.tallies})

    def _fields(self, counts: DocumentColumns, estimator: Estimator) -> dict[str, object]:
        return {
            "weak": int(counts["weak"].sum()) if self._calibrated else None,
            "unmatched": int(counts["unmatched"].sum()),
            "unmatched_rate": estimator.rate(
                counts.documents, counts["marked"], counts["sentences"]
            ),
        }
