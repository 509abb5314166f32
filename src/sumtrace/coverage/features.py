"""How well the words of some key points are matched in each of some summaries."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sumtrace.attribution.phrases.clauses import Clauses
from sumtrace.attribution.phrases.terms import SourceIndex
from sumtrace.coverage.word_vectors import WordVectors
from sumtrace.text.words import words as all_words
from sumtrace.types.base import Floats, Ints

Named = dict[str, Floats]

_UNRELATED = 0.2  # the cosine that words reach by chance
_SENTENCES_READ = 3  # of a summary, for one point: a long one holds any common word somewhere
_LONGEST = 10  # content words; the fitted points are short, and their trend must not be extended


@dataclass(frozen=True, slots=True)
class PointFeatures:
    """The model's input. The points' words are laid end to end."""

    starts: Ints  # (points,) each one's first word
    words: Named  # each (words,): what makes a word matter to its point
    matches: Named  # each (words, summaries)
    points: Named  # each (points, summaries)
    closest: Ints  # (points, summaries, up to 3) the sentences that were read, best first


@dataclass(frozen=True, slots=True)
class _Run:
    """Sentences laid end to end. One with no content word holds a blank, which matches nothing."""

    terms: list[str]
    ids: Ints
    pairs: Ints  # an id for each word with the next; negative at a sentence's end
    vectors: Floats
    rarity: Floats
    starts: Ints
    owner: Ints

    def pooled(self) -> Floats:
        sums = np.add.reduceat(self.vectors * self.rarity[:, None], self.starts)
        pooled: Floats = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
        return pooled


def features(
    points: Sequence[Clauses],
    summaries: Sequence[Sequence[Clauses]],
    index: SourceIndex,
    vectors: WordVectors,
) -> PointFeatures:
    """Compare every point with every summary. No feature depends on the order of any sentences."""
    ids: dict[str, int] = {}
    sizes = np.array([len(summary) for summary in summaries])
    asked = _run(points, ids, vectors, blank=-1)
    # A last, blank sentence pads the shorter summaries.
    said = _run([*(s for summary in summaries for s in summary), None], ids, vectors, blank=-2)
    columns = np.arange(max(sizes.max(), 1))
    table = np.where(columns < sizes[:, None], (sizes.cumsum() - sizes)[:, None] + columns, -1)

    equal = asked.ids[:, None] == said.ids
    alike = np.maximum((asked.vectors @ said.vectors.T - _UNRELATED) / (1 - _UNRELATED), equal)
    same, similar, pair = (
        np.maximum.reduceat(each, said.starts, axis=1)
        for each in (equal, alike, asked.pairs[:, None] == said.pairs)
    )
    pair[1:] |= pair[:-1].copy()
    words = _word_features(asked, index)
    weights = words["distinctive"] + 0.1
    weights /= np.add.reduceat(weights, asked.starts)[asked.owner]
    cover = np.add.reduceat(similar * weights[:, None], asked.starts)
    cosine = asked.pooled() @ said.pooled().T if vectors.static else cover

    rank = (cover + 1e-3 * cosine)[:, table] - (table < 0)
    closest = np.argsort(-rank, axis=2, kind="stable")[..., :_SENTENCES_READ]
    read = table[np.arange(len(table))[:, None], closest]
    of_word = np.arange(len(weights))[:, None, None], read[asked.owner]
    near = similar[of_word]
    matches = {
        "same": same[of_word].max(axis=2),
        "similar": near.max(axis=2),
        "similar in best": near[..., 0],
        "same pair": pair[of_word].max(axis=2),
        "among others": (near * cover[asked.owner][of_word]).max(axis=2),
    }
    best = cosine[np.arange(len(read))[:, None, None], read].max(axis=2)
    length = np.log(np.minimum(np.bincount(asked.owner), _LONGEST))
    novel = np.add.reduceat(weights * words["not in source"], asked.starts)
    whole = {
        "cosine": best,
        "all words": _plain_overlap(points, summaries, closest),
        "length": np.broadcast_to(length[:, None], best.shape),
        "own words": np.broadcast_to(novel[:, None], best.shape),
    }
    return PointFeatures(asked.starts, words, matches, whole, closest)


def _plain_overlap(
    points: Sequence[Clauses], summaries: Sequence[Sequence[Clauses]], closest: Ints
) -> Floats:
    """Return the share of each point's words, function words too, in the `closest` sentences."""
    said = [[set(all_words(sentence.text)) for sentence in summary] for summary in summaries]
    shares = []
    for point, row in zip(points, closest.tolist(), strict=True):
        wanted = set(all_words(point.text)) or {""}
        for own, read in zip(said, row, strict=True):
            absent = wanted.difference(*(own[at] for at in read[: len(own)]))
            shares.append(1 - len(absent) / len(wanted))
    return np.reshape(shares, closest.shape[:2])


def _run(
    sentences: Sequence[Clauses | None], ids: dict[str, int], vectors: WordVectors, blank: int
) -> _Run:
    terms: list[str] = []
    texts: list[str] = []
    lengths = []
    for sentence in sentences:
        own = sentence.terms if sentence else []
        terms += own or [""]
        texts += [word.text for word in sentence.words] if sentence and own else [""]
        lengths.append(len(own) or 1)
    numbers = np.array([ids.setdefault(term, len(ids)) if term else blank for term in terms])
    ends = np.cumsum(lengths)
    pairs = numbers << 32
    pairs[:-1] += numbers[1:]
    pairs[ends - 1] = blank
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return _Run(terms, numbers, pairs, *vectors.look_up(texts), ends - lengths, owner)


def _word_features(asked: _Run, index: SourceIndex) -> Named:
    postings = [len(index.postings.get(term, ())) for term in asked.terms]
    place = np.arange(len(postings)) - asked.starts[asked.owner] + 0.5
    columns = {
        "rarity": asked.rarity,
        "distinctive": [index.evidence(count or 1) for count in postings],
        "not in source": [not count for count in postings],
        "late in point": place / np.bincount(asked.owner)[asked.owner],
        "number": [term[:1].isdigit() for term in asked.terms],
    }
    return {name: np.asarray(values, dtype=np.float32) for name, values in columns.items()}
