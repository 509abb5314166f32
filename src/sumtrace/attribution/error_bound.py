"""How far tracing itself may have moved a position or a share.

Wrong sources are scattered more evenly than true ones, so the truth tends to lie further from even
coverage than the figure does: that is the *pull*. Each kind of text also has a lean of its own,
which can move the figure either way: that is the *drift*. Both grow with the summaries' *risk*.
"""

from functools import cache
from pathlib import Path

import numpy as np

from sumtrace.types.base import Floats, Record

FITTED_ERROR = Path(__file__).with_name("weights") / "error.json"
_PULL_TO_DRIFT = 4  # so the two are equal a quarter of the source away from its middle
# Rewording does little harm until it is free, and then much. No labelled set goes past the last.
_REWORDING, _STEEPNESS, _FREEST = 1.75, 6, 0.85


class MethodError(Record):
    """The worst drift that labels have shown, at a risk of 1. scripts/position_error.py fits it."""

    position: float
    share: float  # of a third of the source, or of any other stretch

    def layers(self, values: Floats, risks: Floats, size: Floats | float | None) -> Floats:
        """Stack a figure in each summary (summaries, ...) with its pull and drift, as axis 1.

        `risks` has each summary's doubt and paraphrase. The figure is a position, or with a `size`
        the share of a stretch that takes up so much of the source.
        """
        doubt, paraphrase = risks.T
        # Free rewording is a trait of a system. One reworded summary among many says little.
        risk = doubt + _REWORDING * min(paraphrase.mean(), _FREEST) ** _STEEPNESS
        risk = risk.reshape(-1, *[1] * (values.ndim - 1))
        if size is None:
            pull, drift = self.position * (values - 0.5), self.position
        else:
            room = np.minimum(3 * np.minimum(size, 1 - size), 1)  # a small share errs less
            pull, drift = self.share * (values - size), self.share * room
        return np.stack(np.broadcast_arrays(values, _PULL_TO_DRIFT * risk * pull, risk * drift), 1)


@cache
def fitted_error() -> MethodError:
    return MethodError.model_validate_json(FITTED_ERROR.read_bytes())
