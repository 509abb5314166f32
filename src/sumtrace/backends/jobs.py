"""Slow calls, made concurrently and stored one by one as they finish."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sumtrace.errors import DocumentError
from sumtrace.store.cache import Cache
from sumtrace.types.base import Record

_R = TypeVar("_R", bound=Record)
log = logging.getLogger(__name__)


class QuotingError(DocumentError):
    """Ends in a server's or a function's own words, which may quote the document."""

    def __str__(self) -> str:
        return ": ".join(self.args)


def unquoted(error: DocumentError) -> DocumentError:
    """Return `error` as it may stand in a file that must hold no text."""
    return DocumentError(error.args[0]) if isinstance(error, QuotingError) else error


class Failures:
    """Counts a judge's failures by reason. A reason may be saved, so it quotes no text."""

    def __init__(self, spec: str) -> None:
        self._spec = spec
        self.counts: Counter[str] = Counter()

    def add(self, error: DocumentError) -> DocumentError:
        """Return `error` unquoted. The server's own words are logged, once for each reason."""
        plain = unquoted(error)
        if str(plain) not in self.counts and str(plain) != str(error):
            log.warning("%s: %s", self._spec, error)
        self.counts[str(plain)] += 1
        return plain


def run_jobs(
    jobs: Mapping[bytes, Callable[[], _R]],
    kind: type[_R],
    cache: Cache,
    concurrency: int,
    on_done: Callable[[int], None] | None = None,
) -> dict[bytes, _R | DocumentError]:
    """Return each job's result, by its cache key. `on_done` hears how many are finished.

    A DocumentError is returned, and not stored, so the next run tries again. Any other error
    stops the jobs that have not begun; those under way finish and are stored.
    """
    results: dict[bytes, _R | DocumentError] = {
        key: kind.model_validate_json(value) for key, value in cache.get(jobs).items()
    }
    waiting = [key for key in jobs if key not in results]
    stopped, lock = threading.Event(), threading.Lock()

    def run(key: bytes) -> None:
        if stopped.is_set():
            return
        result: _R | DocumentError
        try:
            result = jobs[key]()
            cache.put({key: result.model_dump_json().encode()})
        except DocumentError as error:
            result = error
        except BaseException:
            stopped.set()
            raise
        with lock:
            results[key] = result
            if on_done:
                on_done(len(results))

    if concurrency == 1:
        # The caller's thread, where Ctrl-C interrupts and thread-bound objects still work.
        for key in waiting:
            run(key)
    else:
        with ThreadPoolExecutor(concurrency) as pool:
            try:
                list(pool.map(run, waiting))
            finally:
                stopped.set()
    return results
