"""The ONNX graph that a job needs from a model. It is derived once, and kept beside the model."""

import logging
import warnings
from pathlib import Path

from filelock import FileLock

from sumtrace.backends.hub import Model
from sumtrace.backends.libraries import first_line, has_torch
from sumtrace.errors import InputError, ModelError, SumtraceError, missing_extra
from sumtrace.store.atomic import replacing
from sumtrace.store.cache import digest

FORMAT = 2
log = logging.getLogger(__name__)


def graph_folder() -> Path:
    from huggingface_hub import cached_assets_path

    try:
        return cached_assets_path("sumtrace")
    except OSError as error:
        raise _unwritable(error) from error


def graph(model: Model, layers: int | None, precision: str) -> Path:
    """Return a graph of the token vectors after `layers` layers or, with None, of the logits."""
    path = graph_folder() / f"{digest(FORMAT, model.revision, layers, precision).hex()}.onnx"
    if path.exists():
        return path
    from sumtrace.backends.transformer_graph import published_graph  # onnx is slow to import

    if layers is None and precision == "float32" and (published := published_graph(model)):
        return published
    try:
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                log.info("Preparing %s, which happens once.", model.name)
                with replacing(path) as scratch:
                    _derive(model, layers, precision, scratch)
    except OSError as error:
        raise _unwritable(error) from error
    return path


def _unwritable(error: OSError) -> InputError:
    return InputError(
        f"{error.filename}: cannot keep a prepared model here ({error.strerror}). Set "
        "HF_ASSETS_CACHE to a folder that you may write in."
    )


def _derive(model: Model, layers: int | None, precision: str, out: Path) -> None:
    from sumtrace.backends.transformer_graph import published_graph, write_graph

    try:
        is_ours = precision != "float16" and not published_graph(model)
        if is_ours and write_graph(model, layers, precision == "int8", out):
            return
        if precision != "float32":
            _lower(graph(model, layers, "float32"), precision, out)
        elif layers is None or not _cut(model, layers, out):
            _export(model, layers, out)
    except (SumtraceError, OSError):
        raise
    except Exception as error:  # a damaged or foreign model fails in each library's own way
        raise ModelError(f"Cannot load the model {model.name}: {first_line(error)}") from error


def _cut(model: Model, layers: int, out: Path) -> bool:
    """Drop the later layers of a published graph, if there is one that names its layers."""
    import onnx

    published = model.find("onnx/model.onnx")
    if published is None:
        return False
    whole = onnx.load(published)
    ending = f"/encoder/layer.{layers - 1}/output/LayerNorm/"
    outputs = [node.output[0] for node in whole.graph.node if ending in node.output[0]]
    if not outputs:
        return False
    shape = ["batch", "tokens", "width"]
    whole.graph.value_info.append(
        onnx.helper.make_tensor_value_info(outputs[-1], onnx.TensorProto.FLOAT, shape)
    )
    inputs = [given.name for given in whole.graph.input]
    onnx.save(onnx.utils.Extractor(whole).extract_model(inputs, outputs[-1:]), out)
    return True


def _export(model: Model, layers: int | None, out: Path) -> None:
    if not has_torch():
        raise ModelError(missing_extra(f"{model.name} has no ONNX file, and making one", "torch"))
    import torch

    from sumtrace.backends.torch_network import Forward

    network = Forward(model, layers, attention="eager")
    names = network.inputs
    ids = torch.full((2, 5), 7)
    mask = torch.tensor([[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]])  # padded, so that masking is traced
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (ids, mask, torch.zeros_like(ids))[: len(names)],
            str(out),
            dynamo=False,
            input_names=names,
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names},
            opset_version=17,
        )


def _lower(full: Path, precision: str, out: Path) -> None:
    import onnx

    if precision == "float16":
        from onnxruntime.transformers.float16 import convert_float_to_float16

        onnx.save(convert_float_to_float16(onnx.load(full), keep_io_types=True), out)
        return
    from onnxruntime.quantization import quantize_dynamic

    # Without reduce_range, int8 products saturate on CPUs that lack VNNI.
    quantize_dynamic(
        onnx.load(full), out, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
    )
