"""An LLM as an attribution method. Its labels are model-labelled, and only as good as the LLM.

The judge reads a source as a ring that is cut at a seeded point. So each sentence keeps its
neighbours, and whatever place in a prompt the judge favours falls evenly over the source.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np

from sumtrace.attribution.judge_questions import (
    ask_covered,
    ask_sources,
    covered_prompt,
    sources_prompt,
)
from sumtrace.backends.asking import Asker
from sumtrace.backends.completion import TooLongError
from sumtrace.backends.jobs import Failures, run_jobs
from sumtrace.errors import DocumentError
from sumtrace.store.cache import Cache, digest
from sumtrace.text.words import count_words
from sumtrace.types.attribution import Pairs, Scores
from sumtrace.types.base import Record
from sumtrace.types.generation import Generation
from sumtrace.types.settings import Method, Runtime

WINDOW_WORDS = 2000  # with the question, that fits 4,096 tokens, which is Ollama's default
_LINE_NUMBER = 3  # what one costs, in words
_BRIEF = 160  # tokens for a list of line numbers

Sources = tuple[int, ...] | DocumentError


class _Answer(Record):
    """All that the cache keeps of a call, which is no text."""

    lines: tuple[int, ...] = ()
    too_long: bool = False
    covered: bool = False


@dataclass(frozen=True)
class _Question:
    """Which of these lines does the statement come from?"""

    statement: str
    source: Sequence[str]
    shown: tuple[int, ...]  # indices into `source`, in the order that the judge reads them

    @property
    def lines(self) -> list[str]:
        return [self.source[index] for index in self.shown]

    def in_parts(self, count: int) -> list["_Question"]:
        """Split the lines into up to `count` stretches with about as many words in each."""
        sizes = np.array([_size(line) for line in self.lines])
        part = (np.cumsum(sizes) - sizes / 2) * count // sizes.sum()
        shown = np.array(self.shown)
        return [replace(self, shown=tuple(shown[part == n].tolist())) for n in np.unique(part)]

    def among(self, picks: Sequence[int]) -> "_Question":
        """Keep only `picks`, each after the line that it may answer or refer to."""
        kept = {*picks, *((index - 1) % len(self.source) for index in picks)}
        return replace(self, shown=tuple(index for index in self.shown if index in kept))


class Judge:
    """Asks `spec`, which is openai/MODEL or hf/MODEL, concurrently, and stores each answer.

    An answer that is a DocumentError was skipped. Its message is the reason, and quotes no text.
    """

    def __init__(
        self,
        spec: str,
        generation: Generation = Generation(),
        *,
        runtime: Runtime = Runtime(),
        seed: int = 0,
        cache: bool = True,
        window: int = WINDOW_WORDS,
    ) -> None:
        self._asker = Asker(spec, generation, runtime, temperature=0, brief=_BRIEF)
        self._seed, self._window = seed, window
        self._cache = Cache("judgements", enabled=cache)
        self._failures = Failures(spec)

    def sources(self, batch: Sequence[Pairs]) -> list[list[Sources]]:
        """Return the source indices of each summary sentence of each of `batch`; () is none."""
        questions = []
        for pairs in batch:
            lines = _with_speakers(pairs)
            ring = _rotation(lines, self._seed)
            questions += [_Question(text, lines, ring) for text in pairs.summary]
        answers: dict[int, Sources] = {}
        waiting = dict(enumerate(questions))
        while waiting:
            asked, waiting = waiting, {}
            for number, picks in zip(asked, self._read(list(asked.values())), strict=True):
                if isinstance(picks, DocumentError):
                    answers[number] = picks
                    continue
                answers[number] = named = tuple(sorted(chain(*picks)))
                # A window that lacks the true source tempts the judge to name its nearest thing.
                # So picks from several windows are shown again, side by side.
                narrower = asked[number].among(named)
                if len(picks) > 1 and len(narrower.shown) < len(asked[number].shown):
                    waiting[number] = narrower
        ordered = (answers[number] for number in range(len(questions)))
        return [[next(ordered) for _ in pairs.summary] for pairs in batch]

    def covers(self, pairs: Sequence[tuple[str, str]]) -> list[bool | DocumentError]:
        """Tell for each (key point, summary) whether the summary conveys the point."""

        def ask(point: str, summary: str) -> _Answer:
            return _Answer(covered=ask_covered(self._asker, summary, point))

        keys = [self._key(covered_prompt(summary, point)) for point, summary in pairs]
        answers = self._run(keys, [partial(ask, *pair) for pair in pairs])
        return [each.covered if isinstance(each, _Answer) else each for each in answers]

    def _read(self, questions: list[_Question]) -> list[list[list[int]] | DocumentError]:
        """Return, for each question, the picks of each window that had any."""
        picks: list[list[list[int]]] = [[] for _ in questions]
        failed: dict[int, DocumentError] = {}
        waiting = [
            (number, window)
            for number, question in enumerate(questions)
            for window in question.in_parts(-(-sum(map(_size, question.lines)) // self._window))
        ]
        while waiting:
            keys = [self._key(sources_prompt(each.lines, each.statement)) for _, each in waiting]
            answers = self._run(keys, [partial(self._ask, window) for _, window in waiting])
            halves = []
            for (number, window), answer in zip(waiting, answers, strict=True):
                if isinstance(answer, DocumentError):
                    failed.setdefault(number, answer)
                elif answer.too_long:
                    halves += [(number, half) for half in window.in_parts(2)]
                elif answer.lines:
                    picks[number].append([window.shown[line] for line in answer.lines])
            waiting = [(number, half) for number, half in halves if number not in failed]
        return [failed.get(number, own) for number, own in enumerate(picks)]

    def _ask(self, window: _Question) -> _Answer:
        try:
            return _Answer(lines=tuple(ask_sources(self._asker, window.lines, window.statement)))
        except TooLongError:
            if len(window.shown) > 1:
                return _Answer(too_long=True)
            raise DocumentError("one sentence alone is too long for the judge's window") from None

    def _key(self, prompt: str) -> bytes:
        return digest(self._asker.identity, prompt)

    def _run(
        self, keys: list[bytes], calls: Sequence[Callable[[], _Answer]]
    ) -> list[_Answer | DocumentError]:
        jobs = dict(zip(keys, calls, strict=True))
        done = run_jobs(jobs, _Answer, self._cache, self._asker.concurrency)
        answers = (done[key] for key in keys)
        return [each if isinstance(each, _Answer) else self._failures.add(each) for each in answers]


class JudgeScorer:
    """The judge as a method: a pair scores 1 if the judge named it, and otherwise 0."""

    def __init__(self, method: Method, cache: bool) -> None:
        window = method.generation.max_words or WINDOW_WORDS
        self._judge = Judge(
            method.name, method.generation, runtime=method.runtime, cache=cache, window=window
        )

    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        scores = []
        for pairs, answers in zip(batch, self._judge.sources(batch), strict=True):
            named = np.zeros((len(pairs.summary), len(pairs.source)))
            for row, answer in zip(named, answers, strict=True):
                row[list(answer) if isinstance(answer, tuple) else []] = 1
            skipped = tuple(None if isinstance(each, tuple) else str(each) for each in answers)
            scores.append(Scores(named, named.max(axis=1), skipped=skipped))
        return scores


def on_server_of(generation: Generation, method: Method) -> Method:
    """Give `method` the run's server unless it has its own, so that no text goes anywhere else."""
    if method.generation != Generation():
        return replace(method, generation=method.generation.keyed_beside(generation))
    return replace(method, generation=replace(generation, max_words=None))


def _with_speakers(pairs: Pairs) -> list[str]:
    speakers = pairs.speakers or [None] * len(pairs.source)
    return [
        f"{speaker}: {text}" if speaker and not text.startswith(speaker) else text
        for speaker, text in zip(speakers, pairs.source, strict=True)
    ]


def _rotation(lines: Sequence[str], seed: int) -> tuple[int, ...]:
    """Return the indices from a start drawn by the lines' content, and not by their places."""
    ring = [*lines, *lines[:2]]
    salt = digest(seed, sorted(lines)).hex()
    start = min(range(len(lines)), key=lambda at: digest(salt, ring[at : at + 3]))
    return (*range(start, len(lines)), *range(start))


def _size(line: str) -> int:
    return count_words(line) + _LINE_NUMBER
