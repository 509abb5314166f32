"""A vector for each token of a text."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from sumtrace.backends.hub import locate
from sumtrace.backends.session import Session
from sumtrace.backends.tokens import Tokens, windows
from sumtrace.types.base import Floats, Ints
from sumtrace.types.settings import Runtime

_REMEMBERED_BYTES = 24_000_000


@dataclass(frozen=True, slots=True)
class Encoded:
    """The first and last tokens are the model's own markers, so no text has fewer than two."""

    ids: Ints  # (tokens,)
    vectors: Floats  # (tokens, width), not normalized


class Encoder:
    """A model's first `layers` layers; None is all of them."""

    def __init__(self, spec: str, layers: int | None, runtime: Runtime) -> None:
        self.model = locate(spec)
        self._tokens = Tokens(self.model)
        (self._before, self._after), _ = self._tokens.frame(1)
        self.layers = layers or int(self._tokens.config.get("num_hidden_layers", 6))
        self._session = Session(self.model, self.layers, runtime)
        self._recent: OrderedDict[str, Encoded] = OrderedDict()
        self._held = 0

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        """Return each text's token vectors. The latest texts are not encoded a second time."""
        new = [text for text in dict.fromkeys(texts) if text not in self._recent]
        for text, encoded in zip(new, self._encode(new), strict=True):
            self._recent[text] = encoded
            self._held += encoded.vectors.nbytes
        for text in texts:
            self._recent.move_to_end(text)
        found = [self._recent[text] for text in texts]
        while self._held > _REMEMBERED_BYTES:
            self._held -= self._recent.popitem(last=False)[1].vectors.nbytes
        return found

    def _encode(self, texts: Sequence[str]) -> list[Encoded]:
        """Read a text that is longer than the model's window in windows, and join them again."""
        room = self._tokens.window - len(self._before) - len(self._after)
        split = [windows(ids, room) for ids in self._tokens.ids(texts)]
        framed = [np.concatenate([self._before, w, self._after]) for text in split for w in text]
        outputs = zip(framed, self._session.run(framed), strict=True)
        encoded = (Encoded(ids, vectors[: len(ids)].copy()) for ids, vectors in outputs)
        return [_joined(list(islice(encoded, len(text)))) for text in split]


def _joined(parts: list[Encoded]) -> Encoded:
    if len(parts) == 1:
        return parts[0]
    inner = [slice(i > 0, -1 if i < len(parts) - 1 else None) for i in range(len(parts))]
    return Encoded(
        np.concatenate([part.ids[keep] for part, keep in zip(parts, inner, strict=True)]),
        np.concatenate([part.vectors[keep] for part, keep in zip(parts, inner, strict=True)]),
    )
