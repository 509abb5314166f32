"""Models that read two texts together."""

from collections.abc import Sequence

import numpy as np

from sumtrace.backends.hub import Model, locate
from sumtrace.backends.session import Session
from sumtrace.backends.tokens import Tokens, windows
from sumtrace.errors import ModelError
from sumtrace.types.base import Floats, Ints
from sumtrace.types.settings import Runtime


class PairReader:
    """A classifier of pairs of texts. `labels` are its outputs' names, in lower case."""

    def __init__(self, model: Model, runtime: Runtime) -> None:
        self._model, self._runtime = model, runtime
        self._tokens = Tokens(model)
        named = self._tokens.config.get("id2label", {})
        self.labels = [str(named[key]).lower() for key in sorted(named, key=int)]
        self._frame, self._second_type = self._tokens.frame(2)
        self._session: Session | None = None

    def read(self, pairs: Sequence[tuple[str, str]]) -> tuple[Floats, Ints]:
        """Return the logits of each window, and the pair that it is of. A long pair has several."""
        texts = list({text for pair in pairs for text in pair})
        tokens = dict(zip(texts, self._tokens.ids(texts), strict=True))
        before, between, after = self._frame
        room = self._tokens.window - sum(map(len, self._frame))
        ids, types, owners = [], [], []
        for owner, pair in enumerate(pairs):
            first, second = (tokens[text] for text in pair)
            for left in windows(first, max(room // 2, room - len(second))):
                for right in windows(second, room - len(left)):
                    ids.append(np.concatenate([before, left, between, right, after]))
                    is_second = np.arange(len(ids[-1])) >= len(before) + len(left) + len(between)
                    types.append(is_second * self._second_type)
                    owners.append(owner)
        self._session = self._session or Session(self._model, None, self._runtime)
        return np.array(self._session.run(ids, types)), np.array(owners)


class CrossEncoder:
    """A similarity or relevance model with one output, or an NLI model."""

    def __init__(self, spec: str, runtime: Runtime) -> None:
        self.model = locate(spec)
        self._reader = PairReader(self.model, runtime)
        labels = self._reader.labels
        if len(labels) != 1 and "entailment" not in labels:
            raise ModelError(
                f"The model {self.model.name} is not a cross-encoder: it has neither one score "
                "nor an entailment label. Try cross-encoder/stsb-roberta-base."
            )
        self._entailment = labels.index("entailment") if len(labels) > 1 else None

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Log-odds for each (summary sentence, source sentence); a long pair's best window."""
        best = np.full(len(pairs), -np.inf)
        if pairs:
            # To an NLI model the source is the premise, which comes first.
            ordered = pairs if self._entailment is None else [(b, a) for a, b in pairs]
            outputs, owners = self._reader.read(ordered)
            np.maximum.at(best, owners, self._log_odds(outputs))
        return best

    def _log_odds(self, outputs: Floats) -> Floats:
        if self._entailment is None:
            return outputs[:, 0]
        others: Floats = np.logaddexp.reduce(np.delete(outputs, self._entailment, axis=1), axis=1)
        return outputs[:, self._entailment] - others
