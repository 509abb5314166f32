"""G-Eval (Liu et al., 2023) on the five dimensions of Rahimi et al., with a chat model as judge."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import fmean

from sumtrace.backends.asking import TEXT_ONLY, Asker, answer_text, tagged
from sumtrace.backends.completion import Completion, Token
from sumtrace.backends.jobs import Failures, run_jobs
from sumtrace.errors import DocumentError, InputError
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


_SCALE = re.compile(
    r"\(?(?:(?:on )?(?:a|the) scale (?:of|from) |from )?\b1(?: \(\w+\))? ?(?:-|–|to) ?5\b"
    r"(?: \(\w+\))?(?: scale)?\)?|\(out of 5\)",
    re.IGNORECASE,
)
_MARKS = r"[\s*_`\"'#>(\[]*"
_NUMBER = r"(?P<score>\d+(?:\.\d+)?)(?:[*_]*\s*(?:/|out of)\s*(?P<top>\d+))?"
# A number that counts something ("2 errors", "3 of the"), or opens a range, is no score.
_COUNTS_NOTHING = (
    r"(?![\d%/]|[.,]\d|[ *]*(?:-|–|to|or) ?\d"
    r"|[ \t*]*(?!(?:because|since|as|for|on|in|given|stars?|overall)\b)[^\W\d])"
)
_LINE_END = r"[ \t*_`\"'.)\]]*$"
_LABEL = (
    r"\b(?:scores?|rating|answer|grade|verdict|overall|final"
    r"|coherence|consistency|fluency|relevance|completeness)"
)
_FLAGS = re.IGNORECASE | re.MULTILINE
# Set apart as the answer: after a label, in a box or a tag, or alone at the end of a line.
_DECLARED = [
    re.compile(pattern, _FLAGS)
    for pattern in (
        rf"{_LABEL}{_MARKS}(?:[:=：]|[-–—]\s){_MARKS}(?!1[.)] \S){_NUMBER}{_COUNTS_NOTHING}",
        rf"\bfinal (?:score|rating|answer) is:?{_MARKS}(?:a )?{_NUMBER}{_COUNTS_NOTHING}",
        rf"(?:\\boxed\{{|<(?:score|answer|rating)>|\[\[)\s*{_NUMBER}",
        rf"^[ \t*_`\"'#>(\[]*{_NUMBER}{_LINE_END}",
        rf"[^\W\d]{{4}}[.!]\s+[*_]*{_NUMBER}[\s*_.]*\Z",
    )
]
_OPENING = re.compile(rf"\A{_MARKS}{_NUMBER}[*_]*(?:[.,:)]\s|\s+[-–—(]\s*(?!\d))")
_NUMBERED_LIST = re.compile(r"\A\W*1[.):]\s")
_IN_PROSE = [
    re.compile(pattern + _COUNTS_NOTHING, _FLAGS)
    for pattern in (
        rf"{_LABEL}(?: (?:for|of) [a-z' ]{{1,30}}?)?\s+(?:(?:is|of|would be|as)\s+)?{_MARKS}"
        rf"(?:an? )?{_MARKS}{_NUMBER}",
        rf"\b(?:rated?|give|assign|award|deserves|earns|gets|say)\b[a-z'’ ]{{0,50}}? "
        rf"{_MARKS}{_NUMBER}",
        rf"(?<![\d.])(?=[\d.]+\s*(?:/|out of)\s*\d){_NUMBER}",
    )
]
_NOT_CONTENT = re.compile(r"<\|[^|<>]*\|>|</s>|<end_of_turn>|<eos>|(?:bytes:)?\\x[0-9a-f]{2}")
_LETTER_OR_DIGIT = re.compile("[A-Za-z0-9]")


def final_score(completion: Completion) -> tuple[float, bool] | None:
    """Return the score, and whether logprobs weighted it. None is a reply with no clear score."""
    answer = answer_text(completion)
    found = _find(_SCALE.sub(lambda scale: " " * len(scale[0]), answer))
    if found is None or found["top"] not in (None, "5") or not 1 <= float(found["score"]) <= 5:
        return None
    # "4.5" is not one token's choice.
    token = (
        _token_at(completion, answer, found.start("score")) if len(found["score"]) == 1 else None
    )
    weighted = _weighted(token) if token else None
    return (float(found["score"]), False) if weighted is None else (weighted, True)


def _find(answer: str) -> re.Match[str] | None:
    if declared := _matches(_DECLARED, answer):
        return declared[-1]
    if not _NUMBERED_LIST.match(answer) and (opening := _OPENING.match(answer)):
        return opening
    mentioned = _matches(_IN_PROSE, answer)
    return mentioned[-1] if len({found["score"] for found in mentioned}) == 1 else None


def _matches(patterns: list[re.Pattern[str]], answer: str) -> list[re.Match[str]]:
    every = (found for pattern in patterns for found in pattern.finditer(answer))
    return sorted(every, key=lambda found: found.start("score"))


def _token_at(completion: Completion, answer: str, offset: int) -> Token | None:
    """Return the token that wrote `answer[offset]`, counting from the end.

    The tokens may begin with reasoning that the text lacks, as Ollama's do.
    """
    written = [
        (character, token)
        for token in completion.tokens
        for character in _LETTER_OR_DIGIT.findall(_NOT_CONTENT.sub("", token.text))
    ]
    plain = "".join(_LETTER_OR_DIGIT.findall(answer))
    if not "".join(character for character, _ in written).endswith(plain):
        return None
    return written[-len(_LETTER_OR_DIGIT.findall(answer[offset:]))][1]


def _weighted(token: Token) -> float | None:
    """Return the mean of 1 to 5, weighted by their probabilities at `token`."""
    weights = [
        (int(digit[1]), math.exp(logprob))
        for text, logprob in token.alternatives
        if logprob is not None and (digit := re.fullmatch(r"[^\w.]*([1-5])\W*", text))
    ]
    total = sum(weight for _, weight in weights)
    return sum(score * weight for score, weight in weights) / total if total else None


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
