"""Rahimi et al.'s seven figures."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from sumtrace.reporting.charts import Curve, Curves, Intervals, Panel, Tone
from sumtrace.reporting.outline import Chart
from sumtrace.reporting.tables import PERCENT, Number
from sumtrace.types.text import REFERENCE
from sumtrace.verbs.audit.result import Audit, Density, Profile
from sumtrace.verbs.reproduce.rahimi import design
from sumtrace.verbs.reproduce.result import RahimiRuns

_Key = Mapping[Tone | Literal["band"], str]
_KEY: _Key = {"main": "the system", "muted": "the references"}
_THIRDS = ("beginning", "middle", "end")


def figures(runs: RahimiRuns) -> dict[int, Chart]:
    """Return each figure by its number. One that the run has nothing for is empty."""
    audits = {name: own.audit for name, own in runs.corpora.items()}
    long = {name: audit for name, audit in audits.items() if name in design.LONG}
    standard = {n: a for n, a in audits.items() if n not in (*long, design.SEVERAL_SOURCES)}
    methods = [
        Curves(f"{name}: {method}", [Curve(own.histogram), Curve(v.label_histogram, "muted")], True)
        for name, v in runs.labelled.items()
        for method, own in {v.signature.method: v, **v.compared}.items()
        if ":" not in method
    ]
    orders = [
        Curves(
            f"{corpus}: {name}, Doc{number}",
            [Curve(document.histogram_first), Curve(document.histogram_second, "second")],
            shares=True,
        )
        for corpus, own in runs.corpora.items()
        for name, system in (own.swap.systems.items() if own.swap else ())
        for number, document in enumerate(system.paper or (), 1)
    ]
    drawn: dict[int, tuple[str, Sequence[Panel], _Key]] = {
        1: (
            "Where each method finds the sources",
            methods,
            {"main": "its picks", "muted": "labels"},
        ),
        2: ("Where summaries of standard documents come from", _densities(standard), _KEY),
        3: ("The share from each third of a standard document", _thirds(standard), {}),
        4: (
            "Where inside a document, in each order",
            orders,
            {"main": "first", "second": "second"},
        ),
        5: ("Where summaries of long documents come from", _densities(long), _KEY),
        6: ("The share from each third of a long document", _thirds(long), {}),
        7: ("Global and local position, with several sources", list(_several(audits)), _KEY),
    }
    return {
        number: Chart(f"figure{number}", f"Figure {number}: {title}", panels, key=key)
        for number, (title, panels, key) in drawn.items()
    }


def _profiles(audit: Audit) -> dict[str, Profile]:
    return {**({REFERENCE: audit.reference} if audit.reference else {}), **audit.systems}


def _against(title: str, own: Density, reference: Density) -> Curves:
    band = own.low, own.high
    return Curves(title, [Curve(own.values, band=band), Curve(reference.values, "muted")])


def _densities(audits: Mapping[str, Audit]) -> list[Curves]:
    return [
        _against(f"{corpus}: {name}", own.density, audit.reference.density)
        for corpus, audit in audits.items()
        if audit.reference
        for name, own in (audit.systems or _profiles(audit)).items()
    ]


def _thirds(audits: Mapping[str, Audit]) -> list[Intervals]:
    return [
        Intervals(
            f"{corpus}: {part}",
            [
                (name, Number.of(own.third_estimates[third], PERCENT))
                for name, own in _profiles(audit).items()
            ],
            muted=REFERENCE,
        )
        for corpus, audit in audits.items()
        if audit.reference
        for third, part in enumerate(_THIRDS)
    ]


def _several(audits: Mapping[str, Audit]) -> Iterator[Curves]:
    for corpus, audit in audits.items():
        for name, own in audit.systems.items():
            if own.several_sources and (human := audit.reference) and human.several_sources:
                local = own.several_sources.local_density, human.several_sources.local_density
                yield _against(f"{corpus}: {name}, global", own.density, human.density)
                yield _against(f"{corpus}: {name}, local", *local)
