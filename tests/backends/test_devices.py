"""Which back end is chosen, with the libraries' answers about the GPU stood in for."""

from types import SimpleNamespace
from unittest.mock import Mock

import onnxruntime
import pytest

import sumtrace
from sumtrace import Method, ModelError, Runtime
from sumtrace.backends import devices, onnx_network
from sumtrace.backends.devices import resolve_runtime
from sumtrace.backends.hub import Model


@pytest.fixture
def machine(monkeypatch, tmp_path):
    def build(torch=False, onnx=False, safetensors=True):
        monkeypatch.setattr(devices, "_torch_may_have_gpu", lambda: torch)
        monkeypatch.setattr(devices, "torch_has_gpu", lambda: torch)
        monkeypatch.setattr(onnx_network, "has_gpu", lambda: onnx)
        if safetensors:
            (tmp_path / "model.safetensors").touch()
        return Model("m", "1", tmp_path)

    return build


@pytest.mark.parametrize(
    ("has", "runtime", "expected"),
    [
        ({}, Runtime(), "onnx cpu float32"),
        ({"torch": True}, Runtime(), "torch cuda float16"),
        ({"torch": True, "onnx": True}, Runtime("cuda", "float32"), "torch cuda float32"),
        ({"onnx": True}, Runtime("cuda"), "onnx cuda float16"),
        ({"torch": True, "onnx": True}, Runtime("cpu"), "onnx cpu float32"),
        ({"torch": True}, Runtime(precision="int8"), "onnx cpu int8"),
        ({"torch": True, "safetensors": False}, Runtime("cuda"), "onnx cpu float32"),
    ],
)
def test_the_choice(machine, has, runtime, expected):
    placed = resolve_runtime(runtime, machine(**has))
    assert f"{placed.library} {placed.device} {placed.precision}" == expected


def test_cuda_without_a_gpu_is_refused_unless_there_is_no_model(machine):
    with pytest.raises(ModelError, match="--device cuda"):
        resolve_runtime(Runtime("cuda"), machine())
    method = Method("bigram", runtime=Runtime("cuda"))
    assert (
        sumtrace.trace("Fog came. Ferries waited.", "Fog came.", method=method).summary[0].sources
    )


def test_an_overwritten_gpu_build_is_named(machine, monkeypatch):
    monkeypatch.setattr(devices, "_version", lambda package: "1.23")
    monkeypatch.setattr(onnx_network, "built_for_gpu", lambda: False)
    with pytest.raises(ModelError, match="has overwritten onnxruntime-gpu"):
        resolve_runtime(Runtime("cuda"), machine())


@pytest.mark.parametrize("starts", [True, False, "raises"])
def test_a_gpu_build_is_believed_only_if_cuda_starts(monkeypatch, capsys, starts):
    real = onnx_network._open

    def session(probe, device):
        real(probe, "cpu")
        if starts == "raises":
            raise RuntimeError("no CUDA-capable device is detected")
        return SimpleNamespace(get_providers=lambda: ["CUDAExecutionProvider"] * starts)

    preload = Mock(side_effect=lambda: print("Failed to load a library"))  # noqa: T201
    monkeypatch.setattr(onnx_network, "built_for_gpu", lambda: True)
    monkeypatch.setattr(onnx_network, "_open", session)
    monkeypatch.setattr(onnxruntime, "preload_dlls", preload)
    assert onnx_network.has_gpu.__wrapped__() == (starts is True)
    assert preload.called
    assert not capsys.readouterr().out
