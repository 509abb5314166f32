"""The papers' samples. A corpus is seldom in random order: the hub lists all of CNN first."""

import heapq
import random
from collections import defaultdict
from collections.abc import Iterable

from sumtrace.protocols import Progress
from sumtrace.reading.corpus import ReadDocuments
from sumtrace.types.text import Document


def draw(
    name: str,
    documents: Iterable[Document],
    size: int,
    seed: int,
    progress: Progress,
    by_sources: bool = False,
) -> ReadDocuments:
    """Draw `size` documents at random, and keep their order. A larger draw holds a smaller one.

    With `by_sources`, each number of sources gets an equal share, as far as it can fill one.
    That is how Rahimi et al. sample Multi-News (Appendix G).
    """
    rng = random.Random(seed)
    groups: defaultdict[int, list[tuple[float, int, Document]]] = defaultdict(list)
    for index, document in enumerate(documents):
        group = groups[len(document.sources) if by_sources else 0]
        heapq.heappush(group, (rng.random(), index, document))
        if len(group) > size:
            heapq.heappop(group)
        progress(f"Drawing a sample of {name}", index + 1, None)
    in_turn = sorted(
        (turn, *entry)
        for group in groups.values()
        for turn, entry in enumerate(sorted(group, reverse=True))
    )
    drawn = {index: document for _, _, index, document in in_turn[:size]}
    return ReadDocuments(drawn[index] for index in sorted(drawn))
