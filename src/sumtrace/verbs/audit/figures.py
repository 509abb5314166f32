"""One figure, such as position, in each of some documents."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sumtrace.attribution.error_bound import fitted_error
from sumtrace.types.base import Bools, Floats, Ints
from sumtrace.verbs.audit.columns import DocumentColumns

# PULL and DRIFT bound the error of tracing itself, as error_bound.py describes. It errs alike on
# summaries that are worded alike, so they are averaged and subtracted as VALUE is.
VALUE, PULL, DRIFT = range(3)
# How the drift grows with rewording is only roughly known. So a difference keeps this many times
# the gap between its two sides' drifts, though never more than the larger of them.
_UNALIKE = 2


@dataclass(frozen=True)
class Figures:
    documents: Ints  # their numbers, ascending
    values: Floats  # (documents, 3, ...): VALUE, PULL and DRIFT
    labelled: Bools | None = None  # the documents whose labels have corrected the values
    unseen: Floats | float = 0  # (...): variance to add for errors that so few labels may miss

    @classmethod
    def of(
        cls, columns: DocumentColumns, name: str, size: Floats | float | None = None
    ) -> "Figures":
        """Take a position, or the share of a stretch of this `size`, with its bound."""
        return cls(columns.documents, fitted_error().layers(columns[name], columns["risks"], size))

    def __len__(self) -> int:
        return len(self.documents)

    def among(self, documents: Ints) -> "Figures":
        rows = np.isin(self.documents, documents)
        labelled = None if self.labelled is None else self.labelled[rows]
        return Figures(self.documents[rows], self.values[rows], labelled, self.unseen)

    def apply(self, pick: Callable[[Floats], Floats]) -> "Figures":
        """Derive another figure by picking from the last axis, or by adding one."""
        unseen = pick(np.broadcast_to(self.unseen, self.values.shape[2:]))
        return replace(self, values=pick(self.values), unseen=unseen)

    def exactly(self, value: Floats | float) -> "Figures":
        """Return a figure that is known without error, in the same documents."""
        values = np.zeros_like(self.values)
        values[:, VALUE] = value
        return Figures(self.documents, values)

    def __sub__(self, other: "Figures") -> "Figures":
        """Subtract in the documents that both have."""
        a, b = self.among(other.documents), other.among(self.documents)
        marks = [each.labelled for each in (a, b) if each.labelled is not None]
        labelled = marks[0] | marks[-1] if marks else None
        values = a.values - b.values
        drifts = np.array([each.values[:, DRIFT].sum(axis=0) for each in (a, b)])
        gap = np.maximum(np.abs(drifts[0] - drifts[1]), 1e-12)
        values[:, DRIFT] *= np.minimum(_UNALIKE, np.abs(drifts).max(axis=0) / gap)
        return Figures(a.documents, values, labelled, a.unseen + b.unseen)
