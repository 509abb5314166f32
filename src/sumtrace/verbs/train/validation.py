"""The balanced validation set, on which picking the first sentences earns nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sumtrace.errors import InputError
from sumtrace.store.cache import digest
from sumtrace.types.base import Floats
from sumtrace.verbs.train.examples import Example

_BINS = 10
_MOST_IN_A_BIN = 50
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 2000
_FEWEST_DOCUMENTS = 10


@dataclass(frozen=True)
class BalancedExamples:
    examples: list[Example]
    weights: Floats  # make each bin count the same, even one that could not be filled


def balanced(examples: Sequence[Example]) -> BalancedExamples:
    """Draw as many documents for each tenth in which the oracle's first pick can lie."""
    bins: defaultdict[int, list[Example]] = defaultdict(list)
    for example in _in_fixed_order(examples):
        if picks := example.oracle.picks:
            bins[int((picks[0] + 0.5) / len(example.texts) * _BINS)].append(example)
    if not bins:
        raise InputError(
            "No validation reference shares a word with its document. Check the columns."
        )
    drawn = [members[:_MOST_IN_A_BIN] for _, members in sorted(bins.items())]
    weights = np.concatenate([np.full(len(members), 1 / len(members)) for members in drawn])
    return BalancedExamples(
        [example for members in drawn for example in members], weights / len(drawn)
    )


def hold_out(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Split examples for training and validation. Copies of a document stay on one side."""
    distinct = list(dict.fromkeys(example.texts for example in _in_fixed_order(examples)))
    if len(distinct) < _FEWEST_DOCUMENTS:
        raise InputError(
            f"Training takes {_FEWEST_DOCUMENTS} or more different documents with references, "
            f"and there are {len(distinct)}. To fit only a position prior, use --adapt-to."
        )
    held = set(distinct[: min(round(_HELD_OUT_SHARE * len(distinct)), _MOST_HELD_OUT)])
    return [e for e in examples if e.texts not in held], [e for e in examples if e.texts in held]


def _in_fixed_order(examples: Sequence[Example]) -> list[Example]:
    """Shuffle alike for every seed, so that runs are compared on the same documents."""
    return sorted(examples, key=lambda example: digest(example.texts[0], example.reference))
