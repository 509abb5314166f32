"""Entailment models in a folder. They are tiny and random, and made without torch."""

import json
from unittest.mock import Mock

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

import sumtrace
from sumtrace import Generation, ModelError, Runtime
from sumtrace.backends import graphs, hub, onnx_network
from sumtrace.entailment.local import LocalEntailer
from sumtrace.entailment.reader import open_entailment

WORDS = "[PAD] [UNK] [CLS] [SEP] the dam held broke flood rose a plum fell wasp"
THREE = ("contradiction", "entailment", "neutral")
PAIRS = [
    ("the dam held", "the dam broke"),
    ("the flood rose " * 30, "a plum fell"),
    ("a wasp", "the plum"),
]


@pytest.fixture
def model(tmp_path, monkeypatch):
    """Save a BERT of one layer. With `shares`, it gives every pair those probabilities."""
    for module in (graphs, onnx_network):
        monkeypatch.setattr(module, "graph_folder", lambda: tmp_path)

    def save(labels=THREE, shares=None, name="tiny"):
        (folder := tmp_path / name).mkdir()
        vocabulary = {word: at for at, word in enumerate(WORDS.split())}
        tokenizer = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
        tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
        tokenizer.save(str(folder / "tokenizer.json"))
        config = {"model_type": "bert", "hidden_act": "gelu", "hidden_size": 16}
        config |= {"num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-12}
        config |= {"id2label": dict(enumerate(labels))} if labels else {}
        (folder / "config.json").write_text(json.dumps(config))
        save_file(weights(len(shares or labels), shares), folder / "model.safetensors")
        return str(folder)

    return save


def weights(outputs, shares):
    layer = "encoder.layer.0."
    dense = [f"attention.self.{each}" for each in ("query", "key", "value")]
    dense += [f"{each}.dense" for each in ("attention.output", "intermediate", "output")]
    shapes = dict.fromkeys([*(layer + each for each in dense), "pooler.dense"], (16, 16))
    for table, rows in {"word": 20, "position": 512, "token_type": 2}.items():
        shapes[f"embeddings.{table}_embeddings"] = rows, 16
    for norm in ("embeddings.", f"{layer}attention.output.", f"{layer}output."):
        shapes[f"{norm}LayerNorm"] = (16,)
    draw, found = np.random.default_rng(0), {}
    for name, shape in (shapes | {"classifier": (outputs, 16)}).items():
        found[f"{name}.weight"] = draw.normal(len(shape) == 1, 0.3, shape)
        found[f"{name}.bias"] = draw.normal(0, 0.1, shape[0])
    if shares:
        found |= {"classifier.weight": np.zeros((outputs, 16)), "classifier.bias": np.log(shares)}
    return {name: each.astype(np.float32) for name, each in found.items()}


def opened(spec, cache=False, precision="auto"):
    return open_entailment(spec, Runtime("cpu", precision), Generation(), cache)


@pytest.mark.parametrize(
    ("labels", "shares", "expected"),
    [
        (THREE, (0.2, 0.7, 0.1), (0.7, 0.2)),
        (("ENTAILMENT", "NEUTRAL", "CONTRADICTION"), (0.2, 0.7, 0.1), (0.2, 0.1)),
        (("SUPPORTS", "REFUTES", "NOT ENOUGH INFO"), (0.2, 0.7, 0.1), (0.2, 0.7)),
        (("entailment", "not_entailment"), (0.3, 0.7), (0.3, 0)),
        (("inconsistent", "consistent"), (0.3, 0.7), (0.7, 0)),
        (("LABEL_0", "LABEL_1"), (0.3, 0.7), (0.7, 0)),
        ((), (0.3, 0.7), (0.7, 0)),
    ],
)
def test_labels_are_read_by_their_names(model, labels, shares, expected):
    assert opened(model(labels, shares)).scores(PAIRS[:1])[0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "labels",
    [("LABEL_0",), ("negative", "positive"), ("LABEL_0", "LABEL_1", "LABEL_2"), (*THREE, "other")],
)
def test_a_model_of_another_task_is_refused(model, labels):
    with pytest.raises(ModelError, match="tiny is no entailment model"):
        opened(model(labels)).prepare()


@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_scores_do_not_depend_on_batch_mates(model, precision):
    entailment = opened(model(), precision=precision)
    alone = np.concatenate([entailment.scores([pair]) for pair in PAIRS])
    assert len(set(alone[:, 0])) == 3
    assert entailment.scores(PAIRS * 2) == pytest.approx(np.tile(alone, (2, 1)), abs=1.1e-5)


def test_a_long_premise_is_read_in_windows_and_keeps_the_best(model):
    entailment, halves = opened(model()), ("the dam held " * 100, "a plum fell " * 100)
    apart = entailment.scores([(each, "the flood rose") for each in halves])
    assert apart[0, 0] != apart[1, 0]
    whole = entailment.scores([("".join(halves), "the flood rose")])
    assert whole[0] == pytest.approx(apart[apart[:, 0].argmax()], abs=1.1e-5)


def test_scores_are_cached_for_one_model_and_precision(model, monkeypatch):
    spec, other = model(), model(shares=(0.2, 0.7, 0.1), name="other")
    first = opened(spec, True, "float32").scores(PAIRS)
    assert opened(other, True, "float32").scores(PAIRS)[:, 0] == pytest.approx(0.7)
    assert (opened(spec, True, "int8").scores(PAIRS) != first).any()
    monkeypatch.setattr(LocalEntailer, "judge", Mock(side_effect=AssertionError("read again")))
    assert (opened(spec, True, "float32").scores(PAIRS[::-1]) == first[::-1]).all()
    with pytest.raises(AssertionError, match="read again"):
        opened(spec, False, "float32").scores(PAIRS)


def test_the_model_is_in_the_signature_and_runs_of_two_models_are_not_compared(model, calls):
    spec, rows = model(), calls(2, mine="all")
    read, unread = (sumtrace.audit(rows, method="bigram", entailment=e) for e in (spec, "none"))
    traced = sumtrace.trace("The dam held.", "A dam held.", method="bigram", entailment=spec)
    assert read.signature.entailment.startswith("tiny@")
    assert traced.signature.entailment == read.signature.entailment
    assert read.signature.entailment in str(read.signature)
    with pytest.raises(sumtrace.InputError, match="entailment"):
        sumtrace.check(read, against=unread)


def test_a_model_of_ones_own_reads_any_language(model):
    source, summary = "Der Damm hat gehalten. Die Flut ist nicht gestiegen.", "Der Damm hielt."
    method = sumtrace.Method("bigram", language="de")
    traced = sumtrace.trace(source, summary, method=method, entailment=model())
    assert traced.summary[0].faithfulness is not None
    assert not any("--entailment" in each for each in traced.warnings)


@pytest.fixture
def offline(real_entailment, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(hub, "_download", Mock(side_effect=ConnectionError("No route.")))
    for module in (graphs, onnx_network):
        monkeypatch.setattr(module, "graph_folder", lambda: tmp_path)


@pytest.mark.parametrize("flags", [(), ("--entailment", "invented/model")])
def test_offline_the_message_names_the_way_out(offline, cli, tmp_path, flags):
    paths = tmp_path / "source.txt", tmp_path / "summary.txt"
    paths[0].write_text("The dam held through the flood. The town was spared.")
    paths[1].write_text("The flood spared the town.")
    done = cli("trace", *paths, "--method", "bigram", *flags)
    assert done.exit_code != 0
    assert "--entailment none" in " ".join(done.stderr.split())
    assert cli("trace", *paths, "--method", "bigram", "--entailment", "none").exit_code == 0


def test_offline_an_audit_fails_before_it_pays_for_a_summary(offline, calls):
    asked = []
    with pytest.raises(ModelError, match="--entailment none"):
        sumtrace.audit(calls(2), {"mine": lambda text: asked.append(text) or text}, method="bigram")
    assert not asked
