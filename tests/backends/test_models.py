import errno
import shutil
from unittest.mock import Mock

import numpy as np
import pytest
from huggingface_hub.errors import GatedRepoError

from sumtrace import ModelError, Runtime
from sumtrace.backends import graphs, hub, onnx_network
from sumtrace.backends.cross_encoder import CrossEncoder
from sumtrace.backends.devices import Placement
from sumtrace.backends.encoder import Encoder

ENCODER, CROSS_ENCODER = "Xenova/all-MiniLM-L6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"
PAIRS = [
    ("The dam held.", "Despite the flood, the dam did not break."),
    ("The dam held.", "Plums ripen in late summer, when wasps are about."),
    ("Wasps like plums.", "Plums ripen in late summer, when wasps are about."),
]


def test_a_cross_encoder_equals_transformers():
    transformers = pytest.importorskip("transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained(CROSS_ENCODER)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(CROSS_ENCODER)
    plain = [model(**tokenizer(*pair, return_tensors="pt")).logits.item() for pair in PAIRS]
    assert CrossEncoder(CROSS_ENCODER, Runtime()).logits(PAIRS) == pytest.approx(plain, abs=1e-3)


@pytest.mark.parametrize(("precision", "within"), [("float32", 1e-3), ("float16", 0.05)])
def test_torch_scores_pairs_as_onnx_does(precision, within):
    pytest.importorskip("transformers")
    onnx = CrossEncoder(CROSS_ENCODER, Runtime("cpu")).logits(PAIRS)
    torch = CrossEncoder(CROSS_ENCODER, Placement("cpu", precision, library="torch")).logits(PAIRS)
    assert torch == pytest.approx(onnx, abs=within)


def test_torch_encodes_tokens_as_onnx_does():
    pytest.importorskip("transformers")
    texts = ["The dam held, and holds still today.", "Wasps like plums, and pears more."]
    on_torch = Placement("cpu", "float32", library="torch")
    onnx = Encoder(ENCODER, 2, Runtime("cpu")).encode(texts)
    torch = Encoder("sentence-transformers/all-MiniLM-L6-v2", 2, on_torch).encode(texts)
    for one, other in zip(onnx, torch, strict=True):
        assert other.vectors == pytest.approx(one.vectors, abs=1e-3)


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (GatedRepoError.__new__(GatedRepoError), "is gated.*hf auth login"),
        (PermissionError(errno.EACCES, "Permission denied"), "Set HF_HOME"),
    ],
)
def test_a_failed_download_names_its_cause(monkeypatch, error, message):
    monkeypatch.setattr("huggingface_hub.hf_hub_download", Mock(side_effect=error))
    with pytest.raises(ModelError, match=message):
        hub.locate("invented/model")


def test_a_long_pair_is_scored_by_its_best_window():
    filler = "Plums ripen in late summer. " * 110
    pairs = [("Did the dam hold?", filler + end) for end in ("The dam held, and holds still.", "")]
    with_answer, without = CrossEncoder(CROSS_ENCODER, Runtime()).logits(pairs)
    assert with_answer > without + 0.1  # cut at the window, the two would be equal


def test_a_model_on_disk_needs_no_network(monkeypatch):
    before = Encoder(ENCODER, 2, Runtime()).encode(["A dam."])[0].vectors
    monkeypatch.setattr(hub, "_download", lambda *_: pytest.fail("it went to the network"))
    assert (Encoder(ENCODER, 2, Runtime()).encode(["A dam."])[0].vectors == before).all()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A copy of the encoder, whose derived graphs are kept apart from the user's."""
    for name in ("config.json", "tokenizer.json", "onnx/model.onnx"):
        (tmp_path / "model" / name).parent.mkdir(exist_ok=True)
        shutil.copy(hub.locate(ENCODER).file(name), tmp_path / "model" / name)
    for module in (graphs, onnx_network):
        monkeypatch.setattr(module, "graph_folder", lambda: tmp_path)
    return tmp_path / "model"


def test_a_folder_is_a_model_and_a_damaged_graph_is_rebuilt(folder):
    before = Encoder(str(folder), 1, Runtime()).encode(["A dam."])[0].vectors
    (derived,) = folder.parent.glob("*.onnx")
    derived.write_bytes(b"not a graph")
    assert np.array_equal(Encoder(str(folder), 1, Runtime()).encode(["A dam."])[0].vectors, before)


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "onnx/model.onnx"])
def test_a_damaged_model_is_named(folder, name):
    (folder / name).write_text("{ damaged")
    with pytest.raises(ModelError, match="Cannot load the model model"):
        Encoder(str(folder), 1, Runtime())
