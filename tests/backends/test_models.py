import shutil

import numpy as np
import pytest

from sumtrace import ModelError, Runtime
from sumtrace.backends import graphs, hub, onnx_network
from sumtrace.backends.cross_encoder import CrossEncoder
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
