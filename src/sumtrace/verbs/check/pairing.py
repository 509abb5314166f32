"""How each figure varies over a run's units, so that two runs' errors can be correlated."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from sumtrace.stats.groups import group_of, group_sums
from sumtrace.stats.positions import spread
from sumtrace.store.runs import Run
from sumtrace.types.traced import TracedDocument, TracedSummary
from sumtrace.verbs.audit.pairing import MIDDLE_SHIFT, SHIFT, UNSUPPORTED
from sumtrace.verbs.audit.result import Audit
from sumtrace.verbs.check.measures import ORDER_EFFECT
from sumtrace.verbs.swap.result import Swap

Departures = Mapping[tuple[str, str], Sequence[float]]  # by system and measure


def departures(run: Run) -> Departures:
    """Return each figure's departures from its mean, in a swap's groups or an audit's `by_group`.

    They are in the result, so a result and its folder give the same. An older audit has them only
    in its saved documents.
    """
    result = run.result
    if isinstance(result, Swap):
        return {
            (name, ORDER_EFFECT): (np.array(system.effects) - np.mean(system.effects)).tolist()
            for name, system in result.systems.items()
            if len(system.effects) == result.groups  # or else they are not of the same groups
        }
    assert isinstance(result, Audit)
    found = {
        (name, measure): sums
        for name, system in result.systems.items()
        for measure, sums in system.by_group.items()
    }
    return found or _from_documents(run.documents(), result.baseline)


def _from_documents(documents: Iterable[TracedDocument], baseline: str) -> Departures:
    values: dict[tuple[str, str], list[tuple[int, float]]] = defaultdict(list)
    for document in documents:
        group = group_of([document.id])  # its text may not have been kept
        theirs = _middle_share(document, document.summaries.get(baseline))
        for name, summary in document.summaries.items():
            lost = np.mean([not sentence.sources for sentence in summary.sentences])
            values[name, UNSUPPORTED].append((group, float(lost)))
            if summary.shift is not None:
                values[name, SHIFT].append((group, summary.shift))
                middle = _middle_share(document, summary) - theirs
                values[name, MIDDLE_SHIFT].append((group, middle))
    return {key: group_sums(*map(np.array, zip(*own, strict=True))) for key, own in values.items()}


def _middle_share(document: TracedDocument, summary: TracedSummary | None) -> float:
    weights = np.zeros(len(document.source))
    for sentence in summary.sentences if summary else ():
        weights[list(sentence.sources)] += sentence.weights
    return float(spread(weights / weights.sum(), 3)[1]) if weights.any() else 1 / 3
