"""A model that reads a summary sentence and a source sentence together."""

from collections.abc import Sequence

import numpy as np

from sumtrace.backends.hub import locate
from sumtrace.backends.session import Session
from sumtrace.backends.tokens import Tokens, windows
from sumtrace.errors import ModelError
from sumtrace.types.base import Floats
from sumtrace.types.settings import Runtime


class CrossEncoder:
    """A similarity or relevance model with one output, or an NLI model."""

    def __init__(self, spec: str, runtime: Runtime) -> None:
        self.model = locate(spec)
        self._tokens = Tokens(self.model)
        labels = self._tokens.config.get("id2label", {})
        entailment = [int(i) for i, label in labels.items() if label.lower() == "entailment"]
        if len(labels) != 1 and not entailment:
            raise ModelError(
                f"The model {self.model.name} is not a cross-encoder: it has neither one score "
                "nor an entailment label. Try cross-encoder/stsb-roberta-base."
            )
        self._entailment = entailment[0] if entailment else None
        self._frame, self._second_type = self._tokens.frame(2)
        self._session = Session(self.model, None, runtime)

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Log-odds for each (summary sentence, source sentence); a long pair's best window."""
        texts = list({text for pair in pairs for text in pair})
        tokens = dict(zip(texts, self._tokens.ids(texts), strict=True))
        before, between, after = self._frame
        room = self._tokens.window - sum(map(len, self._frame))
        ids, types, owners = [], [], []
        for owner, pair in enumerate(pairs):
            # To an NLI model the source is the premise, which comes first.
            first, second = (
                tokens[text] for text in pair[:: 1 if self._entailment is None else -1]
            )
            for left in windows(first, max(room // 2, room - len(second))):
                for right in windows(second, room - len(left)):
                    ids.append(np.concatenate([before, left, between, right, after]))
                    is_second = np.arange(len(ids[-1])) >= len(before) + len(left) + len(between)
                    types.append(is_second * self._second_type)
                    owners.append(owner)
        best = np.full(len(pairs), -np.inf)
        if pairs:
            np.maximum.at(best, owners, self._log_odds(np.array(self._session.run(ids, types))))
        return best

    def _log_odds(self, outputs: Floats) -> Floats:
        if self._entailment is None:
            return outputs[:, 0]
        others: Floats = np.logaddexp.reduce(np.delete(outputs, self._entailment, axis=1), axis=1)
        return outputs[:, self._entailment] - others
