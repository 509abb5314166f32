"""A large corpus on this machine's other cores, for the methods that run in Python alone."""

import gc
import logging
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager

from sumtrace.errors import ModelError
from sumtrace.types.text import Document
from sumtrace.verbs.audit.worker import Traced, Worker

_IN_PYTHON = ("fast", "bigram")  # the others' models use every core by themselves
_DOCUMENTS_EACH = 150  # a process takes as long to start as about a hundred articles do to trace
_MOST_HELPERS = 5  # beyond these, the tally in the first process is the limit
_QUEUED = 2  # batches for each helper
_IDLE_SECONDS = 60  # after which a helper exits, should it miss that the run was killed
# Python looks for garbage cycles after 700 new objects, which takes a twentieth of the time here.
_NEW_OBJECTS = 50_000

_own: list[Worker] = []  # in a helper, its worker


def helpers_for(worker: Worker, documents: int | None) -> int:
    """Count the other processes that would repay their start. Systems are never run in them."""
    if worker.asked.name not in _IN_PYTHON or worker.runs_systems:
        return 0
    cores = worker.attributor.runtime.threads or 1
    return max(0, min(cores - 1, (documents or 0) // _DOCUMENTS_EACH - 1, _MOST_HELPERS))


def on_cores(worker: Worker, batches: Iterable[list[Document]], helpers: int) -> Iterator[Traced]:
    """Yield what `map(worker, batches)` gives. This process takes a batch when they are busy."""
    from loky import ProcessPoolExecutor  # unlike Python's, it does not run the user's script again

    pool = ProcessPoolExecutor(
        helpers,
        timeout=_IDLE_SECONDS,
        env=dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1"),
        initializer=_start,
        initargs=(worker.factory(threads=1), os.getpid()),
    )
    waiting: deque[Future[Traced]] = deque()
    collecting = gc.get_threshold()
    gc.set_threshold(_NEW_OBJECTS)
    try:
        for batch in batches:
            if sum(not each.done() for each in waiting) < _QUEUED * helpers:
                with _keeping_interrupts():
                    waiting.append(pool.submit(_trace, batch))
            else:
                waiting.append(Future())
                waiting[-1].set_result(worker(batch))
            while waiting and (waiting[0].done() or len(waiting) > 2 * _QUEUED * (helpers + 1)):
                yield _warned(worker, waiting.popleft().result())
        while waiting:
            yield _warned(worker, waiting.popleft().result())
    except BrokenExecutor as error:
        raise ModelError(
            "A process that was tracing documents died, perhaps for want of memory. Run the same "
            "command again with --threads 1."
        ) from error
    finally:
        gc.set_threshold(*collecting)
        pool.shutdown(kill_workers=any(not each.done() for each in waiting))


def _warned(worker: Worker, traced: Traced) -> Traced:
    worker.attributor.warn(*traced.warnings)
    return traced


@contextmanager
def _keeping_interrupts() -> Iterator[None]:
    """Start helpers deaf to Ctrl-C, which is for this process to answer."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(make: Callable[[], Worker], parent: int) -> None:
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.disable()  # warnings travel back with each batch
    gc.set_threshold(_NEW_OBJECTS)
    _own.append(make())


def _exit_with(parent: int) -> None:
    """End this helper if the run is killed, which can leave it waiting on half a message."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _trace(batch: list[Document]) -> Traced:
    return _own[0](batch)
