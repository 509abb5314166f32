"""The documents that a page lets its reader open: all of a run's, or a sample if it is large."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from heapq import nlargest
from urllib.parse import parse_qsl

from sumtrace.reporting.browsing import Browsing, Facts, LabelSample, LeftOut, Viewing, address
from sumtrace.reporting.outline import ShownCase
from sumtrace.reporting.packing import inert_json, packed
from sumtrace.reporting.unmarking import unmarked
from sumtrace.store.runs import Run
from sumtrace.types.traced import TracedDocument

MOST_DOCUMENTS = 1_000
MOST_BYTES = 9_300_000  # with its figures, the file then stays under 10 MB
_EXTREME_EVERY = 5  # of a sample, one document in this many is there for its large shift
_EXAMPLES = 3  # documents that a sample keeps for each system and filter
_MISSES = 2  # key points that a card quotes, if its finding has no examples of its own
_CHOICES = "system", "filter", "group", "doc"  # those that decide what a link lists


@dataclass(frozen=True)
class Explorer:
    """The script reads `index` at once, and each of `documents` only when it is needed."""

    index: str
    documents: Sequence[str]
    note: str = ""
    viewing: Viewing | None = None  # None for a lone summary
    label_sample: LabelSample | None = None
    held: frozenset[tuple[str, ...]] = frozenset()  # the _CHOICES that list something
    misses: Mapping[str, Sequence[ShownCase]] = field(default_factory=dict)  # by system

    def answers(self, link: str) -> bool:
        """Tell whether there is anything to see at `link`, so that no link leads to nothing."""
        choices = dict(parse_qsl(link[1:]))
        if "system" not in choices:  # it leads to a part of the page
            return bool(link)
        wanted = [(choices["system"], n, choices[n]) for n in _CHOICES if n in choices]
        return self.held.issuperset(wanted)


@dataclass(frozen=True)
class _Listed:
    """A document as the list knows it."""

    id: str
    facts: Mapping[str, Facts]
    entry: str  # its part of the index
    groups: Sequence[str] = ()
    read: bool = False

    def choices(self) -> Iterator[tuple[str, str, str]]:
        """Yield each system with each choice that lists this document for it."""
        for system, facts in self.facts.items():
            values = [system], facts.counts, self.groups, [self.id]
            for name, each in zip(_CHOICES, values, strict=True):
                yield from ((system, name, value) for value in each)


def explore_document(document: TracedDocument) -> Explorer:
    """Return the explorer of one document that belongs to no run."""
    facts = {
        name: Facts(left_out=[LeftOut("speaker", speaker, ()) for speaker in summary.left_out])
        for name, summary in document.summaries.items()
    }
    entry = inert_json([document.id, [], [[number, None, {}] for number in range(len(facts))]])
    index = _index([entry], systems=list(facts), filters=[], groups=[], sample=[])
    held = frozenset(_Listed(document.id, facts, entry).choices())
    return Explorer(index, [packed(document, facts)], held=held)


def explore_run(run: Run, browsing: Browsing, seed: int) -> Explorer:
    """Return the explorer of `run`, within MOST_DOCUMENTS and MOST_BYTES."""
    sample = browsing.label_sample
    to_label = set(sample.ids if sample else ())
    listed: list[_Listed] = []
    bodies: dict[int, str] = {}
    room = MOST_BYTES if run.traced <= MOST_DOCUMENTS else -1
    for number, (document, each) in enumerate(_listed(run, browsing)):
        listed.append(each)
        if room >= 0:
            bodies[number] = packed(document, each.facts, document.id in to_label)
            room -= _size(each, bodies[number])
    note = ""
    if room < 0:
        bodies = _sample(run, listed, to_label, seed)
    if len(bodies) < len(listed):
        note = (
            f"To keep this file small, the explorer holds {len(bodies):,} of the {len(listed):,} "
            "documents: examples of each fault, those with the largest shifts, and others drawn "
            "at random. So it counts fewer than the figures and tables, which use them all."
        )
    kept = [listed[number] for number in sorted(bodies)]
    index = _index(
        [each.entry for each in kept],
        systems=browsing.systems,
        filters=[astuple(each) for each in browsing.filters],
        groups=browsing.groups,
        sample=sample.ids if sample else [],
        beside=browsing.viewing.beside,
        measure=browsing.viewing.measure,
        origin=browsing.viewing.origin,
        saysRead=browsing.viewing.says_read,
    )
    return Explorer(
        index,
        [bodies[number] for number in sorted(bodies)],
        note,
        browsing.viewing,
        sample,
        frozenset(choice for each in kept for choice in each.choices()),
        {system: _misses(kept, system) for system in browsing.systems},
    )


def _misses(kept: Sequence[_Listed], system: str) -> list[ShownCase]:
    """Return a system's clearest misses, from the documents that were read if any were."""
    listed = [each for each in kept if each.read] or kept
    found = (
        (facts.clearest, each.id)
        for each in listed
        if (facts := each.facts.get(system)) and facts.clearest
    )
    return [
        ShownCase(id, address(system, doc=id, show=f"point-{n}"), "It missed", unmarked(text).text)
        for (_, n, text), id in nlargest(_MISSES, found)
    ]


def _listed(run: Run, browsing: Browsing) -> Iterator[tuple[TracedDocument, _Listed]]:
    """The index names systems, filters and groups by their numbers, to stay short."""
    systems, filters, groups = (
        {name: number for number, name in enumerate(names)}
        for names in (browsing.systems, [each.key for each in browsing.filters], browsing.groups)
    )
    for document in run.documents():
        facts = browsing.facts(document)
        standings = [
            [
                systems[name],
                None if each.shift is None else round(each.shift, 3),
                {filters[key]: count for key, count in each.counts.items()},
            ]
            for name, each in facts.items()
        ]
        within = browsing.groups_of(document)
        entry = [document.id, [groups[name] for name in within], standings, int(document.read)]
        yield document, _Listed(document.id, facts, inert_json(entry), within, document.read)


def _index(entries: Sequence[str], **lists: object) -> str:
    return f'{inert_json(lists)[:-1]},"entries":[{",".join(entries)}]}}'


def _size(listed: _Listed, body: str) -> int:
    return len(listed.entry.encode()) + len(body.encode())


def _sample(run: Run, listed: Sequence[_Listed], to_label: set[str], seed: int) -> dict[int, str]:
    """Pack documents until the room runs out. Those to label are kept whatever their size."""
    required = [number for number, each in enumerate(listed) if each.id in to_label]
    quoted = [n for n, each in enumerate(listed) if any(f.quoted for f in each.facts.values())]
    read = [number for number, each in enumerate(listed) if each.read][: MOST_DOCUMENTS // 2]
    drawn = _mixed(run.shifts(), seed)
    order = list(dict.fromkeys([*required, *quoted, *_examples(listed), *read, *drawn]))
    order = order[: max(MOST_DOCUMENTS, len(required))]
    bodies: dict[int, str] = {}
    room = MOST_BYTES
    for number, document in zip(order, run.documents(order), strict=False):
        body = packed(document, listed[number].facts, document.id in to_label)
        size = _size(listed[number], body)
        if size <= room or document.id in to_label:
            bodies[number], room = body, room - size
        elif size < MOST_BYTES // 4:  # one giant must not end the sample
            break
    return bodies


def _examples(listed: Sequence[_Listed]) -> list[int]:
    """Return a few documents for each system and filter, so that a rare fault has examples."""
    found: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number, each in enumerate(listed):
        for system, facts in each.facts.items():
            for key in facts.counts:
                found[system, key].append(number)
    rarest_first = sorted(found.values(), key=len)
    return [n for turn in range(_EXAMPLES) for each in rarest_first for n in each[turn : turn + 1]]


def _mixed(shifts: Sequence[float], seed: int) -> list[int]:
    """Interleave the largest shifts with random documents, so that any prefix has that mix."""
    ranked = sorted(range(len(shifts)), key=lambda number: -shifts[number])
    extremes = ranked[: -(-min(len(shifts), MOST_DOCUMENTS) // _EXTREME_EVERY)]
    rest = sorted(ranked[len(extremes) :])
    random.Random(seed).shuffle(rest)
    step = _EXTREME_EVERY - 1
    return [
        number
        for turn, extreme in enumerate(extremes)
        for number in (extreme, *rest[turn * step : (turn + 1) * step])
    ]
