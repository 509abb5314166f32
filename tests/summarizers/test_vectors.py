import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from sumtrace.errors import InputError
from sumtrace.summarizers.vectors import load_vectors
from sumtrace.types.settings import Runtime

TEXTS = ["The Ferry!", "unknown", "ferry"]
MEANS = [[2, 3], [0, 0], [3, 4]]


@pytest.mark.parametrize(
    "content", [b"the 1 2\nferry 3 4\n", b"\xef\xbb\xbf2 2\r\nthe 1 2 \r\n\r\nferry 3 4 \r\n"]
)
def test_a_glove_file_gives_the_mean_of_known_words(tmp_path, content):
    (path := tmp_path / "glove.txt").write_bytes(content)
    assert load_vectors(str(path), Runtime()).embed(TEXTS).tolist() == MEANS


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "each line"), ("the 1 2\nferry 3 4 5\n", "line 2"), ("the nan 2\n", "line 1")],
)
def test_a_bad_glove_file_is_refused_by_line(tmp_path, content, message):
    (path := tmp_path / "glove.txt").write_text(content)
    with pytest.raises(InputError, match=message):
        load_vectors(str(path), Runtime()).embed(TEXTS)


def test_a_sentence_transformers_word_model_is_read(tmp_path):
    (module := tmp_path / "0_WordEmbeddings").mkdir()
    table = np.array([[9, 9], [1, 2], [3, 4]], dtype=np.float32)
    save_file({"emb_layer.weight": table}, module / "model.safetensors")
    vocabulary = {"vocab": ["PADDING_TOKEN", "the", "ferry"]}
    (module / "whitespacetokenizer_config.json").write_text(json.dumps(vocabulary))
    assert load_vectors(f"glove/{tmp_path}", Runtime()).embed(TEXTS).tolist() == MEANS


@pytest.mark.parametrize(("spec", "sees_order"), [("minilm", False), ("contextual", True)])
def test_only_contextual_vectors_see_word_order(spec, sees_order):
    one, other = load_vectors(spec, Runtime()).embed(["dog bites man", "man bites dog"])
    assert one.shape == (384,) and one.any()
    assert np.allclose(one, other, atol=1e-3) != sees_order
