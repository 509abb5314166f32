"""How well each token of some summary sentences is matched in each source sentence."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from sumtrace.backends.encoder import Encoded, Encoder
from sumtrace.types.attribution import Pairs
from sumtrace.types.base import Floats, Ints

# Token vectors are by far the largest arrays, so only this much text is held encoded at a time.
_CHARACTERS_AT_ONCE = 80_000
_CHARACTERS_IN_A_BLOCK = 40_000

Weigh = Callable[[Ints], Floats]  # token ids to their importance
_Group = list[tuple[Pairs, tuple[str, ...], bool]]


@dataclass(frozen=True, slots=True)
class Run:
    """Sentences laid end to end."""

    ids: Ints  # (tokens,)
    vectors: Floats  # (tokens, width), of unit length
    starts: Ints  # (sentences,)
    owner: Ints  # (tokens,) the sentence that each token is in
    weights: Floats  # (tokens,) 0 for the model's markers

    def shares(self, weights: Floats) -> Floats:
        """(sentences, tokens): each token's share of its own sentence's `weights`."""
        totals = np.maximum(np.add.reduceat(weights, self.starts), 1e-9)
        shares = np.zeros((len(self.starts), len(self.ids)), dtype=np.float32)
        shares[self.owner, np.arange(len(self.ids))] = weights / totals[self.owner]
        return shares

    def bigrams(self) -> Ints:
        return (self.ids << 32) + np.roll(self.ids, -1)

    def pooled(self) -> Floats:
        return _unit(self.shares(self.weights) @ self.vectors)


@dataclass(frozen=True, slots=True)
class Matches:
    summary: Run
    nearest: Floats  # (summary tokens, source) cosine of the nearest token in that sentence
    same: Floats  # (summary tokens, source) 1 where the token itself is there
    same_bigram: Floats  # (summary tokens, source) 1 where it is there with the token after it
    reverse: Floats  # (summary, source) weighted mean of `nearest`, from the source's side
    cosine: Floats  # (summary, source) of the sentences' mean vectors
    lengths: Floats  # (source,) in tokens


def match(batch: Sequence[Pairs], encoder: Encoder, weigh: Weigh) -> Iterator[Matches]:
    """Each sentence is encoded once, together with sentences of like length from other sources."""
    blocks: list[tuple[Floats, ...]] = []
    for group, encoded in _encoded(list(_groups(batch)), encoder):
        for pairs, block, is_last in group:
            summary = _run([encoded[text] for text in pairs.summary], weigh)
            blocks.append(_compare(summary, _run([encoded[text] for text in block], weigh)))
            if is_last:
                joined = (np.concatenate(part, axis=-1) for part in zip(*blocks, strict=True))
                yield Matches(summary, *joined)
                blocks = []


def _encoded(groups: list[_Group], encoder: Encoder) -> Iterator[tuple[_Group, dict[str, Encoded]]]:
    """The next group is encoded while the caller works on this one, so no core waits."""

    def encode(group: _Group) -> dict[str, Encoded]:
        texts = list(
            dict.fromkeys(t for pairs, block, _ in group for t in (*pairs.summary, *block))
        )
        return dict(zip(texts, encoder.encode(texts), strict=True))

    with ThreadPoolExecutor(1) as pool:
        futures = (pool.submit(encode, group) for group in groups)
        ahead = next(futures, None)
        for group in groups:
            assert ahead
            current, ahead = ahead, next(futures, None)
            yield group, current.result()


def _groups(batch: Sequence[Pairs]) -> Iterator[_Group]:
    """Blocks of source sentences, each marked if it ends its source, in groups to encode."""
    group, held = [], 0
    for pairs in batch:
        start, size = 0, 0
        for end, text in enumerate(pairs.source, 1):
            size += len(text)
            if size >= _CHARACTERS_IN_A_BLOCK or end == len(pairs.source):
                group.append((pairs, pairs.source[start:end], end == len(pairs.source)))
                held += size + sum(map(len, pairs.summary))
                start, size = end, 0
                if held >= _CHARACTERS_AT_ONCE:
                    yield group
                    group, held = [], 0
    if group:
        yield group


def _run(sentences: list[Encoded], weigh: Weigh) -> Run:
    lengths = np.array([len(sentence.ids) for sentence in sentences])
    starts = np.cumsum(lengths) - lengths
    ids = np.concatenate([sentence.ids for sentence in sentences])
    weights = weigh(ids).astype(np.float32)
    weights[starts] = weights[starts + lengths - 1] = 0
    vectors = _unit(np.concatenate([sentence.vectors for sentence in sentences]))
    return Run(ids, vectors, starts, np.repeat(np.arange(len(sentences)), lengths), weights)


def _compare(summary: Run, source: Run) -> tuple[Floats, ...]:
    similar = summary.vectors @ source.vectors.T
    backward = np.stack([rows.max(axis=0) for rows in np.split(similar, summary.starts[1:])])
    return (
        np.maximum.reduceat(similar, source.starts, axis=1),
        _present(summary.ids, source.ids, source),
        _present(summary.bigrams(), source.bigrams(), source),
        backward @ source.shares(source.weights).T,
        summary.pooled() @ source.pooled().T,
        np.bincount(source.owner).astype(np.float32),
    )


def _present(wanted: Ints, held: Ints, source: Run) -> Floats:
    kinds, kind = np.unique(np.concatenate([wanted, held]), return_inverse=True)
    table = np.zeros((len(kinds), len(source.starts)), dtype=np.float32)
    table[kind[len(wanted) :], source.owner] = 1
    return table[kind[: len(wanted)]]


def _unit(vectors: Floats) -> Floats:
    norms: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    unit: Floats = vectors / np.maximum(norms, 1e-9)[:, None]
    return unit
