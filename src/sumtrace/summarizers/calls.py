"""Calling a summarizer once for each source, and never paying twice for a reply."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from sumtrace.backends.jobs import run_jobs
from sumtrace.errors import DocumentError, InputError
from sumtrace.store.cache import Cache, digest
from sumtrace.summarizers.function import Called
from sumtrace.summarizers.prompted import Prompted
from sumtrace.summarizers.specs import Blueprint
from sumtrace.text.words import count_words
from sumtrace.types.text import Reply, Source, Truncation

Answer = Reply | DocumentError
OnDone = Callable[[int], None] | None  # hears how many are finished

log = logging.getLogger(__name__)


class Caller:
    """Makes a summarizer's calls concurrently, and stores each reply as it arrives."""

    def __init__(self, blueprint: Blueprint, store: bool) -> None:
        self._spec, self._max_words = blueprint.spec, blueprint.generation.max_words
        self._built = blueprint.build()
        self._cache = _Replies("replies", enabled=store and self._built.identity is not None)
        self._reuse_noted = blueprint.draw > 0
        self.concurrency = self._built.concurrency
        self.sentences = self._built.sentences or blueprint.generation.sentences  # if any is asked

    def fits(self, source: Source) -> bool:
        """Tell whether the summarizer would see all of `source`, as far as that is known here."""
        return self._allowed(source) is source and self._built.fits(source)

    @property
    def is_chat_model(self) -> bool:
        summarizer = self._built.summarizer
        return isinstance(summarizer, Prompted) and summarizer.model.task_prefix() is None

    @property
    def may_take_instructions(self) -> bool:
        """A function may well call a chat model. Nothing here can tell."""
        return self.is_chat_model or isinstance(self._built.summarizer, Called)

    def require_instructions(self, wrapper: str) -> None:
        if not self.may_take_instructions:
            raise InputError(
                f"{wrapper}{self._spec}: {self._spec} takes no instructions, so it cannot be told "
                "what to mend. Use a chat model, or a function that calls one."
            )

    def call(
        self, sources: Sequence[Source], on_done: OnDone = None, notes: Sequence[str] = ()
    ) -> list[Answer]:
        """Return an answer for each source, in order. Sources that are the same share a call.

        Each of `notes` follows its source's prompt, or the text that a function is given.
        """
        asked = list(zip(sources, notes or [""] * len(sources), strict=True))
        keys = [self._key(*each) for each in asked]
        jobs = {key: partial(self._ask, *each) for key, each in zip(keys, asked, strict=True)}
        if not self._reuse_noted and self._cache.get(jobs):
            self._reuse_noted = True
            # Nothing here can tell that a server now runs another model under the same name.
            log.info("%s: using stored replies. Pass --no-cache to ask afresh.", self._spec)
        answers = run_jobs(jobs, Reply, self._cache, self.concurrency, on_done)
        return [answers[key] for key in keys]

    def _key(self, source: Source, note: str) -> bytes:
        limit = self._max_words
        # Where sentences end matters only to a cut and to systems that are cheap to run again.
        splits = source.texts if limit or self._built.identity is None else source.parts
        return digest(self._built.identity, limit, source.text, splits, *filter(None, [note]))

    def _ask(self, source: Source, note: str) -> Reply:
        seen, summarizer = self._allowed(source), self._built.summarizer
        if note and isinstance(summarizer, Prompted):
            reply = summarizer.revise(seen, note)
        else:
            reply = summarizer.summarize(replace(seen, text=seen.text + note) if note else seen)
        if reply.unfinished and _is_empty(reply):
            raise DocumentError("empty: the model used up --max-tokens before it wrote a summary")
        if seen is source:
            return reply
        cause, kept = f"--max-words {self._max_words}", len(seen.text) / len(source.text)
        if further := reply.truncation:
            cause, kept = further.cause, kept * further.kept
        return reply.model_copy(update={"truncation": Truncation(cause=cause, kept=kept)})

    def _allowed(self, source: Source) -> Source:
        """Keep the whole sentences that fit in `max_words`, and always the first."""
        if self._max_words is None:
            return source
        totals = accumulate(map(count_words, source.texts))
        kept = source.sentences[: max(1, sum(total <= self._max_words for total in totals))]
        if len(kept) == len(source.sentences):
            return source
        return Source(source.text[: kept[-1].end], kept, kept[-1].part + 1)


class _Replies(Cache):
    """A cache that holds no empty reply, since the next try may well give a summary."""

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        return _written(super().get(keys))  # an earlier release stored them

    def put(self, entries: Mapping[bytes, bytes]) -> None:
        if self.enabled:
            super().put(_written(entries))


def _written(entries: Mapping[bytes, bytes]) -> dict[bytes, bytes]:
    return {k: v for k, v in entries.items() if not _is_empty(Reply.model_validate_json(v))}


def _is_empty(reply: Reply) -> bool:
    return not "".join(reply.text).strip()
