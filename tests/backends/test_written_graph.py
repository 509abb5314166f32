"""The graph that is written from safetensors, against transformers on tiny random models."""

import subprocess
import sys

import numpy as np
import onnxruntime
import pytest

from sumtrace import ModelError
from sumtrace.backends.hub import locate
from sumtrace.backends.transformer_graph import write_graph

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

SIZES = {
    "vocab_size": 60,
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 48,
    "num_labels": 3,
}
FAMILIES = {
    "bert": {},
    "roberta": {"max_position_embeddings": 514, "type_vocab_size": 1},
    "deberta-v2": {
        "relative_attention": True,
        "position_buckets": 256,
        "share_att_key": True,
        "position_biased_input": False,
        "norm_rel_ebd": "layer_norm",
        "pos_att_type": ["p2c", "c2p"],
        "pooler_hidden_size": 32,
    },
}


def saved_network(folder, family, **changed):
    """Draw every weight, since a fresh model's biases of 0 and gains of 1 would hide a slip."""
    config = transformers.AutoConfig.for_model(family, **SIZES | FAMILIES[family] | changed)
    network = transformers.AutoModelForSequenceClassification.from_config(config).eval()
    draw = torch.Generator().manual_seed(0)
    for name, weights in network.named_parameters():
        is_gain = name.endswith("LayerNorm.weight")
        weights.data = is_gain + 0.25 * torch.randn(weights.shape, generator=draw)
    network.save_pretrained(folder)
    return network


@pytest.fixture(scope="module", params=FAMILIES)
def tiny(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    return saved_network(folder, request.param), locate(str(folder))


def batch(config, *lengths):
    mask = (np.arange(max(lengths)) < np.array(lengths)[:, None]).astype(np.int64)
    ids = np.random.default_rng(0).integers(5, config.vocab_size, mask.shape)
    types = mask * (np.arange(max(lengths)) >= 3) * (config.type_vocab_size > 1)
    ids = np.where(mask, ids, config.pad_token_id)
    return {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}


def written(model, out, layers=None, int8=False):
    assert write_graph(model, layers, int8, out)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(out, options)
    return lambda given: session.run(None, {i.name: given[i.name] for i in session.get_inputs()})[0]


def reference(network, given):
    with torch.no_grad():
        return network(**{k: torch.tensor(v) for k, v in given.items()}, output_hidden_states=True)


@pytest.mark.parametrize("lengths", [(1,), (9, 4, 17), (128, 129, 130), (512, 300, 6)])
def test_the_logits_are_those_of_transformers(tiny, tmp_path, lengths):
    network, model = tiny
    given = batch(network.config, *lengths)
    expected = reference(network, given).logits.numpy()
    assert written(model, tmp_path / "g.onnx")(given) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("layers", [1, 2])
def test_the_token_vectors_are_those_of_transformers(tiny, tmp_path, layers):
    network, model = tiny
    given = batch(network.config, 300, 11)
    real = given["attention_mask"] > 0
    expected = reference(network, given).hidden_states[layers].numpy()[real]
    assert abs(written(model, tmp_path / "g.onnx", layers)(given)[real] - expected).max() < 1e-3


def test_int8_is_near_and_does_not_depend_on_batch_mates(tiny, tmp_path):
    network, model = tiny
    given, run = batch(network.config, 20, 200, 7), written(model, tmp_path / "g.onnx", int8=True)
    together = run(given)
    assert 1e-5 < abs(together - reference(network, given).logits.numpy()).max() < 0.15
    alone = run({name: values[:1, :20] for name, values in given.items()})
    assert alone[0] == pytest.approx(together[0], abs=1e-5)


def test_it_is_written_and_run_without_torch(tmp_path):
    network = saved_network(tmp_path / "model", "deberta-v2")
    code = """
import sys; from pathlib import Path
sys.modules["torch"] = sys.modules["transformers"] = None
import onnxruntime
from sumtrace.backends.hub import locate
from sumtrace.backends.transformer_graph import write_graph
write_graph(locate("model"), None, False, Path("g.onnx"))
given = {"input_ids": [[7, 8, 9]], "attention_mask": [[1, 1, 1]]}
print(*onnxruntime.InferenceSession("g.onnx").run(None, given)[0][0])
"""
    shown = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    expected = reference(network, {"input_ids": [[7, 8, 9]]}).logits[0].tolist()
    assert list(map(float, shown.split())) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("family", "changed"),
    [
        ("bert", {"hidden_act": "relu"}),
        ("deberta-v2", {"share_att_key": False}),
        ("deberta-v2", {"conv_kernel_size": 3}),
        ("deberta-v2", {"pooler_hidden_act": "tanh"}),
        ("deberta-v2", {"embedding_size": 16}),
        ("deberta-v2", {"attention_head_size": 4}),
        ("bert", {"is_decoder": True}),
    ],
)
def test_a_model_of_another_build_is_left_to_the_exporter(tmp_path, family, changed):
    config = transformers.AutoConfig.for_model(family, **SIZES | FAMILIES[family] | changed)
    saved_network(tmp_path, family)
    config.save_pretrained(tmp_path)
    assert not write_graph(locate(str(tmp_path)), None, False, tmp_path / "g.onnx")
    assert not (tmp_path / "g.onnx").exists()


def test_more_layers_than_it_has_are_refused(tiny, tmp_path):
    with pytest.raises(ModelError, match="fewer than 3 layers"):
        write_graph(tiny[1], 3, False, tmp_path / "g.onnx")
