"""Token sequences through ONNX Runtime, in batches of like length, on every allowed core."""

import logging
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from sumtrace.backends.graphs import graph, graph_folder
from sumtrace.backends.hub import Model
from sumtrace.errors import InputError, ModelError
from sumtrace.types.base import Floats, Ints
from sumtrace.types.settings import Runtime

# On a CPU, larger batches fall out of its cache and run slower.
_TOKENS_AT_ONCE = {"cpu": 512, "cuda": 32_768}
_MOST_PADDING = {"cpu": 0.1, "cuda": 0.5}
log = logging.getLogger(__name__)


def settle(runtime: Runtime) -> Runtime:
    """`runtime` with each automatic choice made."""
    import onnxruntime

    if runtime.device not in ("auto", "cpu", "cuda"):
        raise InputError(f"No device is named {runtime.device!r}. Choose auto, cpu or cuda.")
    if runtime.precision not in ("auto", "float32", "float16", "int8"):
        raise InputError(
            f"No precision is named {runtime.precision!r}. Choose auto, float32, float16 or int8."
        )
    has_cuda = "CUDAExecutionProvider" in onnxruntime.get_available_providers()
    if runtime.device == "cuda" and not has_cuda:
        raise ModelError(
            "This ONNX Runtime has no CUDA. Replace the onnxruntime package with onnxruntime-gpu, "
            "or pass --device cpu."
        )
    device = "cuda" if has_cuda and runtime.device != "cpu" else "cpu"
    usual = "float16" if device == "cuda" else "float32"
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return replace(
        runtime,
        device=device,
        precision=usual if runtime.precision == "auto" else runtime.precision,
        threads=runtime.threads or cores or 1,
    )


class Session:
    """One graph, loaded. `layers` is as for `graph`."""

    def __init__(self, model: Model, layers: int | None, runtime: Runtime) -> None:
        self._runtime = runtime = settle(runtime)
        path = graph(model, layers, runtime.precision)
        try:
            self._session = self._load(str(path), model)
        except ModelError:
            if path.parent != graph_folder():
                raise
            log.warning("The prepared copy of %s was damaged, so it is being rebuilt.", model.name)
            path.unlink(missing_ok=True)
            self._session = self._load(str(graph(model, layers, runtime.precision)), model)
        if runtime.device == "cuda" and len(self._session.get_providers()) == 1:
            raise ModelError("CUDA did not start. Check the GPU's driver, or pass --device cpu.")
        self._inputs = [given.name for given in self._session.get_inputs()]

    def _load(self, path: str, model: Model) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a batch for each core beats sharing each product
        options.log_severity_level = 4
        providers = ["CUDAExecutionProvider"] * (self._runtime.device == "cuda")
        try:
            return onnxruntime.InferenceSession(path, options, [*providers, "CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise ModelError(f"Cannot load the model {model.name}: {error}") from error

    def run(self, ids: Sequence[Ints], types: Sequence[Ints] | None = None) -> list[Floats]:
        """The graph's output for each sequence. Token vectors may run on into padding."""

        def one_batch(members: list[int]) -> Floats:
            shape = len(members), len(ids[members[0]])
            tokens, mask, segments = np.zeros((3, *shape), dtype=np.int64)
            for row, member in enumerate(members):
                length = len(ids[member])
                tokens[row, :length], mask[row, :length] = ids[member], 1
                if types is not None:
                    segments[row, :length] = types[member]
            given = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": segments}
            output: Floats = self._session.run(None, {key: given[key] for key in self._inputs})[0]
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
