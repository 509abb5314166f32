"""What a report holds, whatever it is then written as."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Literal

from sumtrace.reporting.advice import Step
from sumtrace.reporting.browsing import Browsing
from sumtrace.reporting.charts import Curve, Curves, Panel, Tone
from sumtrace.reporting.tables import Mood, Table
from sumtrace.types.base import Result
from sumtrace.types.traced import TracedDocument

_TOWERING = 2.5
_LONG_HEADLINE = 60  # characters


@dataclass(frozen=True)
class Chart:
    """`name` is its file's name in an export."""

    name: str
    title: str
    panels: Sequence[Panel]
    note: str = ""
    key: Mapping[Tone | Literal["band"], str] = field(default_factory=dict)
    one_scale: bool = True
    links: Mapping[str, str] = field(default_factory=dict)  # to examples, by a panel's title

    def __bool__(self) -> bool:
        return bool(self.panels)

    def span(self, panel: Panel) -> tuple[float, float]:
        """The range that `panel`'s scale has to cover."""
        peers = [p for p in self.panels if self._towers(p) == self._towers(panel)]
        peers = peers if self.one_scale else [panel]
        lows, highs = zip(*(peer.span for peer in peers), strict=True)
        return min(lows), max(highs)

    @property
    def two_scales(self) -> bool:
        return any(map(self._towers, self.panels))

    def _towers(self, panel: Panel) -> bool:
        """On a scale that fits Lead's spike, every other system's curve would lie flat."""
        lowest = min(peer.span[1] for peer in self.panels)
        return isinstance(panel, Curves) and panel.span[1] > _TOWERING * lowest


Part = Chart | Table


@dataclass(frozen=True)
class ShownCase:
    """One real case of a finding. It has no `text` if the run keeps none."""

    document: str
    link: str
    label: str  # what the text is, such as "It wrote"
    text: str = ""
    against: str = ""  # the source's words that contradict it


@dataclass(frozen=True)
class Remark:
    """A sentence that a finding adds, after a word or two that say what it is about."""

    about: str
    words: str
    link: str = ""


@dataclass(frozen=True)
class Finding:
    """The answer for one system."""

    name: str
    verdict: str
    mood: Mood
    words: str
    examples: Sequence[ShownCase] = ()
    remarks: Sequence[Remark] = ()
    step: Step = field(default_factory=Step)
    sketch: tuple[Curve, Curve] | None = None  # where it draws from, and where its baseline does


@dataclass(frozen=True)
class Notice:
    """Something that undermines the answer, and so is read before it."""

    words: str
    system: str = ""  # empty if it bears on the whole run
    link: str = ""  # the address of its examples in the page
    command: str = ""  # that mends it

    @property
    def sentence(self) -> str:
        return f"{self.system}: {self.words}" if self.system else self.words


@dataclass(frozen=True)
class Section:
    """Empty figures and tables are left out, and so is a section with nothing else."""

    name: str
    title: str
    parts: Sequence[Part]
    named_in_terminal: bool = False  # its tables' titles alone do not say what they are about
    folded: bool = False  # the page shows it on request
    lede: str = ""
    findings: Sequence[Finding] = ()  # these come before its parts
    sketch_key: str = ""  # what their sketches are drawn against
    step: Step = field(default_factory=Step)  # one for all its findings
    in_menu: str = ""  # a short name, where the title is long

    def __bool__(self) -> bool:
        return any(self.parts) or bool(self.findings)


@dataclass(frozen=True)
class Page:
    kind: str
    headline: str
    lede: str = ""
    findings: Sequence[Finding] = ()
    findings_note: str = ""  # where their examples come from
    sketch_key: str = ""  # what the findings' sketches are drawn against
    warnings: Sequence[str] = ()
    sections: Sequence[Section] = ()  # these come before the explorer,
    details: Sequence[Section] = ()  # and these after it
    document: TracedDocument | None = None  # for the explorer of a result that is not a run
    caveats: Sequence[Notice] = ()
    overview: Sequence[Part] = ()  # what the first screen shows, between headline and findings
    asides: Sequence[str] = ()  # these follow it. They may quote, so Markdown leaves them out
    browsing: Browsing | None = None  # for the explorer of a saved run
    withheld: bool = False  # the run was saved without its text

    @property
    def gist_and_reason(self) -> tuple[str, str]:
        """The headline, with a long one cut after what to ship, or else its first sentence."""
        if found := re.fullmatch(r"(.*?\. Ship .*?\.) (.+)", self.headline):
            return found[1], found[2]
        gist, *reason = re.split(r"(?<=[.:]) ", self.headline, maxsplit=1)
        if reason and len(self.headline) > _LONG_HEADLINE:
            return gist, reason[0]
        return self.headline, ""

    def _parts(self) -> Iterator[Part]:
        later = (part for section in (*self.sections, *self.details) for part in section.parts)
        return filter(None, (*self.overview, *later))

    @property
    def figures(self) -> list[Chart]:
        return [part for part in self._parts() if isinstance(part, Chart)]

    @property
    def tables(self) -> list[Table]:
        return [part for part in self._parts() if isinstance(part, Table)]


def outline(result: Result) -> Page:
    """Return the page of `result`. One with no page of its own lists its fields."""
    if result.shown_by:
        page: Page = resolve_name(result.shown_by)(result)
        return page
    kind = type(result).__name__
    fields = Table("fields", "", tuple({"field": k, "value": str(v)} for k, v in result))
    return Page(kind, kind, sections=[Section("fields", "Fields", [fields])])
