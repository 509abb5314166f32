"""G-Eval (Liu et al., 2023) on the five dimensions of Rahimi et al., with a chat model as judge."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import fmean

from sumtrace.backends.asking import TEXT_ONLY, Asker, tagged
from sumtrace.backends.jobs import Failures, run_jobs
from sumtrace.errors import DocumentError, InputError
from sumtrace.metrics.geval_answers import final_score
from sumtrace.metrics.settings import Setup
from sumtrace.metrics.unscored import Unscored
from sumtrace.store.cache import Cache, digest
from sumtrace.types.base import Record
from sumtrace.types.text import Source, Summary

# Neither paper prints a prompt for every dimension, so the wording is ours.
DIMENSIONS = {
    "coherence": (
        "The summary is well organized, and its sentences build on each other.",
        "Find the source's main topic. Check that the summary presents it in a logical order.",
    ),
    "consistency": (
        "Every statement in the summary is supported by the source.",
        "List the summary's claims. Check each against the source. Penalize invented or altered "
        "facts.",
    ),
    "fluency": (
        "Each sentence is grammatical, correctly spelled and easy to read.",
        "Read each sentence by itself. Look for errors and awkward wording. Ignore the content.",
    ),
    "relevance": (
        "The summary holds only important information from the source.",
        "Find the source's main points. Penalize trivia, repetition and what is off the topic.",
    ),
    "completeness": (
        "The summary leaves out none of the source's main points.",
        "List the main points of the whole source. Check which of them the summary covers.",
    ),
}
_QUESTION = """

Criterion, {name}: {criterion}
Steps: {steps}

Rate the summary's {name} from 1 (worst) to 5 (best). Answer with one digit and nothing else."""
_BRIEF = 16  # tokens for a digit
_READING = 2  # raise this when a reply would be read as another score, so that caches miss


class _Judgement(Record):
    """All that the cache keeps, which is no text."""

    score: float
    sampled: bool


class GEval:
    bounds = (1, 5)

    def __init__(self, setup: Setup) -> None:
        spec = setup.scoring.judge
        if not spec:
            raise InputError("G-Eval needs a judge: --judge openai/MODEL or --judge hf/MODEL.")
        generation = setup.scoring.judge_generation(setup.generation)
        # A server may give no logprobs, and samples then have to vary. Local models give them.
        temperature = 1 if spec.startswith("openai/") else 0
        self._asker = Asker(spec, generation, setup.runtime, temperature, _BRIEF)
        self._spec, self._samples = spec, setup.scoring.judge_samples
        self._cache = Cache("judgements", enabled=setup.cache)
        self._ways: Counter[bool] = Counter()
        self._failures = Failures(spec)

    @property
    def signature(self) -> str:
        ways = {False: "logprobs", True: f"mean of {self._samples} samples"}
        used = " and ".join(ways[way] for way in sorted(self._ways))
        return f"{self._spec}|prompts 1|final answer|{used}"

    @property
    def notes(self) -> list[str]:
        failures = self._failures.counts.most_common()
        notes = [f"G-Eval failed {count:,} times: {reason}." for reason, count in failures]
        if self._ways[True]:
            notes.append(
                f"{self._spec} gave no logprobs for {self._ways[True]:,} scores, so each is the "
                f"mean of {self._samples} sampled replies."
            )
        return notes

    def score(
        self, cases: Sequence[tuple[Source, Summary | None, Summary]]
    ) -> list[dict[str, float]]:
        identity = self._asker.identity, self._samples, _READING
        prompts = [_prompt(name, source, text) for source, _, text in cases for name in DIMENSIONS]
        keys = [digest(identity, prompt) for prompt in prompts]
        jobs = {key: partial(self._judge, text) for key, text in zip(keys, prompts, strict=True)}
        results = run_jobs(jobs, _Judgement, self._cache, self._asker.concurrency)
        judgements = (results[key] for key in keys)
        return [self._gathered([next(judgements) for _ in DIMENSIONS]) for _ in cases]

    def _gathered(self, judgements: list[_Judgement | DocumentError]) -> dict[str, float]:
        scores, reasons = {}, []
        for name, judgement in zip(DIMENSIONS, judgements, strict=True):
            if isinstance(judgement, DocumentError):
                reasons.append(str(self._failures.add(judgement)))
            else:
                scores[name] = judgement.score
                self._ways[judgement.sampled] += 1
        return Unscored(reasons[0]) if reasons else {"geval": fmean(scores.values()), **scores}

    def _judge(self, prompt: str) -> _Judgement:
        samples = []
        for attempt in range(self._samples):
            if found := final_score(self._asker.ask(prompt, attempt, logprobs=True)):
                score, weighted = found
                if weighted:
                    return _Judgement(score=score, sampled=False)
                samples.append(score)
        if not samples:
            raise DocumentError("the judge's replies held no score from 1 to 5 as their answer")
        return _Judgement(score=fmean(samples), sampled=True)


def _prompt(name: str, source: Source, summary: Summary) -> str:
    """The texts come first, so that a server can reuse them from one dimension to the next."""
    criterion, steps = DIMENSIONS[name]
    texts = "" if name == "fluency" else tagged("source", source.text)
    texts += tagged("summary", "\n".join(summary.texts))
    return texts + TEXT_ONLY + _QUESTION.format(name=name, criterion=criterion, steps=steps)
