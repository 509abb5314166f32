"""A corpus as batches of rows: read, summarized and split."""

import logging
import os
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sumtrace.errors import DocumentError, InputError, ModelError
from sumtrace.protocols import Progress
from sumtrace.reading.corpus import Corpus, read_corpus
from sumtrace.summarizers.running import Runner
from sumtrace.summarizers.usage import UsageTally
from sumtrace.text.languages import other_language
from sumtrace.text.replies.cleaning import split_summary
from sumtrace.text.splitting.sources import split_source
from sumtrace.types.base import Skipped
from sumtrace.types.generation import Usage
from sumtrace.types.reading import Reading
from sumtrace.types.text import (
    CUT_BY_LOGGER,
    REFERENCE,
    UNFINISHED,
    Document,
    Reply,
    Row,
    Source,
    Text,
    Truncation,
)

_CHARACTERS_IN_A_BATCH = 1_000_000


@dataclass(frozen=True)
class Batch:
    documents: int  # read, whether or not they became rows
    rows: list[Row]
    skipped: list[Skipped]


def open_corpus(
    corpus: Corpus,
    reading: Reading,
    limit: int | None,
    vet: Callable[[set[str], set[str]], None] | None = None,
) -> tuple[Iterator[Document], int | None]:
    """Return the documents, and their number if it can be known.

    What can be read twice is read through first, so that a broken last line is found before any
    work is paid for. `vet` then gets the names of its other columns and of its stored systems.
    """
    limit = checked_limit(limit)
    total = None
    is_file = isinstance(corpus, str | os.PathLike) and os.path.isfile(Path(corpus).expanduser())  # noqa: PTH113
    if is_file or isinstance(corpus, list | tuple) or hasattr(corpus, "itertuples"):
        notes = logging.getLogger("sumtrace.reading")
        level = notes.level
        notes.setLevel(logging.ERROR)  # the second reading gives the same notes
        total, columns, systems = 0, set[str](), set[str]()
        try:
            for document in islice(read_corpus(corpus, reading), limit):
                total += 1
                columns.update(document.columns)
                systems.update(document.summaries)
        finally:
            notes.setLevel(level)
        if vet:
            vet(columns, systems)
    return islice(read_corpus(corpus, reading), limit), total


def checked_limit(limit: int | None) -> int | None:
    if limit is not None and limit < 1:
        raise InputError(f"limit must be 1 or more, not {limit}.")
    return limit and min(limit, sys.maxsize)


def sample_by_sources(documents: Iterable[Document], each: int, seed: int) -> list[Document]:
    """Sample up to `each` documents for each number of sources (Rahimi et al., Appendix G)."""
    if each < 1:
        raise InputError(f"balance must be 1 or more, not {each}.")
    rng = random.Random(seed)
    kept: dict[int, list[tuple[float, int, Document]]] = defaultdict(list)
    for number, document in enumerate(documents):
        peers = kept[len(document.sources)]
        peers[:] = sorted([*peers, (rng.random(), number, document)])[:each]
    drawn = sorted(entry[1:] for peers in kept.values() for entry in peers)
    return [document for _, document in drawn]


def batched(documents: Iterable[Document], size: int) -> Iterator[list[Document]]:
    batch, held = [], 0
    for document in documents:
        batch.append(document)
        held += sum(len("".join(source)) for source in document.sources)
        if len(batch) >= size or held >= _CHARACTERS_IN_A_BATCH:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch


def batch_size(systems: Mapping[str, Runner], usual: int) -> int:
    """Return `usual`, or as many more documents as keep a server busy."""
    return max([usual, *(8 * s.concurrency for s in systems.values() if s.concurrency > 1)])


def make_rows(
    documents: Sequence[Document],
    systems: Mapping[str, Runner],
    language: str,
    on_reply: Callable[[str, int], None] | None = None,
    *,
    translations: bool = True,
) -> Batch:
    """Split `documents`, run the systems on them, and split every summary.

    `on_reply` hears a system's name and how many of these documents it has finished. Without
    `translations`, a summary in another language than its source is skipped.
    """
    skipped: list[Skipped] = []
    usable: list[tuple[Document, Source]] = []
    for document in documents:
        if taken := sorted({REFERENCE, *systems} & set(document.summaries)):
            raise InputError(
                f"Row {document.id}: the name of its stored summary {taken[0]!r} is taken by the "
                "reference or by a system to run. Rename one of them."
            )
        source = split_source(document, language)
        if source.has_text:
            usable.append((document, source))
        else:
            skipped.append(Skipped(id=document.id, system=None, reason="empty document"))

    answers = {}
    for name, system in systems.items():
        hear = (lambda done, name=name: on_reply(name, done)) if on_reply else None
        answers[name] = system.run([source for _, source in usable], hear, language)

    rows = []
    for number, (document, source) in enumerate(usable):
        texts: dict[str, Text | None] = {}
        if document.reference is not None:
            texts[REFERENCE] = document.reference
        texts |= document.summaries
        replies = {
            name: Reply(text="", unfinished=document.endings.get(name) == UNFINISHED)
            for name in document.summaries
        }
        for name in systems:
            answer = answers[name][number]
            if isinstance(answer, DocumentError):
                skipped.append(Skipped(id=document.id, system=name, reason=str(answer)))
            else:
                replies[name], texts[name] = answer, answer.text
        if document.kept < 1:
            cut = {"truncation": Truncation(cause=CUT_BY_LOGGER, kept=document.kept)}
            replies = {name: reply.model_copy(update=cut) for name, reply in replies.items()}
        summaries = {name: split_summary(text, language, source) for name, text in texts.items()}
        for name, summary in list(summaries.items()):
            if not summary.sentences:
                reason = summaries.pop(name).unusable or "empty summary"
                if (ending := document.endings.get(name, UNFINISHED)) != UNFINISHED:
                    reason = ending
                skipped.append(Skipped(id=document.id, system=name, reason=reason))
            elif not translations and (other := other_language(summary.texts, [source.text])):
                del summaries[name]
                skipped.append(Skipped(id=document.id, system=name, reason=other))
        rows.append(Row(document, source, summaries, replies))
    return Batch(len(documents), rows, skipped)


class RunTally:
    """What a run's batches add up to, beside their figures."""

    def __init__(self, systems: Mapping[str, Runner]) -> None:
        self.documents = 0
        self.skipped: list[Skipped] = []
        self._usage = {name: UsageTally(s.spec, s.flags) for name, s in systems.items()}
        self._stored: dict[str, UsageTally] = defaultdict(UsageTally)

    def add(self, batch: Batch) -> None:
        self.documents += batch.documents
        self.skipped += batch.skipped
        for row in batch.rows:
            for name, reply in row.replies.items():
                tallies = self._usage if name in self._usage else self._stored
                tallies[name].add(row.document.id, reply)

    def reply_progress(self, progress: Progress, total: int | None) -> Callable[[str, int], None]:
        """Return an `on_reply` for `make_rows`, which counts on from the batches so far."""
        return lambda name, done: progress(f"Summarizing with {name}", self.documents + done, total)

    def usage(self) -> dict[str, Usage]:
        """Return the usage of each system that was run, and of stored ones with a cut to report.

        Raises ModelError if no system gave a single reply.
        """
        usage = {name: tally.result() for name, tally in self._usage.items()}
        failures = [skip for skip in self.skipped if skip.system in usage]
        if failures and not any(each.replies for each in usage.values()):
            raise ModelError(f"{failures[0].system} failed on every document: {failures[0].reason}")
        stored = {name: tally.result() for name, tally in self._stored.items()}
        return {name: used for name, used in stored.items() if used.notes} | usage
