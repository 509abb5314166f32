"""One interface to every entailment model: (premise, claim) in, (entailed, contradicted) out."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import numpy as np

from sumtrace.backends.language_model import names_model
from sumtrace.errors import ModelError
from sumtrace.protocols import Progress
from sumtrace.store.cache import Cache, digest
from sumtrace.text.words import cased_like
from sumtrace.types.base import Floats
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Runtime

DEFAULT = "cross-encoder/nli-deberta-v3-xsmall"
NONE = "none"
LIKELY = 0.5
_AT_ONCE = 128  # pairs between two saves, and two reports of progress
_DECIMALS = 5  # beyond these, a sum's order could show, and so a pair's batch mates

_T = TypeVar("_T")
# Work that asks one (premise, claim) at a time, and is sent each (entailed, contradicted).
Asking = Generator[tuple[str, str], tuple[float, float], _T]


class Entailer(Protocol):
    name: str
    identity: object  # all that decides an answer besides its pair

    def judge(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Return (pairs, 2): entailed and contradicted, as probabilities. NaN is no answer."""


class Entailment:
    """A model with its cache. Threads may share it.

    Attributes:
        decides: It is an LLM, whose verdicts stand as given, and are not weighed with others.
        english_only: It is the default model, and so is not trusted with other languages.
    """

    def __init__(self, spec: str, runtime: Runtime, generation: Generation, cache: bool) -> None:
        self.spec, self.decides, self.english_only = spec, names_model(spec), spec == DEFAULT
        self._cache = Cache("entailment", enabled=cache)
        self._entailer: Entailer
        if self.decides:
            from sumtrace.entailment.llm import LlmEntailer

            self._entailer = LlmEntailer(spec, generation, runtime, cache)
            self._cache.enabled = False  # it stores each answer as it comes
        else:
            from sumtrace.entailment.local import LocalEntailer

            with _naming_the_way_out():
                self._entailer = LocalEntailer(spec, runtime)
        self.name = self._entailer.name

    def prepare(self) -> None:
        """Fetch and load a local model now, so that a run fails before it pays for anything."""
        if not self.decides:
            self._judge([("A cat sleeps.", "An animal rests.")])

    def answer(
        self, jobs: Sequence[Asking[_T]], what: str = "", progress: Progress | None = None
    ) -> list[_T | None]:
        """Run `jobs` side by side, so that their questions share batches.

        A job whose question got no answer, as from an LLM that failed, gives None.
        """
        results: list[_T | None] = [None] * len(jobs)
        waiting: dict[int, tuple[float, float] | None] = dict.fromkeys(range(len(jobs)))
        done = 0
        while waiting:
            asked = {}
            for number, reply in waiting.items():
                try:
                    asked[number] = jobs[number].send(reply) if reply else next(jobs[number])
                except StopIteration as end:
                    results[number] = end.value
            pairs = sorted(set(asked.values()), key=lambda pair: (len("".join(pair)), pair))
            replies: dict[tuple[str, str], Any] = {}
            for start in range(0, len(pairs), _AT_ONCE):
                some = pairs[start : start + _AT_ONCE]
                replies |= dict(zip(some, self.scores(some).tolist(), strict=True))
                if progress:
                    progress(what, done + start + len(some), done + len(pairs))
            done += len(pairs)
            waiting = {
                number: tuple(replies[pair])
                for number, pair in asked.items()
                if not np.isnan(replies[pair][0])
            }
        return results

    def scores(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Return (pairs, 2): the probabilities that each claim is entailed, and contradicted."""
        if not self.decides:  # a small model takes "Swansea" and "swansea" for two places
            pairs = [(premise, cased_like(claim, premise)) for premise, claim in pairs]
        keys = [digest(self._entailer.identity, *pair) for pair in pairs]
        known = self._cache.get(keys)
        if new := {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in known}:
            found = self._judge(list(new.values())).astype("<f4")
            fresh = {key: row.tobytes() for key, row in zip(new, found, strict=True)}
            self._cache.put(fresh)
            known |= fresh
        table = np.frombuffer(b"".join(known[key] for key in keys), "<f4").reshape(-1, 2)
        return table.astype(np.float64).round(_DECIMALS)

    def _judge(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        with _naming_the_way_out():
            return self._entailer.judge(pairs)


@contextmanager
def _naming_the_way_out() -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise ModelError(f"{error} To do without it, pass --entailment {NONE}.") from error


def open_entailment(
    spec: str | None, runtime: Runtime, generation: Generation, cache: bool
) -> Entailment | None:
    """Open the model that `spec` names. None is the default model, and "none" gives None."""
    spec = spec or os.environ.get("SUMTRACE_ENTAILMENT") or DEFAULT
    return None if spec == NONE else Entailment(spec, runtime, generation, cache)
