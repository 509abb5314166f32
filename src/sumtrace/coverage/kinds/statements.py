"""Whether a sentence is a commitment, a decision or small talk. scripts/kinds.py fits this."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from sumtrace.stats.odds import expit
from sumtrace.types.base import Floats
from sumtrace.types.points import COMMITMENT, DECISION

ROUTINE = "routine"  # greetings, holds, identity checks and the like
LABELS = (COMMITMENT, DECISION, ROUTINE)
WEIGHTS = Path(__file__).parents[1] / "weights" / "statements.tsv"
BIAS = "<bias>"

# A contraction is a token of its own, so that "I'll" and a transcript's "i 'll" are read alike.
_TOKEN = re.compile(r"[a-z]+?(?=n't)|n't|'?[a-z]+|\d+|[?$%]")
_FEWEST_TOKENS = 4  # "I will" states nothing alone, and a question settles nothing
# Forms that say more than their words do one by one, whatever verb they have.
_FORMS = {
    "<promise>": re.compile(r"\b(?:i|we) (?:'ll|will|shall|(?:am|are|'m|'re) (?:going to|gonna)) "),
    "<done>": re.compile(r"\b(?:i|we) (?:'ve|have) (?:\w+ )?\w+ed\b"),
    "<settled>": re.compile(r"\b(?:decided|agreed|voted|resolved) (?:to|that|on|not|against)\b"),
}


def tokens(text: str) -> list[str]:
    found = _TOKEN.findall(text.lower().replace("’", "'").replace("gon na", "gonna"))
    return ["0" if token[0].isdigit() else token for token in found]


def statement_features(own: Sequence[str], before: Sequence[str]) -> dict[str, float]:
    """Weigh a sentence's words and pairs of words, and the question that it may answer."""
    names = {*own, *map(" ".join, pairwise(["^", *own]))}
    found = dict.fromkeys(names, (len(names) + 4) ** -0.5)
    if "?" in before:
        found |= dict.fromkeys((f"<{word}" for word in before), (len(before) + 8) ** -0.5)
    text = " ".join(own)
    return found | {name: 0.5 for name, form in _FORMS.items() if form.search(text)} | {BIAS: 1.0}


def classify(sentences: Sequence[str]) -> Floats:
    """Return (sentences, LABELS): the probability of each label, for sentences in their order."""
    rows, table = _weights()
    read = list(map(tokens, sentences))
    logits = np.zeros((len(read), len(LABELS)))
    for at, own in enumerate(read):
        found = statement_features(own, read[at - 1] if at else ())
        logits[at] = list(found.values()) @ table[[rows.get(name, -1) for name in found]]
        if len(own) < _FEWEST_TOKENS or own[-1] == "?":
            logits[at, :2] = -np.inf
    return expit(logits)


@cache
def _weights() -> tuple[dict[str, int], Floats]:
    """Return each feature's row, and the table. Its last row, of zeros, is for unknown ones."""
    lines = [line.split("\t") for line in WEIGHTS.read_text(encoding="utf-8").splitlines()]
    table = np.array([*(line[1:] for line in lines), [0] * len(LABELS)], dtype=np.float64)
    return {line[0]: row for row, line in enumerate(lines)}, table
