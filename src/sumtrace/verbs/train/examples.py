"""Documents with references, split and labelled once and then kept in the cache."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike
from typing import TypeAlias, cast

import numpy as np

from sumtrace.errors import InputError
from sumtrace.metrics.rouge import Rouge
from sumtrace.protocols import Progress
from sumtrace.reading.corpus import Corpus, read_corpus
from sumtrace.store.cache import Cache, digest
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import SPLITTER, split_source
from sumtrace.types.base import Skipped
from sumtrace.types.reading import Reading
from sumtrace.types.text import Document
from sumtrace.types.version import VERSION
from sumtrace.verbs.train.oracle import Oracle, greedy_oracle

Corpora: TypeAlias = Corpus | Sequence[str | PathLike[str]]

AT_ONCE = 500  # documents in one transaction of the cache


@dataclass(frozen=True, slots=True)
class Example:
    document: Document
    texts: tuple[str, ...]
    reference: tuple[str, ...]
    oracle: Oracle
    key: bytes  # a digest of what decided all of the above


def quiet(what: str, done: int, total: int | None) -> None:
    """The `Progress` of a caller who wants none."""


@dataclass(frozen=True)
class Labeller:
    reading: Reading
    language: str
    cache: bool
    progress: Progress

    def read(
        self, corpus: Corpora, limit: int | None = None
    ) -> tuple[list[Example], list[Skipped]]:
        """Return the documents that can be learned from or scored, and why others cannot."""
        if limit is not None and limit < 1:
            raise InputError(f"limit must be 1 or more, not {limit}.")
        parts = each_of(corpus)
        documents = chain.from_iterable(read_corpus(c, self.reading) for c in parts)
        examples, skipped = [], []
        for done, found in enumerate(self.label(islice(documents, limit)), 1):
            if isinstance(found, Example):
                examples.append(found)
            else:
                skipped.append(found)
            self.progress("Labelling documents", done, None)
        if not examples:
            name = ", ".join(str(p) for p in parts if isinstance(p, str | PathLike)) or "The corpus"
            raise InputError(
                f"{name}: no row has both a document and a reference. If a column holds the "
                "references, name it with --reference-column."
            )
        return examples, skipped

    def label(self, documents: Iterator[Document]) -> Iterable[Example | Skipped]:
        """Split each document and find its oracle, or say why it cannot be used."""
        cache = Cache("oracles", enabled=self.cache)
        while batch := list(islice(documents, AT_ONCE)):
            keys = [digest(VERSION, SPLITTER, self.language, d.sources, d.reference) for d in batch]
            stored = cache.get(keys)
            new = {k: self._record(d) for k, d in zip(keys, batch, strict=True) if k not in stored}
            cache.put(new)
            for key, document in zip(keys, batch, strict=True):
                texts, reference, picks, alone = json.loads(stored.get(key) or new[key])
                if reference and "".join(texts).strip():
                    oracle = Oracle(tuple(picks), np.array(alone, dtype=np.float32))
                    yield Example(document, tuple(texts), tuple(reference), oracle, key)
                else:
                    reason = "empty document" if reference else "no reference"
                    yield Skipped(id=document.id, system=None, reason=reason)

    def _record(self, document: Document) -> bytes:
        texts = split_source(document, self.language).texts
        reference = split_summary(document.reference, self.language).texts
        tokens = Rouge(self.language).tokenizer(reference)
        oracle = greedy_oracle(list(map(tokens, texts)), tokens("\n".join(reference)))
        alone = [round(score, 4) for score in oracle.alone.tolist()]
        return json.dumps([texts, reference, oracle.picks, alone]).encode()


def each_of(corpora: Corpora) -> list[Corpus]:
    """Return the corpora as a list. A list of paths is several, and a list of rows is one."""
    if isinstance(corpora, list | tuple) and corpora and isinstance(corpora[0], str | PathLike):
        return list(corpora)
    return [cast(Corpus, corpora)]


def summary_size(examples: Sequence[Example]) -> int:
    """Return an extract's sentences: one where references have one, as in XSum, and else three."""
    return 1 if np.median([len(example.reference) for example in examples]) < 2 else 3
