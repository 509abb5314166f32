"""What a verb tells the explorer about its documents, and the addresses that lead into it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol
from urllib.parse import urlencode

from sumtrace.types.traced import TracedDocument

LABELLING = "#at=labelling"


def address(
    system: str, filter: str = "", *, sort: str = "", group: str = "", doc: str = "", show: str = ""
) -> str:
    """Return the link that opens the explorer at these choices. scripts/address.js reads it.

    `show` names what to light up: "source-4" is a source sentence, and "quote-0" the first of the
    summary's `Facts.quoted`.
    """
    choices = {"doc": doc, "system": system, "filter": filter, "group": group, "sort": sort}
    choices["show"] = show
    return "#" + urlencode({k: v for k, v in choices.items() if v}, errors="backslashreplace")


@dataclass(frozen=True)
class Filter:
    """A kind of example that the explorer can list."""

    key: str  # as the address has it
    menu: str  # the heading that it stands under
    label: str
    unit: str  # what is counted, in the singular


@dataclass(frozen=True)
class LeftOut:
    """A speaker or section that a summary passes over."""

    kind: str
    name: str
    filters: Sequence[str]  # the keys of those that it is an example of


@dataclass(frozen=True)
class Facts:
    """What one system's summary of one document is an example of."""

    counts: Mapping[str, int] = field(default_factory=dict)  # by a filter's key
    shift: float | None = None
    left_out: Sequence[LeftOut] = ()
    skipped: str = ""  # the reason
    missed: Sequence[int] = ()  # the numbers of key points
    # What the first screen quotes of it: a "sentence", "point" or "source", and its index.
    quoted: Sequence[tuple[str, int]] = ()
    clearest: tuple[float, int, str] | None = None  # missed key point: how clear, number and text


@dataclass(frozen=True)
class Viewing:
    """What sets one verb's explorer apart."""

    title: str
    measure: str  # the name of `Facts.shift`
    meaning: str  # of that measure
    beside: Mapping[str, str] = field(default_factory=dict)  # the summary that each opens next to
    origin: str | None = None  # of the key points that do not name their own
    says_read: bool = False  # whether each list says which documents were read for meaning


@dataclass(frozen=True)
class LabelSample:
    """The documents to label in the page."""

    ids: Sequence[str]
    file: str  # the download's name
    command: str  # that reads it
    # Each one's id, system, index and chance. With none, the documents are labelled whole.
    sentences: Sequence[tuple[str, str, int, float]] = ()
    plan: str = ""  # how long that takes, and what it will settle


class Browsing(Protocol):
    """How a run's documents are listed, filtered and labelled."""

    @property
    def viewing(self) -> Viewing: ...

    @property
    def systems(self) -> Sequence[str]:
        """In the order to offer them. The explorer opens at the first."""

    @property
    def filters(self) -> Sequence[Filter]: ...

    @property
    def groups(self) -> Sequence[str]: ...

    @property
    def label_sample(self) -> LabelSample | None: ...

    def facts(self, document: TracedDocument) -> Mapping[str, Facts]:
        """Describe each system's summary of `document`, skipped ones too."""

    def groups_of(self, document: TracedDocument) -> Sequence[str]: ...
