"""A user's own `PairScorer` as an attribution method."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sumtrace.errors import InputError
from sumtrace.protocols import PairScorer
from sumtrace.types.attribution import Pairs, Scores
from sumtrace.types.settings import Method


@dataclass(frozen=True)
class CustomMethod(Method):
    """A `Method` that carries its scorer."""

    scorer: PairScorer = field(kw_only=True)


def as_method(method: Method | str | PairScorer) -> Method:
    """Return the `Method` for anything that a public `method` argument takes."""
    if isinstance(method, Method):
        return method
    if isinstance(method, str):
        return Method(method)
    if isinstance(method, type) or not callable(getattr(method, "score", None)):
        raise InputError(
            "method must be a name, a sumtrace.Method, or an object with a score(batch) method "
            f"(an instance of a sumtrace.PairScorer), not {method!r}."
        )
    return CustomMethod(f"custom/{type(method).__name__}", scorer=method)


class CheckedScorer:
    """Runs a user's scorer, and refuses output that cannot be right."""

    def __init__(self, method: CustomMethod) -> None:
        self._scorer = method.scorer
        self._name = f"{type(method.scorer).__name__}.score"

    def score(self, batch: Sequence[Pairs]) -> list[Scores]:
        scored = self._scorer.score(batch)
        if not isinstance(scored, Sequence) or len(scored) != len(batch):
            raise InputError(
                f"{self._name} must return a list with one sumtrace.Scores for each of the "
                f"{len(batch)} Pairs that it was given."
            )
        return [self._checked(pairs, scores) for pairs, scores in zip(batch, scored, strict=True)]

    def _checked(self, pairs: Pairs, scores: object) -> Scores:
        if not isinstance(scores, Scores):
            raise InputError(
                f"{self._name} returned a {type(scores).__name__}. Wrap each table of scores as "
                "sumtrace.Scores(table)."
            )
        shape = len(pairs.summary), len(pairs.source)
        try:
            table = np.asarray(scores.pairs, dtype=np.float32)
        except (TypeError, ValueError) as error:
            raise InputError(f"{self._name} returned no table of numbers: {error}") from error
        if table.shape != shape:
            raise InputError(
                f"{self._name} returned scores of shape {table.shape}, not {shape}. Give a row "
                "for each summary sentence and a column for each source sentence."
            )
        if not np.isfinite(table).all():
            raise InputError(f"{self._name} returned NaN or infinity. Give finite scores.")
        return Scores(table)
