"""A reader, position encodings, an encoder and an MLP head (Xing et al., section 2.1)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sumtrace.store.checkpoints import Weights
from sumtrace.summarizers.lexical import SENTENCE_FEATURES, WORD_FEATURES
from sumtrace.summarizers.networks import position_encodings
from sumtrace.types.base import Floats
from sumtrace.types.training import Architecture
from sumtrace.verbs.train.batches import SentenceBatch

_WORD_VECTOR, _WORD_HIDDEN = 16, 32
_WORDS_FORGOTTEN = 0.05  # in training, so that the vector for unlisted words is learned too
_WORD_LOSS_WEIGHT = 5.0


class VectorReader(nn.Module):
    """Standardizes averaged word vectors by a `sample` of them, and projects them."""

    mean: Tensor
    spread: Tensor

    def __init__(self, sample: Sequence[Floats], width: int) -> None:
        super().__init__()
        rows = torch.from_numpy(np.concatenate(sample)).float()
        self.register_buffer("mean", rows.mean(dim=0))
        self.register_buffer("spread", rows.std(dim=0, correction=0) + 1e-3)
        self.project = nn.Linear(rows.shape[1], width)

    def forward(self, inputs: dict[str, Tensor]) -> tuple[Tensor, Tensor | float]:
        return self.project((inputs["vectors"] - self.mean) / self.spread), 0.0


class WordReader(nn.Module):
    """Learns which of a source's words a reference keeps, and pools that over each sentence.

    A document has hundreds of labelled words and about three oracle sentences, so the words'
    own loss, returned beside the sentences, is most of what there is to learn from.
    """

    def __init__(self, terms: int, width: int) -> None:
        super().__init__()
        self.table = nn.Embedding(terms, _WORD_VECTOR)
        nn.init.normal_(self.table.weight, std=0.05)
        self.word = nn.Linear(_WORD_VECTOR + WORD_FEATURES, _WORD_HIDDEN)
        self.kept = nn.Linear(_WORD_HIDDEN, 1)
        self.project = nn.Linear(SENTENCE_FEATURES + 3 * _WORD_HIDDEN + 4, width)

    def forward(self, inputs: dict[str, Tensor]) -> tuple[Tensor, Tensor | float]:
        rows, sizes = inputs["rows"], inputs["words_in_sentence"]
        if self.training:
            rows = rows * (torch.rand(len(rows), device=rows.device) > _WORDS_FORGOTTEN)
        hidden = self.word(torch.cat([self.table(rows), inputs["word_features"]], dim=1)).relu()
        logits = self.kept(hidden)
        kept = logits.sigmoid()
        totals = _sums(torch.cat([hidden, kept, kept**2], dim=1), inputs["word"], sizes)
        means = totals / sizes[:, None]
        counts = inputs["sentences_in_document"]
        usual = _sums(means, torch.arange(len(means), device=rows.device), counts) / counts[:, None]
        parts = [
            inputs["sentence_features"],
            2 * means[:, :-2],
            4 * (means - usual.repeat_interleave(counts, dim=0))[:, :-2],
            hidden[inputs["opening"]],
            4 * means[:, -2:],
            totals[:, -2:].log1p(),
        ]
        loss = functional.binary_cross_entropy_with_logits(logits[:, 0], inputs["kept"])
        return self.project(torch.cat(parts, dim=1)), _WORD_LOSS_WEIGHT * loss


def _sums(rows: Tensor, index: Tensor, sizes: Tensor) -> Tensor:
    """Sums of `rows[index]` over consecutive runs of the given sizes."""
    return functional.embedding_bag(index, rows, sizes.cumsum(0) - sizes, mode="sum")


class _FeedForward(nn.Module):
    """A Transformer layer with no attention: each sentence is judged alone."""

    def __init__(self, architecture: Architecture, dropout: float) -> None:
        super().__init__()
        self.linear1 = nn.Linear(architecture.width, architecture.inner_width)
        self.linear2 = nn.Linear(architecture.inner_width, architecture.width)
        self.norm2 = nn.LayerNorm(architecture.width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, src_key_padding_mask: Tensor) -> Tensor:
        change = self.dropout(self.linear2(self.linear1(states).relu()))
        normed: Tensor = self.norm2(states + change)
        return normed


class _TransformerLayer(nn.TransformerEncoderLayer):
    """torch's layer, less the copies that it makes in training to put the batch second."""

    def __init__(self, shape: Architecture, dropout: float) -> None:
        super().__init__(shape.width, shape.heads, shape.inner_width, dropout, batch_first=True)

    def _sa_block(
        self,
        x: Tensor,
        attn_mask: Tensor | None,
        key_padding_mask: Tensor | None,
        is_causal: bool = False,
    ) -> Tensor:
        attention = self.self_attn
        packed = functional.linear(x, attention.in_proj_weight, attention.in_proj_bias)
        heads = torch.unflatten(packed, -1, (3, attention.num_heads, -1))
        queries, keys, values = heads.permute(2, 0, 3, 1, 4)
        mask = None if key_padding_mask is None else key_padding_mask[:, None, None]
        mixed = functional.scaled_dot_product_attention(
            queries, keys, values, attn_mask=mask, dropout_p=attention.dropout * self.training
        )
        change: Tensor = self.dropout1(attention.out_proj(mixed.transpose(1, 2).flatten(2)))
        return change


# The strategies see only `Output`, so each works with any encoder here.
LAYERS: dict[str, Callable[[Architecture, float], nn.Module]] = {
    "transformer": _TransformerLayer,
    "feedforward": _FeedForward,
}


@dataclass(frozen=True)
class Output:
    states: Tensor  # (documents, longest, width): the paper's H
    logits: Tensor  # (documents, longest)
    reader_loss: Tensor | float


class Network(nn.Module):
    def __init__(self, architecture: Architecture, reader: nn.Module, dropout: float) -> None:
        super().__init__()
        self.architecture, self.reader, width = architecture, reader, architecture.width
        build = LAYERS[architecture.encoder]
        self.layers = nn.ModuleList(
            build(architecture, dropout) for _ in range(architecture.layers)
        )
        # Residual connections carry position encodings to the output, and a probe reads a
        # dimension however small the last LayerNorm makes it. This part of that norm's gain
        # can reach exactly zero.
        self.gain = nn.Parameter(torch.ones(width))
        self.head = nn.Sequential(nn.Linear(width, width // 2), nn.ReLU(), nn.Linear(width // 2, 1))

    def forward(self, batch: SentenceBatch) -> Output:
        if self.architecture.sees_content:
            sentences, reader_loss = self.reader(batch.inputs)
            states = self._encode(functional.embedding(batch.index, sentences), batch.real)
        else:  # documents of one length are then all the same, so each length is encoded once
            lengths, kind = torch.unique(batch.real.sum(dim=1), return_inverse=True)
            real = torch.arange(batch.real.shape[1], device=kind.device) < lengths[:, None]
            blank = torch.zeros(*real.shape, self.architecture.width, device=kind.device)
            states, reader_loss = self._encode(blank, real).index_select(0, kind), 0.0
        return Output(states, self.head(states)[..., 0], reader_loss)

    def _encode(self, states: Tensor, real: Tensor) -> Tensor:
        if self.architecture.sees_position:
            encodings = position_encodings(*states.shape[1:])
            states = states + torch.from_numpy(encodings).to(states.device)
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=~real)
        return states * self.gain.relu()


def weights_of(module: nn.Module) -> Weights:
    return {name: tensor.cpu().numpy().copy() for name, tensor in module.state_dict().items()}
