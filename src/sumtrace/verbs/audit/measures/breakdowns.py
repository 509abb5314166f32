"""An audit's figures for groups of documents: by length, by number of sources, by any column."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from sumtrace.errors import InputError
from sumtrace.types.base import Ints
from sumtrace.types.text import Row
from sumtrace.verbs.audit.estimator import Estimator
from sumtrace.verbs.audit.profiles import differences, several_sources
from sumtrace.verbs.audit.result import Cell, Group
from sumtrace.verbs.audit.tally import SystemTally, Tallies

LENGTH, SOURCES = "source length", "number of sources"
_MOST_GROUPS = 30


class Breakdowns:
    def __init__(self, columns: Sequence[str]) -> None:
        self._lengths, self._parts = array("i"), array("i")
        self._values: dict[str, list[str | None]] = {column: [] for column in columns}
        self._seen: set[str] = set()

    def add(self, row: Row) -> None:
        self._lengths.append(len(row.source.sentences))
        self._parts.append(row.source.parts)
        cells = {name.casefold(): value for name, value in row.document.columns.items()}
        self._seen |= cells.keys()
        for column, values in self._values.items():
            values.append(cells.get(column.casefold()) or None)

    def result(
        self, tallies: Tallies, baselines: Mapping[str, SystemTally | None], estimator: Estimator
    ) -> dict[str, tuple[Group, ...]]:
        """`baselines` has an entry for each system that is compared, as `differences` takes it."""
        groupings = {LENGTH: dict(_by_length(np.array(self._lengths)))}
        if max(self._parts) > 1:
            parts = np.array(self._parts)
            groupings[SOURCES] = {str(n): np.flatnonzero(parts == n) for n in np.unique(parts)}
        require_columns(self._values, self._seen)
        for column, values in self._values.items():
            groupings[column] = dict(_by_value(values))
        shifts = {name: differences(tallies[name], other) for name, other in baselines.items()}

        def cell(name: str, members: Ints, by: str) -> Cell | None:
            placed = tallies[name].placed
            rows = np.isin(placed.documents, members)
            if not rows.any():
                return None
            # Groups are corrected just when the whole is, so that they can be compared.
            chosen = estimator.given(len(placed))
            shift = None
            if name in shifts and (paired := np.isin(shifts[name][0], members)).any():
                shift = chosen.difference(shifts[name][1][paired])
            several = several_sources(tallies[name], chosen, members) if by == SOURCES else None
            position = chosen.share(placed["position"][rows])
            return Cell(
                documents=rows.sum(), position=position, shift=shift, several_sources=several
            )

        return {
            by: tuple(
                Group(
                    label=label,
                    documents=len(members),
                    systems={name: c for name in tallies if (c := cell(name, members, by))},
                )
                for label, members in groups.items()
            )
            for by, groups in groupings.items()
        }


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
        [(value or "(no value)") if value in common else "(other)" for value in values],
        dtype=object,
    )
    for label in sorted(set(labels), key=lambda label: (label.startswith("("), label)):
        yield label, np.flatnonzero(labels == label)
