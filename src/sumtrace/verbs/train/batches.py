"""Items as padded tensors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from sumtrace.summarizers.lexical import Words
from sumtrace.verbs.train.inputs import Item

_BATCHES_SORTED_TOGETHER = 200  # leaves 1% of padding on news, where 20 leave 13%
_CELLS = 4096  # padded sentences in a batch, unless one document alone has more


@dataclass(frozen=True)
class SentenceBatch:
    """The sentences of several documents, in one flat list."""

    inputs: dict[str, Tensor]
    index: Tensor  # (documents, longest) into the flat list; 0 in padding
    real: Tensor  # (documents, longest) False in padding
    labels: Tensor  # (documents, longest) 1 for the oracle's picks
    alone: Tensor  # (documents, longest) each sentence's own ROUGE


def collate(
    items: Sequence[Item], device: torch.device, shuffle: np.random.Generator | None = None
) -> SentenceBatch:
    """Pad `items` into one batch. With `shuffle`, each one's sentences are in a random order."""
    sizes = np.array([len(item.example.texts) for item in items])
    starts = sizes.cumsum() - sizes
    real = np.arange(sizes.max()) < sizes[:, None]
    index = np.zeros(real.shape, dtype=np.int64)
    order = shuffle.permutation if shuffle else np.arange
    index[real] = np.concatenate([s + order(n) for s, n in zip(starts, sizes, strict=True)])
    labels = np.zeros(sizes.sum(), dtype=np.float32)
    for start, item in zip(starts, items, strict=True):
        labels[[start + pick for pick in item.example.oracle.picks]] = 1
    alone = np.concatenate([item.example.oracle.alone for item in items])

    def tensor(array: np.ndarray) -> Tensor:
        whole = np.issubdtype(array.dtype, np.integer)
        return torch.from_numpy(array).to(device, torch.long if whole else torch.float32)

    inputs = {name: tensor(array) for name, array in _joined(items, sizes).items()}
    padded = (tensor(values[index] * real) for values in (labels, alone))
    return SentenceBatch(inputs, tensor(index), tensor(real).bool(), *padded)


def _joined(items: Sequence[Item], sizes: np.ndarray) -> dict[str, np.ndarray]:
    sources = [item.inputs for item in items if isinstance(item.inputs, Words)]
    if not sources:
        return {"vectors": np.concatenate([np.asarray(item.inputs) for item in items])}
    shifts = np.cumsum([0, *(len(words.rows) for words in sources[:-1])])
    shifted = list(zip(sources, shifts, strict=True))
    return {
        "rows": np.concatenate([words.rows for words in sources]),
        "word_features": np.concatenate([words.word_features for words in sources]),
        "sentence_features": np.concatenate([words.sentence_features for words in sources]),
        "opening": np.concatenate([words.opening + shift for words, shift in shifted]),
        "word": np.concatenate([words.word + shift for words, shift in shifted]),
        "words_in_sentence": np.concatenate([np.bincount(words.sentence) for words in sources]),
        "sentences_in_document": sizes,
        "kept": np.concatenate([np.asarray(item.kept) for item in items]),
    }


def by_length(items: Sequence[Item], documents: int) -> Iterator[list[Item]]:
    """Yield batches of like length from among near neighbours, so that little is padding."""
    window = documents * _BATCHES_SORTED_TOGETHER
    for start in range(0, len(items), window):
        batch: list[Item] = []
        for item in sorted(items[start : start + window], key=lambda i: len(i.example.texts)):
            full = len(batch) == documents or (len(batch) + 1) * len(item.example.texts) > _CELLS
            if batch and full:
                yield batch
                batch = []
            batch.append(item)
        yield batch
