"""Two plain ways to find sources, as `PairScorer`s, to set beside sumtrace's own.

    python benchmarks/peers.py BM25 CORPUS DOCUMENTS

runs the whole audit with one of them. scripts/accuracy.py takes them as --method peers:BM25.
"""

import sys
import tempfile
from collections.abc import Sequence

import numpy as np

import sumtrace
from sumtrace.types.attribution import Pairs, Scores


class BM25:
    """bm25s as its README uses it, with stems and stop words, and an index for each source."""

    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        import bm25s
        import Stemmer

        options = {"stemmer": Stemmer.Stemmer("english"), "show_progress": False}
        scores = []
        for pairs in batch:
            index = bm25s.BM25()
            index.index(bm25s.tokenize(list(pairs.source), **options), show_progress=False)
            queries = bm25s.tokenize(list(pairs.summary), return_ids=False, **options)
            nothing = np.zeros(len(pairs.source))
            scores.append(
                Scores(np.array([index.get_scores(q) if q else nothing for q in queries]))
            )
        return scores


class Cosine:
    """The cosine of all-MiniLM-L6-v2's sentence embeddings, run by ONNX Runtime."""

    def __init__(self) -> None:
        from sumtrace.backends.encoder import Encoder
        from sumtrace.backends.static import ENGLISH

        self._encoder = Encoder(ENGLISH, None, sumtrace.Runtime())

    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        from sumtrace.attribution.second_look import embed

        return [
            Scores(embed(pairs.summary, self._encoder) @ embed(pairs.source, self._encoder).T)
            for pairs in batch
        ]


PEERS = {"BM25": BM25, "Cosine": Cosine}

if __name__ == "__main__":
    name, corpus, limit = sys.argv[1:]
    with tempfile.TemporaryDirectory() as out:
        sumtrace.audit(corpus, method=PEERS[name](), limit=int(limit), cache=False, out=out)
