"""What the attribution benchmarks share: a timed command, and the stock cross-encoder's rate."""

import compileall
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import islice, product
from pathlib import Path

import psutil

STOCK = "cross-encoder/stsb-roberta-base"


@dataclass(frozen=True)
class Cost:
    seconds: float
    core_seconds: float
    megabytes: float  # peak memory, of helper processes too

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.core_seconds:.1f} core-s), {self.megabytes:,.0f} MB"


def run(*arguments: object) -> Cost:
    """Time a fresh Python process. A child starts at our size, so load no model before this."""
    _compile()
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        ended, together = threading.Event(), [0]
        watcher = threading.Thread(target=_watch, args=(process.pid, ended, together))
        watcher.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        ended.set()
        watcher.join()
        if status:
            errors.seek(0)
            sys.exit(errors.read().decode())
    peak = max(usage.ru_maxrss * 1024, *together)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, peak / 2**20)


@cache
def _compile() -> None:
    """Give a checkout the bytecode that an installed package has."""
    compileall.compile_dir(Path(find_spec("sumtrace").origin).parent, quiet=1)


def _watch(pid: int, ended: threading.Event, sizes: list[int]) -> None:
    """Sample the memory of a process and its helpers together, with shared pages counted once."""
    while not ended.wait(0.25):
        with suppress(psutil.Error):  # one of them has just ended
            parent = psutil.Process(pid)
            tree = [parent, *parent.children(recursive=True)]
            sizes.append(sum(each.memory_full_info().pss for each in tree))


def audit(corpus: Path, *flags: object) -> Cost:
    """Time the whole command, with its saved run and report, but no cache and no entailment."""
    flags = "--entailment", "none", *flags
    with tempfile.TemporaryDirectory() as out:
        return run("-m", "sumtrace", "audit", corpus, "--no-cache", "--out", out, *flags)


def every_pair(corpus: Path, limit: int | None = None) -> list[tuple[str, str]]:
    from sumtrace.reading.corpus import read_corpus
    from sumtrace.summarizers.rows import make_rows

    rows = make_rows(list(islice(read_corpus(corpus), limit)), {}, "en").rows
    return [
        pair
        for row in rows
        for summary in row.summaries.values()
        for pair in product(summary.texts, row.source.texts)
    ]


def sample(pairs: list[tuple[str, str]], size: int) -> list[tuple[str, str]]:
    return random.Random(0).sample(pairs, min(size, len(pairs)))


def stock_on_one_core(pairs: list[tuple[str, str]]) -> float:
    """Return the stock model's pairs for each second of CPU time, on one thread."""
    import torch
    from sentence_transformers import CrossEncoder

    torch.set_num_threads(1)
    model = CrossEncoder(STOCK, device="cpu")
    model.predict(pairs[:4])
    start = time.process_time()
    model.predict(pairs)
    return len(pairs) / (time.process_time() - start)


def stock(pairs: list[tuple[str, str]], device: str = "cpu") -> tuple[list[float], float]:
    """Run `CrossEncoder.predict` as it comes. Return its scores, and its pairs a second."""
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(STOCK, device=device)
    model.predict(pairs[:4])
    start = time.perf_counter()
    scores = model.predict(pairs)
    return scores.tolist(), len(pairs) / (time.perf_counter() - start)
