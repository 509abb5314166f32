"""An ONNX graph of a BERT, RoBERTa or DeBERTa model, written straight from its safetensors file.

The hub has most such models only as safetensors, and exporting one would take torch.
"""

import json
import math
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from sumtrace.backends.hub import Model
from sumtrace.backends.tokens import LONGEST_WINDOW
from sumtrace.errors import ModelError

_ORT = "com.microsoft"
_WORDS = "embeddings.word_embeddings.weight"
_ROBERTAS = ("roberta", "xlm-roberta")
# The settings of DeBERTa v3, which is the one form of its relative attention that is written here.
_DEBERTA_V3 = {
    "model_type": "deberta-v2",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
}
_LARGEST_WEIGHT = 63  # with all eight bits, products saturate on CPUs that lack VNNI


def write_graph(model: Model, layers: int | None, int8: bool, out: Path) -> bool:
    """Write the graph of the token vectors after `layers` layers or, with None, of the logits.

    Returns False, and writes nothing, for any other kind of model.
    """
    config = _config(model)
    if not _is_known(config) or not (path := model.find("model.safetensors")):
        return False
    if layers and layers > config["num_hidden_layers"]:
        raise ModelError(f"The model {model.name} has fewer than {layers} layers.")
    with safe_open(path, "numpy") as weights:
        onnx.save(_Transformer(config, weights, int8).graph(layers), out)
    return True


def published_graph(model: Model) -> Path | None:
    """Return the model's own ONNX file, unless the graph written here is faster."""
    config = _config(model)
    is_slow = _is_known(config) and config["model_type"] == "deberta-v2"
    return None if is_slow and model.find("model.safetensors") else model.find("onnx/model.onnx")


def _config(model: Model) -> dict[str, Any]:
    config: dict[str, Any] = json.loads(model.file("config.json").read_bytes())
    return config


def _is_known(config: dict[str, Any]) -> bool:
    if config.get("hidden_act") != "gelu" or config.get("is_decoder"):
        return False
    if config.get("model_type") in ("bert", *_ROBERTAS):
        return bool(config.get("position_embedding_type", "absolute") == "absolute")
    width = config.get("hidden_size", 0)
    head = width // config.get("num_attention_heads", 1)
    return (
        _DEBERTA_V3.items() <= config.items()
        and all(kind in config.get("pos_att_type", ()) for kind in ("c2p", "p2c"))
        and config.get("position_buckets", 0) > 0
        and not config.get("conv_kernel_size")
        and not config.get("type_vocab_size")
        and config.get("pooler_hidden_act", "gelu") == "gelu"
        and config.get("embedding_size", width) == width
        and config.get("attention_head_size", head) == head
    )


class _Transformer:
    """Each method adds nodes to the graph, and returns the name of their output."""

    def __init__(self, config: dict[str, Any], weights: Any, int8: bool) -> None:
        self._config, self._weights, self._int8 = config, weights, int8
        self._keys = {
            key.replace("LayerNorm.gamma", "LayerNorm.weight").replace(".beta", ".bias"): key
            for key in weights.keys()  # noqa: SIM118 - it is no dict
        }
        self._prefix = next(key for key in self._keys if key.endswith(_WORDS)).removesuffix(_WORDS)
        self._relative = config["model_type"] == "deberta-v2"
        self._heads = config["num_attention_heads"]
        self._width = config["hidden_size"] // self._heads
        self._scale = 1 / math.sqrt(self._width * (3 if self._relative else 1))
        self._roundings: dict[str, tuple[str, str]] = {}
        self._names = (f"v{number}" for number in count())
        imports = [helper.make_opsetid("", 17), helper.make_opsetid(_ORT, 1)]
        self._model = helper.make_model(onnx.GraphProto(name="model"), opset_imports=imports)
        self._model.ir_version = 8

    def graph(self, layers: int | None) -> onnx.ModelProto:
        inputs = ["input_ids", "attention_mask", "token_type_ids"][: 2 if self._relative else 3]
        length = self._op("Shape", "input_ids", start=1)
        absent = self._op("Sub", np.float32(1), self._floats("attention_mask"))
        mask = self._op("Mul", self._op("Unsqueeze", absent, [1, 2]), np.float32(-1e4))
        distances = self._distances(length) if self._relative else None
        states = self._embeddings(length)
        depth = layers or self._config["num_hidden_layers"]
        for number in range(depth):
            layer = f"encoder.layer.{number}."
            mixed = self._attention(states, layer + "attention.self.", mask, distances)
            if not layers and number == depth - 1:  # the logits read only the first token
                mixed, states = (self._op("Slice", each, [0], [1], [1]) for each in (mixed, states))
            states = self._add_back(states, mixed, layer + "attention.output.")
            wide = self._linear(states, layer + "intermediate.dense")
            states = self._add_back(states, self._op("Gelu", wide, domain=_ORT), layer + "output.")
        output = states if layers else self._logits(self._op("Flatten", states))
        graph = self._model.graph
        graph.input.extend(
            helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"])
            for name in inputs
        )
        graph.output.append(helper.make_tensor_value_info(output, TensorProto.FLOAT, None))
        return self._model

    def _embeddings(self, length: str) -> str:
        words = self._weights.get_tensor(self._keys[self._prefix + _WORDS])
        if self._int8:  # DeBERTa's table of 128,000 tokens would be most of its size
            words = words.astype(np.float16, copy=False)
        states = self._floats(self._op("Gather", words, "input_ids"))
        if not self._relative:
            first = (self._config["model_type"] in _ROBERTAS) * (
                self._config.get("pad_token_id", 1) + 1
            )
            places = self._weight("embeddings.position_embeddings.weight")[first:]
            types = self._weight("embeddings.token_type_embeddings.weight")
            states = self._op("Add", states, self._op("Slice", places, [0], length))
            states = self._op("Add", states, self._op("Gather", types, "token_type_ids"))
        return self._norm(states, "embeddings.")

    def _attention(
        self, states: str, at: str, mask: str, distances: tuple[str, str, str] | None
    ) -> str:
        names = [at + name + "_proj" * self._relative for name in ("query", "key", "value")]
        queries, keys, values = (
            self._op(
                "Transpose",
                self._op("Reshape", self._linear(states, name), [0, 0, self._heads, self._width]),
                perm=[0, 2, 1, 3],
            )
            for name in names
        )
        scores = self._op("FusedMatMul", queries, keys, transB=1, alpha=self._scale, domain=_ORT)
        if distances:
            rows, first, stop = distances
            rows = self._op("Expand", rows, self._op("Shape", scores))
            for tokens, name in ((queries, names[1]), (keys, names[0])):
                table = self._op("Slice", self._projected_distances(name), first, stop, [2])
                term = self._op("MatMul", tokens, table)
                if tokens == keys:
                    term = self._op("Transpose", term, perm=[0, 1, 3, 2])
                term = self._op("GatherElements", term, rows, axis=2 if tokens == keys else 3)
                scores = self._op("Add", scores, term)
        mixed = self._op("MatMul", self._op("Softmax", self._op("Add", scores, mask)), values)
        return self._op("Reshape", self._op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, -1])

    def _distances(self, length: str) -> tuple[str, str, str]:
        """Return each pair of tokens' row in DeBERTa's table of distances, and the rows in use.

        A short text needs few of them. Beyond half the buckets, distances share rows by their log.
        """
        buckets, farthest = self._config["position_buckets"], self._config["max_relative_positions"]
        farthest = farthest if farthest > 0 else self._config["max_position_embeddings"]
        half, apart = buckets // 2, np.subtract.outer(*[np.arange(LONGEST_WINDOW)] * 2)
        far = np.log(np.maximum(abs(apart), half) / half) / math.log((farthest - 1) / half)
        far = np.sign(apart) * (np.ceil(far * (half - 1)) + half)
        table = (np.where(abs(apart) <= half, apart, far) + buckets).clip(0, 2 * buckets - 1)
        square = self._op("Concat", length, length, axis=0)
        rows = self._op("Slice", table.astype(np.int32), [0, 0], square)
        first, last = (
            self._op("Reshape", self._op(end, rows), [1]) for end in ("ReduceMin", "ReduceMax")
        )
        bounds = first, self._op("Add", last, np.int32(1))
        start, stop = (self._op("Cast", each, to=TensorProto.INT64) for each in bounds)
        return self._op("Sub", rows, first), start, stop

    def _projected_distances(self, name: str) -> np.ndarray:
        """Project the table of distances now, which the published graphs do on every call."""
        table = self._weight("encoder.rel_embeddings.weight")
        table = table - table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        table = table * self._weight("encoder.LayerNorm.weight")
        table += self._weight("encoder.LayerNorm.bias")
        table = table @ self._weight(f"{name}.weight").T + self._weight(f"{name}.bias")
        projected: np.ndarray = self._scale * table.T.reshape(self._heads, self._width, -1)
        return projected

    def _logits(self, first: str) -> str:
        if self._config["model_type"] in _ROBERTAS:
            pooler, classifier = "classifier.dense", "classifier.out_proj"
        else:
            pooler, classifier = "pooler.dense", "classifier"
        pooled = self._linear(first, pooler, exact=True)
        pooled = (
            self._op("Gelu", pooled, domain=_ORT) if self._relative else self._op("Tanh", pooled)
        )
        return self._linear(pooled, classifier, exact=True)

    def _add_back(self, states: str, change: str, at: str) -> str:
        return self._norm(self._op("Add", self._linear(change, at + "dense"), states), at)

    def _norm(self, states: str, at: str) -> str:
        gain, bias = (self._weight(f"{at}LayerNorm.{each}") for each in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self._op("LayerNormalization", states, gain, bias, epsilon=epsilon)

    def _linear(self, states: str, name: str, exact: bool = False) -> str:
        matrix, bias = self._weight(f"{name}.weight").T, self._weight(f"{name}.bias")
        if exact or not self._int8:
            return self._op("Add", self._op("MatMul", states, matrix), bias)
        step = np.maximum(abs(matrix).max(axis=0), 1e-9) / _LARGEST_WEIGHT
        whole = np.rint(matrix / step).astype(np.int8)
        rounded, largest = self._rounded(states)
        scales = np.float32(1 / 127), step, np.uint8(128)
        product = self._op("MatMulIntegerToFloat", rounded, whole, *scales, domain=_ORT)
        return self._op("Add", self._op("Mul", product, largest), bias)

    def _rounded(self, states: str) -> tuple[str, str]:
        """Round each token to eight bits by its own scale, so that no other token can change it."""
        if states not in self._roundings:
            largest = self._op("ReduceMax", self._op("Abs", states), axes=[-1])
            unit = self._op("Div", states, largest)
            rounded = self._op("QuantizeLinear", unit, np.float32(1 / 127), np.uint8(128))
            self._roundings[states] = rounded, largest
        return self._roundings[states]

    def _floats(self, name: str) -> str:
        return self._op("Cast", name, to=TensorProto.FLOAT)

    def _weight(self, name: str) -> np.ndarray:
        key = self._keys.get(self._prefix + name) or self._keys.get(name)
        if key is None:
            raise ValueError(f"it has no weights for {name}")
        weight: np.ndarray = self._weights.get_tensor(key).astype(np.float32, copy=False)
        return weight

    def _op(self, kind: str, *inputs: object, **attributes: Any) -> str:
        """Add a node. An input that is no name is a constant."""
        graph, names = self._model.graph, []
        for each in inputs:
            names.append(each if isinstance(each, str) else next(self._names))
            if not isinstance(each, str):
                graph.initializer.append(numpy_helper.from_array(np.asarray(each), names[-1]))
        output = next(self._names)
        graph.node.append(helper.make_node(kind, names, [output], **attributes))
        return output
