"""Rows with several sources: where inside a source a summary looks, and how many it uses."""

from collections import defaultdict

import numpy as np

from sumtrace.stats.bootstrap import mean_estimate
from sumtrace.stats.overlap import jaccard
from sumtrace.stats.positions import positions, spread
from sumtrace.types.base import Estimate, Ints
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.columns import DocumentColumns
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.figures import Figures
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.result import BINS, SeveralSources
from sumtrace.verbs.audit.worker import TracedRow


class Parts:
    def __init__(self, baseline: str | None) -> None:
        self._baseline = baseline or REFERENCE
        self._inside: dict[str, DocumentColumns] = defaultdict(DocumentColumns)
        self._overlaps: dict[str, DocumentColumns] = defaultdict(DocumentColumns)

    def add(self, number: int, traced: TracedRow) -> None:
        source = traced.row.source
        if source.parts < 2:
            return
        part = np.array([sentence.part for sentence in source.sentences])
        starts = np.flatnonzero(np.diff(part)) + 1
        for name, weights in traced.weights.items():
            pieces = np.split(weights.shares, starts)
            inside = np.concatenate([positions(len(piece)) for piece in pieces])
            used = np.array([share for piece in pieces if (share := piece.sum()) > 0])
            self._inside[name].add(
                number,
                position=weights.shares @ inside,
                bins=np.sum([spread(piece, BINS) for piece in pieces], axis=0),
                risks=np.array(weights.risks),
                entropy=max(0.0, -used @ np.log2(used)),
            )
            if name != self._baseline and (other := traced.weights.get(self._baseline)):
                mine, theirs = (set(part[each.shares > 0]) for each in (weights, other))
                self._overlaps[name].add(number, jaccard=jaccard(mine, theirs))

    def fields(self, totals: Totals) -> Fields:
        return Fields(
            {
                name: {"several_sources": self.among(name, t.placed.documents, totals.estimator)}
                for name, t in totals.tallies.items()
            }
        )

    def among(self, name: str, documents: Ints, estimator: Estimator) -> SeveralSources | None:
        """Estimate one system's figures on some of the documents."""
        inside = self._inside[name]
        documents = np.intersect1d(documents, inside.documents)
        if not len(documents):
            return None

        def mean(columns: DocumentColumns, figure: str, most: float) -> Estimate | None:
            rows = np.isin(columns.documents, documents)
            if not rows.any():
                return None
            values = estimator.by_unit(columns.documents[rows], columns[figure][rows])
            return mean_estimate(values, estimator.seed, bounds=(0, most))

        return SeveralSources(
            documents=len(documents),
            local_position=estimator.share(Figures.of(inside, "position").among(documents)),
            local_density=estimator.density(Figures.of(inside, "bins", 1 / BINS).among(documents)),
            entropy=mean(inside, "entropy", np.inf),
            jaccard=mean(self._overlaps[name], "jaccard", 1),
        )
