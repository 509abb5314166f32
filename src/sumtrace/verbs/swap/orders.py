"""A swap's summaries as they are saved, and as its explorer sets them side by side."""

from collections.abc import Mapping, Sequence

from sumtrace.reporting.browsing import Facts, Filter, Viewing
from sumtrace.types.traced import TracedDocument


def order_name(system: str, order: int) -> str:
    """Name a system's summary of one order. Order n begins with piece n."""
    return f"{system}, source {order + 1} first"


class Orders:
    """A swap's `Browsing`. Each order of each system stands as a system of its own."""

    filters: Sequence[Filter] = ()
    groups: Sequence[str] = ()
    label_sample = None

    def __init__(self, systems: Sequence[str], slots: int) -> None:
        self._orders = [[order_name(name, order) for order in range(slots)] for name in systems]
        self.systems = [name for own in self._orders for name in own]
        self.viewing = Viewing(
            "The same texts in both orders" if slots == 2 else "The same texts in each order",
            "order effect",
            "The sources stand in one fixed order here, whichever the system was given first.",
            {name: own[(at + 1) % slots] for own in self._orders for at, name in enumerate(own)},
        )

    def facts(self, document: TracedDocument) -> Mapping[str, Facts]:
        return {name: Facts(shift=each.shift) for name, each in document.summaries.items()}

    def groups_of(self, document: TracedDocument) -> Sequence[str]:
        return ()
