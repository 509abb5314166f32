"""What the weights are fitted on: the labelled documents, reshaped, and their features."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import groupby
from pathlib import Path

import labelled
import numpy as np
from labelled import Document

from sumtrace.attribution.calibration import stack
from sumtrace.attribution.features import features
from sumtrace.attribution.lexicon import Lexicon
from sumtrace.attribution.ring import read_ring
from sumtrace.text.splitting.speakers import turns

PADDED_LENGTHS = [(25, 60), (60, 400)]
EXCERPTS = {"meetings": 6, "papers": 3}
KEPT_WHOLE = 14  # a claim's likeliest sentences; the rest are sampled, and weighted up to match


@dataclass(frozen=True)
class Examples:
    """Rows of features. Those of one claim stand together, and share a number in `claim`."""

    names: np.ndarray  # (features,)
    values: np.ndarray  # (rows, features)
    target: np.ndarray
    weight: np.ndarray  # how many rows this one stands for
    claim: np.ndarray
    set: np.ndarray  # an index into labelled.SETS
    fold: np.ndarray  # of its document
    form: np.ndarray  # 0 as written, 1 reshaped

    def where(self, kept: np.ndarray) -> "Examples":
        return replace(self, **{f.name: getattr(self, f.name)[kept] for f in fields(self)[1:]})

    def of(self, names: Sequence[str]) -> np.ndarray:
        """Mark the rows that come from the sets `names`."""
        return np.isin(self.set, [list(labelled.SETS).index(name) for name in names])

    def in_domain(self, domain: str) -> np.ndarray:
        return self.of([name for name, about in labelled.SETS.items() if about.domain == domain])

    def without(self, beginnings: tuple[str, ...]) -> "Examples":
        """Leave out the features whose names begin so."""
        kept = [not name.startswith(beginnings) for name in self.names]
        return replace(self, names=self.names[kept], values=self.values[:, kept])

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, **vars(self))

    @classmethod
    def load(cls, path: Path) -> "Examples":
        return cls(**np.load(path))

    @classmethod
    def join(cls, names: Sequence[str], parts: Sequence[tuple]) -> "Examples":
        """Join each claim's (values, target, weight, set, fold, form)."""
        sizes = [len(part[0]) for part in parts]
        columns = list(zip(*parts, strict=True))
        rows = [np.concatenate(column) for column in columns[:3]]
        claims = [np.repeat(column, sizes) for column in (range(len(parts)), *columns[3:])]
        return cls(np.array(names), *rows, *claims)


def examples(sets: Mapping[str, list[Document]], lexicon: Lexicon) -> tuple[Examples, Examples]:
    """Return the pairs, and for support each claim beside a sentence from another document."""
    rng = np.random.default_rng(0)
    strangers, pairs, support = labelled.Strangers(sets), [], []
    for name, documents in sets.items():
        for whole in documents:
            for form, document in enumerate(forms(name, whole, strangers.neighbours[name], rng)):
                others = strangers.draw(name, whole, document, rng)
                ring = read_ring(document.source, None, lexicon)
                known = features(lexicon.read([*document.claims, *others]), ring)
                values, rows = stack(known.pairs), stack(known.rows)[..., 0].T
                labels = list(labelled.SETS).index(name), whole.fold, min(form, 1)
                for j, target in enumerate(document.targets):
                    order = np.argsort(-known.pairs["near"][j] - 0.3 * known.pairs["window 9"][j])
                    chance = np.minimum(1, KEPT_WHOLE / (np.argsort(order) + 1)) ** 1.3
                    chance[target > 0] = 1
                    kept = rng.random(len(chance)) < chance
                    own = values[:, j, kept].T.astype(np.float16)
                    pairs.append((own, target[kept], 1 / chance[kept], *labels))
                    both = rows[[j, j + len(others)]]
                    support.append((both, np.array([1.0, 0.0]), np.ones(2), *labels))
    return Examples.join(list(known.pairs), pairs), Examples.join(list(known.rows), support)


def forms(
    name: str, document: Document, neighbours: labelled.Neighbours, rng: np.random.Generator
) -> Iterator[Document]:
    """Yield `document`, then longer news or shorter meetings, so that length tells no domain."""
    yield document
    domain = labelled.SETS[name].domain
    if domain == "news":
        for ends in PADDED_LENGTHS:
            yield _mixed(neighbours.padded(document, int(np.exp(rng.uniform(*np.log(ends))))), rng)
    else:
        whole = _in_sentences(document) if domain == "meetings" else document
        yield from _excerpts(whole, rng, EXCERPTS[domain])


def _mixed(document: Document, rng: np.random.Generator) -> Document:
    """Shuffle short runs of sentences, or padding would teach that all sources sit together."""
    runs = np.cumsum(rng.random(len(document.source)) < 0.3)
    order = np.argsort(rng.permutation(runs[-1] + 1)[runs], kind="stable")
    source = tuple(document.source[index] for index in order)
    return replace(document, source=source, targets=document.targets[:, order])


def _excerpts(document: Document, rng: np.random.Generator, count: int) -> Iterator[Document]:
    """Cut short stretches from a long source, with the claims that draw mostly on each."""
    for claim in rng.permutation(len(document.claims))[:count]:
        size = int(np.exp(rng.uniform(np.log(15), np.log(200))))
        start = max(0, rng.choice(np.flatnonzero(document.truth[claim])) - rng.integers(size))
        kept = slice(start, start + size)
        own = document.truth[:, kept].sum(axis=1) >= 0.7 * document.truth.sum(axis=1)
        if own.any():
            cut = replace(document, source=document.source[kept], targets=document.targets[:, kept])
            yield cut.with_claims(own)


def _in_sentences(document: Document) -> Document:
    """Join a meeting's dialogue acts into whole sentences, as most transcripts have them."""
    groups: list[list[int]] = []
    speakers = [turn and turn.speaker for turn in turns(document.source)]
    for _, members in groupby(range(len(speakers)), speakers.__getitem__):
        ended = True
        for index in members:
            if ended:
                groups.append([])
            groups[-1].append(index)
            ended = document.source[index].endswith((".", "?", "!"))
    source = tuple(
        " ".join([document.source[first], *(document.source[i].partition(": ")[2] for i in rest)])
        for first, *rest in groups
    )
    targets = np.maximum.reduceat(document.targets, [group[0] for group in groups], axis=1)
    return replace(document, source=source, targets=targets)
