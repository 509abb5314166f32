"""Running a summarizer over many sources, and never paying twice for a reply."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from sumtrace.backends.jobs import run_jobs, unquoted
from sumtrace.cache import Cache, digest
from sumtrace.errors import DocumentError
from sumtrace.sentences.word_units import count_words
from sumtrace.summarizers.specs import Recipe
from sumtrace.types.text import Reply, Source, Truncation

log = logging.getLogger(__name__)


class System:
    """A summarizer with its concurrency and its reply cache. It pickles as its recipe."""

    def __init__(self, recipe: Recipe, cache: bool, keep_text: bool) -> None:
        self.recipe, self._caching, self._keep_text = recipe, cache, keep_text
        self._built = recipe.build()
        stores = cache and keep_text and self._built.identity is not None
        self._cache = Cache("replies", enabled=stores)
        self._reuse_noted = recipe.draw > 0

    def __reduce__(self) -> tuple[type["System"], tuple[Recipe, bool, bool]]:
        return System, (self.recipe, self._caching, self._keep_text)

    @property
    def concurrency(self) -> int:
        """A call of `run` needs several times this many sources to keep a server busy."""
        return self._built.concurrency

    def again(self) -> "System":
        """The same system, asked afresh rather than answered with its earlier replies."""
        recipe = replace(self.recipe, draw=self.recipe.draw + 1)
        return System(recipe, self._caching, self._keep_text)

    def run(
        self, sources: Sequence[Source], on_done: Callable[[int], None] | None = None
    ) -> list[Reply | DocumentError]:
        """A reply for each source, in order. `on_done` hears how many are finished."""
        keys = [self._key(source) for source in sources]
        jobs = {key: partial(self._ask, source) for key, source in zip(keys, sources, strict=True)}
        if not self._reuse_noted and self._cache.get(jobs):
            self._reuse_noted = True
            # Nothing here can tell that a server now runs another model under the same name.
            log.info("%s: using stored replies. Pass --no-cache to ask afresh.", self.recipe.spec)
        replies = run_jobs(jobs, Reply, self._cache, self.concurrency, on_done)
        return [self._checked(replies[key]) for key in keys]

    def _checked(self, reply: Reply | DocumentError) -> Reply | DocumentError:
        if isinstance(reply, DocumentError):
            return reply if self._keep_text else unquoted(reply)
        if reply.unfinished and not "".join(reply.text).strip():
            return DocumentError("empty: the model used up --max-tokens before it wrote a summary")
        return reply

    def _key(self, source: Source) -> bytes:
        limit = self.recipe.generation.max_words
        # Where sentences end matters only to a cut and to systems that are cheap to run again.
        splits = source.texts if limit or self._built.identity is None else source.parts
        return digest(self._built.identity, limit, source.text, splits)

    def _ask(self, source: Source) -> Reply:
        limit = self.recipe.generation.max_words
        seen = _first_words(source, limit) if limit else source
        reply = self._built.summarizer.summarize(seen)
        if seen is source:
            return reply
        cut = Truncation(cause=f"--max-words {limit}", kept=len(seen.text) / len(source.text))
        if further := reply.truncation:
            cut = Truncation(cause=further.cause, kept=cut.kept * further.kept)
        return reply.model_copy(update={"truncation": cut})


def _first_words(source: Source, limit: int) -> Source:
    """The whole sentences that fit in `limit` words, and always the first."""
    totals = accumulate(map(count_words, source.texts))
    kept = source.sentences[: max(1, sum(total <= limit for total in totals))]
    if len(kept) == len(source.sentences):
        return source
    return Source(source.text[: kept[-1].end], kept, kept[-1].part + 1)
