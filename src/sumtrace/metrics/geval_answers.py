"""Finding the judge's final score in its reply, among the other numbers that it may write."""

import math
import re

from sumtrace.backends.asking import answer_text
from sumtrace.backends.completion import Completion, Token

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
