"""Which library runs a model, on which device, and in which precision."""

import functools
import logging
import os
import shutil
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version

from sumtrace.backends import onnx_network
from sumtrace.backends.hub import Model
from sumtrace.backends.libraries import has_torch
from sumtrace.errors import InputError, ModelError, missing_extra
from sumtrace.types.settings import Runtime

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Placement(Runtime):
    """A `Runtime` with each automatic choice made, for one model."""

    threads: int = 1
    library: str = "onnx"  # or torch


def resolve_runtime(runtime: Runtime, model: Model | None) -> Placement:
    """Decide how `model` runs. Work that has no model stays on the CPU, and asks for no GPU."""
    if isinstance(runtime, Placement):
        return runtime
    _check_names(runtime)
    library = _gpu_library(runtime, model) if model and runtime.device != "cpu" else None
    usual = "float16" if library else "float32"
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return Placement(
        device="cuda" if library else "cpu",
        precision=usual if runtime.precision == "auto" else runtime.precision,
        threads=runtime.threads or cores or 1,
        library=library or "onnx",
    )


def torch_has_gpu() -> bool:
    if not has_torch():
        return False
    import torch

    return torch.cuda.is_available()


def _check_names(runtime: Runtime) -> None:
    if runtime.device not in ("auto", "cpu", "cuda"):
        raise InputError(f"No device is named {runtime.device!r}. Choose auto, cpu or cuda.")
    if runtime.precision not in ("auto", "float32", "float16", "int8"):
        raise InputError(
            f"No precision is named {runtime.precision!r}. Choose auto, float32, float16 or int8."
        )


def _gpu_library(runtime: Runtime, model: Model) -> str | None:
    """Return the library that can run `model` on a GPU here, if either can."""
    insists = runtime.device == "cuda"
    suits_torch = runtime.precision != "int8" and (insists or _torch_may_have_gpu())
    if suits_torch and model.find("model.safetensors") and torch_has_gpu():
        return "torch"
    if onnx_network.has_gpu():
        return "onnx"
    if not insists:
        return None
    if not torch_has_gpu():
        raise _no_gpu()
    # The run's other models may well use the GPU, as the second stage of `accurate` does.
    _say_once(f"{model.name} runs on the CPU: torch needs safetensors weights, and has no int8.")
    return None


def _torch_may_have_gpu() -> bool:
    """Rule a GPU out cheaply, since importing torch to ask takes seconds."""
    return bool(shutil.which("nvidia-smi")) and has_torch() and "+cpu" not in _version("torch")


def _no_gpu() -> ModelError:
    if _version("onnxruntime-gpu") and not onnx_network.built_for_gpu():
        return ModelError(
            "The package onnxruntime has overwritten onnxruntime-gpu, so CUDA is not available. "
            "Uninstall both and install onnxruntime-gpu again, or pass --device cpu."
        )
    if has_torch() or onnx_network.built_for_gpu():
        return ModelError(
            "--device cuda was given, but CUDA did not start. Check the GPU's driver, and that "
            "torch or ONNX Runtime is a CUDA build, or pass --device cpu."
        )
    return ModelError(missing_extra("--device cuda", "torch"))


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return ""


@functools.cache
def _say_once(message: str) -> None:
    log.warning("%s", message)
