"""A model's graph, run by ONNX Runtime."""

import functools
import logging
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import Any

from sumtrace.backends.graphs import graph, graph_folder
from sumtrace.backends.hub import Model
from sumtrace.backends.libraries import first_line
from sumtrace.errors import ModelError
from sumtrace.types.base import Floats, Ints

_CUDA = "CUDAExecutionProvider"
log = logging.getLogger(__name__)


class OnnxNetwork:
    """Gives token vectors after `layers` layers or, with None, a pair's logits."""

    def __init__(self, model: Model, layers: int | None, device: str, precision: str) -> None:
        self._name, self._device = model.name, device
        path = graph(model, layers, precision)
        try:
            self._session = self._load(str(path))
        except ModelError:
            if path.parent != graph_folder():
                raise
            log.warning("The prepared copy of %s was damaged, so it is being rebuilt.", model.name)
            path.unlink(missing_ok=True)
            self._session = self._load(str(graph(model, layers, precision)))
        self._inputs = [given.name for given in self._session.get_inputs()]

    def __call__(self, inputs: Mapping[str, Ints]) -> Floats:
        try:
            output: Floats = self._session.run(None, {key: inputs[key] for key in self._inputs})[0]
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise ModelError(f"{self._name} failed: {first_line(error)}") from error
        return output

    def _load(self, path: str) -> Any:
        try:
            return _open(path, self._device)
        except Exception as error:
            raise ModelError(f"Cannot load the model {self._name}: {error}") from error


def built_for_gpu() -> bool:
    import onnxruntime

    return _CUDA in onnxruntime.get_available_providers()


@functools.cache
def has_gpu() -> bool:
    """Tell whether CUDA starts. The GPU build lists it even on a machine that has no GPU."""
    if not built_for_gpu():
        return False
    import onnx.parser
    import onnxruntime

    probe = onnx.parser.parse_model(
        '<ir_version: 8, opset_import: ["": 17]> probe (float[1] x) => (float[1] y) {y = Relu(x)}'
    )
    try:
        with redirect_stdout(sys.stderr):  # its complaints would break --json
            onnxruntime.preload_dlls()  # finds the CUDA libraries that pip installs
            return _CUDA in _open(probe.SerializeToString(), "cuda").get_providers()
    except Exception as error:
        log.warning("ONNX Runtime cannot start CUDA: %s", first_line(error))
        return False


def _open(path_or_bytes: str | bytes, device: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a batch for each core beats sharing each product
    options.log_severity_level = 4
    providers = [*[_CUDA] * (device == "cuda"), "CPUExecutionProvider"]
    # Its fallback to the CPU prints to stdout, and would leave the signature wrong.
    return onnxruntime.InferenceSession(path_or_bytes, options, providers, enable_fallback=False)
