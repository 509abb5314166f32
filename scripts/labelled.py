"""The sets with human attribution labels, by domain, as the fitting and accuracy scripts use them.

for name, about in SETS.items():
    documents = load(name, folder)
    found = held_out(about.domain, weights).attribute([each.pairs for each in documents])
"""

import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from sumtrace.attribution import calibration
from sumtrace.attribution.attributor import Attributor
from sumtrace.backends.cross_encoder import CrossEncoder
from sumtrace.reading.datasets.published import LABELLED, data_set
from sumtrace.reading.tables.records import read_records
from sumtrace.store.cache import Cache, digest
from sumtrace.types.attribution import Pairs
from sumtrace.types.base import Bools, Floats
from sumtrace.types.settings import Method

FOLDS = 5
_TARGETS = np.array([0, 0.1, 0.9, 1])  # by SourceSum's votes; two make a source
_SAME_STORY = 0.5  # TF-IDF cosine; such a document could hold a true source


@dataclass(frozen=True)
class About:
    """A set's domain, and its use: to "fit" weights, to "choose" among them, or to "test"."""

    domain: str
    use: str
    language: str = "en"


SETS = {
    "sourcesum_xsum_reference": About("news", "fit"),
    "sourcesum_cnn_reference": About("news", "fit"),
    "sourcesum_xsum_pegasus": About("news", "fit"),
    "sourcesum_cnn_pegasus": About("news", "fit"),
    "multinews_dev": About("news", "test"),
    "far": About("news", "test"),
    "ami_train": About("meetings", "fit"),
    "icsi_train": About("meetings", "fit"),
    "ami_dev": About("meetings", "choose"),
    "icsi_dev": About("meetings", "choose"),
    "clscisumm_train": About("papers", "fit"),
    "clscisumm_dev": About("papers", "choose"),
    "contractnli_dev": About("contracts", "test"),
    "verifiability_dev": About("web", "test"),
    "deplain_de": About("german", "test", "de"),
    "evidence_inference_dev": About("trials", "test"),  # templates, so left out of averages
}
# Every AMI meeting designs a remote control, and all contracts share the same 17 claims.
ONE_SUBJECT = ("ami", "contractnli")
FITTED_DOMAINS = ("news", "meetings", "papers")


@dataclass(frozen=True)
class Document:
    """A source with its labelled summary sentences."""

    id: str
    source: tuple[str, ...]
    claims: tuple[str, ...]
    targets: Floats  # (claims, source): 0 or 1, or between where annotators differed

    @property
    def pairs(self) -> Pairs:
        return Pairs(self.claims, self.source)

    @property
    def fold(self) -> int:
        return zlib.crc32(self.id.encode()) % FOLDS

    @property
    def truth(self) -> Bools:
        return self.targets > 0.5

    def with_claims(self, kept: Bools) -> "Document":
        return replace(self, claims=tuple(compress(self.claims, kept)), targets=self.targets[kept])


def at_hand(names: Collection[str], folder: Path | None) -> list[str]:
    """Return `names`, or with no folder those that can be fetched, and say which cannot."""
    if lacking := [name for name in names if folder is None and name not in LABELLED]:
        print(f"Left out, since they need a folder: {', '.join(lacking)}.")
    return [name for name in names if name not in lacking]


def load(name: str, folder: Path | None) -> list[Document]:
    """Read a set, with the rows of one source joined. Claims that have no source are left out."""
    found: dict[tuple[str, ...], tuple[str, list[str], list[Floats]]] = {}
    for _, row in read_records(data_set(name, folder)):
        source = tuple(row["document_sentences"])
        own = str(row.get("document_id", row.get("id")))
        for claim in row.get("claims", [row]):
            if claim["sources"]:
                _, claims, targets = found.setdefault(source, (own, [], []))
                claims.append(claim["summary_sentence"])
                linked = np.isin(np.arange(len(source)), claim["sources"])
                targets.append(_TARGETS[np.minimum(claim.get("votes", 3 * linked), 3)])
    return [
        Document(own, source, tuple(claims), np.array(targets))
        for source, (own, claims, targets) in found.items()
    ]


def sample(documents: Sequence[Document], claims: int | None) -> list[Document]:
    """Keep a seeded random sample of the claims. A smaller sample is part of a larger one."""
    sizes = [len(each.claims) for each in documents]
    drawn = np.random.default_rng(0).permutation(sum(sizes)) < (claims or np.inf)
    return [
        each.with_claims(kept)
        for each, kept in zip(documents, np.split(drawn, np.cumsum(sizes)[:-1]), strict=True)
        if kept.any()
    ]


def held_out(part: str | int, folder: Path | None, method: Method | None = None) -> Attributor:
    """Return `method` with weights that never saw `part`, from `fit.py --held-out FOLDER`.

    `part` is a domain or a fold's number. The shipped weights never saw the other domains.
    """
    fitted = part in (*FITTED_DOMAINS, *range(FOLDS))
    own = folder / str(part) if folder and fitted else calibration.FOLDER
    with patch.object(calibration, "FOLDER", own):
        return Attributor(method or Method())


class Neighbours:
    """Which documents of a set are on related subjects, though not the same story."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._index = {each.id: index for index, each in enumerate(documents)}
        words = TfidfVectorizer(sublinear_tf=True, stop_words="english")
        vectors = words.fit_transform([" ".join(each.source) for each in documents])
        self._similarity = (vectors @ vectors.T).toarray()

    def nearest(self, document: Document) -> list[Document]:
        """List the other documents, the most alike first."""
        alike = self._similarity[self._index[document.id]]
        return [self._documents[i] for i in np.argsort(-alike) if alike[i] < _SAME_STORY]

    def padded(self, document: Document, length: int) -> Document:
        """Add sentences of the nearest other documents after `document`'s own, up to `length`."""
        own = set(document.source)
        others = dict.fromkeys(s for near in self.nearest(document) for s in near.source)
        added = [text for text in others if text not in own][: max(0, length - len(own))]
        targets = np.pad(document.targets, [(0, 0), (0, len(added))])
        return replace(document, source=(*document.source, *added), targets=targets)


class Strangers:
    """Draws summary sentences that belong to other documents."""

    def __init__(self, sets: Mapping[str, Sequence[Document]]) -> None:
        self.neighbours = {name: Neighbours(documents) for name, documents in sets.items()}
        self._claims: dict[str, list[str]] = {}
        for name, documents in sets.items():
            own = self._claims.setdefault(_corpus(name), [])
            own += [claim for each in documents for claim in each.claims]

    def draw(
        self, name: str, whole: Document, read: Document, rng: np.random.Generator, own: float = 0.5
    ) -> list[str]:
        """Draw one for each claim of `read`, which is `whole` or a reshaped form of it.

        A share `own` comes from the same set. The rest, and all for a set whose documents are about
        one thing, come from the other corpora.
        """
        added = set(read.source) - set(whole.source)
        near = [d for d in self.neighbours[name].nearest(whole) if added.isdisjoint(d.source)]
        near = [] if _corpus(name) in ONE_SUBJECT else [each.claims for each in near]
        far = [claims for corpus, claims in self._claims.items() if corpus != _corpus(name)]
        pools = [near if near and rng.random() < own else far for _ in read.claims]
        lists = [pool[rng.integers(len(pool))] for pool in pools]
        return [claims[rng.integers(len(claims))] for claims in lists]


def _corpus(name: str) -> str:
    return name.partition("_")[0]


class RememberingCrossEncoder(CrossEncoder):
    """Keeps each pair's score in the cache, so that a stopped script resumes."""

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        cache = Cache("pair-logits")
        keys = [digest(self.model.revision, pair) for pair in pairs]
        known = cache.get(keys)
        new = [item for item in dict(zip(keys, pairs, strict=True)).items() if item[0] not in known]
        for start in range(0, len(new), 64):
            chunk = dict(new[start : start + 64])
            values = super().logits(list(chunk.values()))
            fresh = {key: value.tobytes() for key, value in zip(chunk, values, strict=True)}
            cache.put(fresh)
            known |= fresh
        return np.frombuffer(b"".join(known[key] for key in keys))
