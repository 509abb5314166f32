"""Choosing among the sentences of the pieces' summaries, with no regard to where a piece stands."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from sumtrace.sentences.word_units import content_words, count_words
from sumtrace.summarizers.balancing.pieces import Span
from sumtrace.types.text import Source

Q = {"tf": 1.0, "len": 0.5, "rank": 0.85, "again": 0.3, "piece": 0.7, "idf": 1.0}


@dataclass(frozen=True)
class Candidate:
    """A sentence of one piece's summary."""

    text: str
    piece: Span
    rank: int  # its place in that summary


def choose(
    candidates: Sequence[Candidate], source: Source, count: int, language: str
) -> list[Candidate]:
    """Pick up to `count` candidates that cover the most of `source`, and keep their order."""

    def stems(text):
        return {w[:5] for w in content_words(text, language)}

    held = [stems(t) for t in source.texts]
    df = Counter(w for s in held for w in s)
    weight = {w: n ** Q["tf"] * log(1 + len(held) / n) ** Q["idf"] for w, n in df.items()}
    own = {c: stems(c.text) for c in candidates}
    left, chosen = list(own), []
    said: Counter[str] = Counter()
    taken: Counter[Span] = Counter()

    def gain(c):
        g = sum(weight.get(w, 0) * Q["again"] ** said[w] for w in sorted(own[c]))
        return g / max(count_words(c.text), 8) ** Q["len"] * Q["rank"] ** c.rank * Q[
            "piece"
        ] ** taken[c.piece], c.text

    while left and len(chosen) < count:
        best = max(left, key=gain)
        chosen.append(best)
        said.update(own[best])
        taken[best.piece] += 1
        left = [c for c in left if len(own[c] & own[best]) < 0.7 * len(own[c])]
    return sorted(chosen, key=lambda c: (c.piece, c.rank))
