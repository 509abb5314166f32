"""One figure, such as position, in each of some documents."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sumtrace.types.base import Bools, Floats, Ints
from sumtrace.verbs.audit.columns import DocumentColumns

# ERROR is the standard error of the method itself. It errs alike on every summary, so ERROR is
# averaged and subtracted as VALUE is, and cancels between two systems that paraphrase alike.
VALUE, ERROR = range(2)


@dataclass(frozen=True)
class Figures:
    documents: Ints  # their numbers, ascending
    values: Floats  # (documents, 2, ...): VALUE and ERROR
    labelled: Floats | None = None  # (documents, ...) by the labels, and NaN where there are none

    @classmethod
    def of(cls, columns: DocumentColumns, name: str) -> "Figures":
        return cls(columns.documents, columns[name])

    def __len__(self) -> int:
        return len(self.documents)

    def among(self, documents: Ints) -> "Figures":
        return self._rows(np.isin(self.documents, documents))

    def apply(self, linear: Callable[[Floats], Floats]) -> "Figures":
        """Derive another figure through a linear function of the last axis."""
        labelled = None if self.labelled is None else linear(self.labelled)
        return Figures(self.documents, linear(self.values), labelled)

    def exactly(self, value: Floats | float) -> "Figures":
        """Return a figure that is known without error, in the same documents."""
        values = np.zeros_like(self.values)
        values[:, VALUE] = value
        return Figures(self.documents, values)

    def __sub__(self, other: "Figures") -> "Figures":
        """Subtract in the documents that both have."""
        a, b = self.among(other.documents), other.among(self.documents)
        if a.labelled is None and b.labelled is None:
            return Figures(a.documents, a.values - b.values)
        return Figures(a.documents, a.values - b.values, a._best() - b._best())

    def _best(self) -> Floats:
        return self.values[:, VALUE] if self.labelled is None else self.labelled

    def _rows(self, rows: Bools) -> "Figures":
        labelled = None if self.labelled is None else self.labelled[rows]
        return Figures(self.documents[rows], self.values[rows], labelled)
