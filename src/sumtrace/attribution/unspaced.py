"""A bound on support in the scripts that put no spaces between words.

There each character stands for a word, and any two sentences share many, so the weights that were
fitted on English find support everywhere. Runs of characters tell what single ones cannot.
"""

import numpy as np
import regex

from sumtrace.text.words import is_unspaced
from sumtrace.types.attribution import Pairs
from sumtrace.types.base import Floats

# Japanese writes its grammar in hiragana. The others have alphabets, so their runs are longer.
_RUN = regex.compile(
    r"[\p{Han}\p{Katakana}ー]{2}|(?<!\p{Han})\p{Han}(?=\p{Hiragana})|\p{Latin}{3}"
    r"|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{5}"
)
_LIKELIEST = 3  # source sentences, in which the runs are looked for
_EVEN_ODDS, _STEEPNESS = 0.12, 15  # the share of runs found that gives even odds; log-odds a share


def most_support(pairs: Pairs, chances: Floats) -> Floats:
    """Give the highest log-odds of support that each summary sentence's shared runs allow."""
    most: Floats = np.full(len(pairs.summary), np.inf)
    for row, text in enumerate(pairs.summary):
        if is_unspaced(text):
            likeliest = np.argsort(-chances[row], kind="stable")[:_LIKELIEST]
            near = " ".join(pairs.source[at] for at in likeliest)
            runs = _RUN.findall(text, overlapped=True) or [
                text[at : at + 3] for at in range(len(text) - 2)
            ]
            if runs and is_unspaced(near):  # a translation shares no runs, and is not judged here
                found = sum(run in near for run in runs) - 1  # one is often shared by chance
                most[row] = _STEEPNESS * (found / len(runs) - _EVEN_ODDS)
    return most
