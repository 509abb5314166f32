"""Token sequences through a model, in batches of like length, on every allowed core or a GPU."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from sumtrace.backends.devices import resolve_runtime
from sumtrace.backends.hub import Model
from sumtrace.backends.onnx_network import OnnxNetwork
from sumtrace.errors import ModelError
from sumtrace.types.base import Floats, Ints
from sumtrace.types.settings import Runtime

# On a CPU, larger batches fall out of its cache and run slower.
_TOKENS_AT_ONCE = {"cpu": 512, "cuda": 32_768}
_MOST_PADDING = {"cpu": 0.1, "cuda": 0.5}


class Session:
    """One model, loaded. It gives token vectors after `layers` layers or, with None, logits."""

    def __init__(self, model: Model, layers: int | None, runtime: Runtime) -> None:
        self._name = model.name
        self._runtime = placed = resolve_runtime(runtime, model)
        self._network: Callable[[Mapping[str, Ints]], Floats]
        if placed.library == "torch":
            from sumtrace.backends.torch_network import TorchNetwork

            self._network = TorchNetwork(model, layers, placed.device, placed.precision)
        else:
            self._network = OnnxNetwork(model, layers, placed.device, placed.precision)

    def run(self, ids: Sequence[Ints], types: Sequence[Ints] | None = None) -> list[Floats]:
        """Return the output for each sequence. Token vectors may run on into padding."""

        def one_batch(members: list[int]) -> Floats:
            shape = len(members), len(ids[members[0]])
            tokens, mask, segments = np.zeros((3, *shape), dtype=np.int64)
            for row, member in enumerate(members):
                length = len(ids[member])
                tokens[row, :length], mask[row, :length] = ids[member], 1
                if types is not None:
                    segments[row, :length] = types[member]
            given = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": segments}
            output = self._network(given)
            if self._runtime.precision == "float16" and not np.isfinite(output).all():
                raise ModelError(
                    f"{self._name} overflows in half precision. Pass --precision float32."
                )
            return output

        batches = list(self._batches([len(sequence) for sequence in ids]))
        outputs: dict[int, Floats] = {}
        workers = self._runtime.threads if self._runtime.device == "cpu" else 1
        with ThreadPoolExecutor(workers) as pool:
            for members, output in zip(batches, pool.map(one_batch, batches), strict=True):
                outputs.update(zip(members, output, strict=True))
        return [outputs[index] for index in range(len(ids))]

    def _batches(self, lengths: list[int]) -> Iterator[list[int]]:
        # Int8 takes its scale from the whole batch. Alone, no score depends on its batch mates.
        budget = 0 if self._runtime.precision == "int8" else _TOKENS_AT_ONCE[self._runtime.device]
        shortest = 1 - _MOST_PADDING[self._runtime.device]
        batch: list[int] = []
        for index in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
            width = lengths[batch[0]] if batch else 0
            if width * (len(batch) + 1) > budget or lengths[index] < shortest * width:
                yield batch
                batch = []
            batch.append(index)
        if batch:
            yield batch
