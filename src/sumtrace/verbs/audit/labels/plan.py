"""Whose sentences to label next, how long that takes, and what it will settle."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from sumtrace.verbs.audit.labels.sample import Draw
from sumtrace.verbs.audit.position.explanations import listed
from sumtrace.verbs.audit.result import LabelPlan, Measured, SentenceToLabel, baseline_words
from sumtrace.verbs.audit.tally import SystemTally

SECONDS_A_SENTENCE = 20
_SURELY = 1.4  # a shift of this many half intervals is shown four times in five
_MOST_SIDES = 3  # each then has 20 sentences; fewer would say nothing of any


def sides_to_label(
    audit: Measured, tallies: Mapping[str, SystemTally], left: Callable[[str], bool]
) -> list[str]:
    """Choose the baseline, and then the systems whose open verdict has the largest shift.

    A system that only copies is traced without error, so it is chosen only if all of them do.
    """
    systems = audit.systems
    ranked = sorted(
        systems, key=lambda n: (systems[n].verdict != "inconclusive", -abs(systems[n].shift.value))
    )
    sides = [n for n in dict.fromkeys([audit.baseline, *ranked]) if n in tallies and left(n)]
    return ([name for name in sides if tallies[name].likely_error] or sides)[:_MOST_SIDES]


def plan(
    draws: Sequence[Draw], audit: Measured, tallies: Mapping[str, SystemTally]
) -> LabelPlan | None:
    if not draws:
        return None
    counts = Counter(draw.system for draw in draws)
    minutes = math.ceil(len(draws) * SECONDS_A_SENTENCE / 60)
    work = (
        f"Labelling {len(draws)} sentence{'s' * (len(draws) > 1)} of "
        f"{listed(map(baseline_words, counts))} takes about {minutes} minute{'s' * (minutes > 1)}."
    )
    sentences = tuple(
        SentenceToLabel(
            id=draw.traced.row.document.id,
            system=draw.system,
            sentence=draw.sentence,
            chance=draw.written_chance,
        )
        for draw in draws
    )
    text = " ".join([work, *_promise(counts, audit, tallies)])
    return LabelPlan(sentences=sentences, minutes=minutes, text=text)


def _promise(
    counts: Mapping[str, int], audit: Measured, tallies: Mapping[str, SystemTally]
) -> Iterator[str]:
    """Forecast the widest interval of a shift that is labelled, and compare the shifts with it."""
    compared = {n: s for n, s in audit.systems.items() if s.baseline != n}
    compared = {n: s for n, s in compared.items() if n in counts} or compared
    variances = [
        (system.raw_shift.sampling_error or 0) ** 2
        + sum(
            tallies[side].likely_error ** 2 / (counts[side] + len(tallies[side].labels))
            for side in (name, system.baseline)
            if side in counts
        )
        for name, system in compared.items()
    ]
    if not variances:
        return
    reach = max(2 * math.sqrt(max(variances)), 0.01)
    yield (
        f"The labels should then give the shift of {listed(compared)} to within about {reach:.0%} "
        "of the source's length, however well or badly tracing does on this text."
    )
    if large := [n for n, system in compared.items() if abs(system.shift.value) > _SURELY * reach]:
        yield f"That is enough to confirm or refute the shift now seen for {listed(large)}."
    elif reach > audit.margin:
        yield "That would reveal a large bias that tracing hides, but may not settle a smaller one."
