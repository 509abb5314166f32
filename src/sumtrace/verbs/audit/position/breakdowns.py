"""An audit's figures for groups of documents: by length, by number of sources, by any column."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sumtrace.errors import InputError
from sumtrace.types.base import Ints
from sumtrace.verbs.audit.figures import Figures
from sumtrace.verbs.audit.measure import Fields, Totals
from sumtrace.verbs.audit.position.contrasts import differences
from sumtrace.verbs.audit.position.parts import Parts
from sumtrace.verbs.audit.result import LENGTH, NO_VALUE, OTHER, SOURCES, Cell, Group
from sumtrace.verbs.audit.worker import TracedRow

_MOST_GROUPS = 30


class Breakdowns:
    def __init__(self, columns: Sequence[str], several: Parts) -> None:
        self._several = several
        self._lengths, self._parts = array("i"), array("i")
        self._values: dict[str, list[str | None]] = {column: [] for column in columns}
        self._seen: set[str] = set()

    def add(self, number: int, traced: TracedRow) -> None:
        row = traced.row
        self._lengths.append(len(row.source.sentences))
        self._parts.append(row.source.parts)
        cells = {name.casefold(): value for name, value in row.document.columns.items()}
        self._seen |= cells.keys()
        for column, values in self._values.items():
            values.append(cells.get(column.casefold()) or None)

    def fields(self, totals: Totals) -> Fields:
        groupings = {LENGTH: dict(_by_length(np.array(self._lengths)))}
        if max(self._parts) > 1:
            parts = np.array(self._parts)
            groupings[SOURCES] = {str(n): np.flatnonzero(parts == n) for n in np.unique(parts)}
        require_columns(self._values, self._seen)
        for column, values in self._values.items():
            groupings[column] = dict(_by_value(values))
        positions = {name: Figures.of(t.placed, "position") for name, t in totals.tallies.items()}
        shifts = {
            name: differences(totals.tallies[name], baseline, totals.informative)
            for name, baseline in totals.baselines.items()
        }

        estimator = totals.estimator

        def cell(name: str, members: Ints, by: str) -> Cell | None:
            if not (own := positions[name].among(members)):
                return None
            shift = several = None
            if name in shifts and (paired := shifts[name].among(members)):
                shift = estimator.difference(paired.apply(lambda values: values[..., 0]))
            if by == SOURCES:
                several = self._several.among(name, members, estimator)
            return Cell(
                documents=len(own),
                position=estimator.share(own),
                shift=shift,
                several_sources=several,
            )

        breakdowns = {
            by: tuple(
                Group(
                    label=label,
                    documents=len(members),
                    systems={name: c for name in positions if (c := cell(name, members, by))},
                )
                for label, members in groups.items()
            )
            for by, groups in groupings.items()
        }
        return Fields(audit={"breakdowns": breakdowns})


def require_columns(wanted: Iterable[str], known: Iterable[str]) -> None:
    names = sorted({name.casefold() for name in known})
    for column in wanted:
        if column.casefold() not in names:
            raise InputError(
                f"--by {column}: no row has a value in such a column. The columns that can be "
                f"used are: {', '.join(names) or 'none'}."
            )


def _by_length(lengths: Ints) -> Iterator[tuple[str, Ints]]:
    third = np.searchsorted(np.quantile(lengths, [1 / 3, 2 / 3]), lengths)
    for members in (np.flatnonzero(third == k) for k in np.unique(third)):
        shortest, longest = lengths[members].min(), lengths[members].max()
        yield f"{shortest}{f' to {longest}' * int(longest > shortest)} sentences", members


def _by_value(values: list[str | None]) -> Iterator[tuple[str, Ints]]:
    """The commonest values each have a group, and the rest share one."""
    common = dict(Counter(values).most_common(_MOST_GROUPS))
    labels = np.array(
        [(value or NO_VALUE) if value in common else OTHER for value in values],
        dtype=object,
    )
    for label in sorted(set(labels), key=lambda label: (label.startswith("("), label)):
        yield label, np.flatnonzero(labels == label)
