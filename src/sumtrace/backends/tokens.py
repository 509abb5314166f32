"""A model's tokenizer, and the windows that keep a long text from being cut."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from sumtrace.backends.hub import Model
from sumtrace.errors import ModelError
from sumtrace.types.base import Ints

LONGEST_WINDOW = 512


class Tokens:
    def __init__(self, model: Model) -> None:
        config, tokenizer = model.file("config.json"), model.file("tokenizer.json")
        try:
            self.config: dict[str, Any] = json.loads(config.read_bytes())
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
        except Exception as error:  # tokenizers raises plain Exception
            raise ModelError(f"Cannot load the model {model.name}: {error}") from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text
        self.window = min(self.config.get("max_position_embeddings", 512), LONGEST_WINDOW)

    def ids(self, texts: Sequence[str]) -> list[Ints]:
        """Each text's own tokens, with no special ones around them."""
        encoded = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        return [np.array(each.ids, dtype=np.int64) for each in encoded]

    def frame(self, texts: int) -> tuple[list[Ints], int]:
        """The special tokens before, between and after one or two texts, and the last's type."""
        probe = self._tokenizer.encode(*["a"] * texts)
        pieces: list[list[int]] = [[]]
        for token, special in zip(probe.ids, probe.special_tokens_mask, strict=True):
            if special:
                pieces[-1].append(token)
            else:
                pieces.append([])
        return [np.array(piece, dtype=np.int64) for piece in pieces], probe.type_ids[-1]


def windows(ids: Ints, longest: int) -> list[Ints]:
    """`ids` in the fewest equal stretches that fit."""
    return [ids] if len(ids) <= longest else np.array_split(ids, -(-len(ids) // longest))
