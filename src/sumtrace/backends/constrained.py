"""Greedy decoding that keeps a local model's reply to a pattern."""

from dataclasses import dataclass
from typing import Any

import regex
import torch


@dataclass(frozen=True)
class KeepToPattern:
    """A logits processor that leaves only the likeliest token that can still match `pattern`."""

    pattern: str
    tokenizer: Any
    start: int  # where the reply begins among the ids

    def __call__(self, ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        kept = torch.full_like(scores, -torch.inf)
        for row, written in enumerate(ids[:, self.start :].tolist()):
            kept[row, self._next(written, scores[row])] = 0
        return kept

    def _next(self, written: list[int], scores: torch.Tensor) -> int:
        so_far = self.tokenizer.decode(written)
        if not regex.fullmatch(self.pattern, so_far):
            for token in scores.argsort(descending=True).tolist():
                text = self.tokenizer.decode([*written, token])
                if len(text) > len(so_far) and regex.fullmatch(self.pattern, text, partial=True):
                    return int(token)
        return int(self.tokenizer.eos_token_id)
