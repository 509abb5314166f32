"""An invented corpus in which position is a shortcut, and networks small enough to train on it."""

import numpy as np
import pytest

from sumtrace.types.reading import Reading
from sumtrace.types.training import Architecture
from sumtrace.verbs.train.examples import Labeller, quiet
from sumtrace.verbs.train.presets import PRESETS, TrainingPreset

WORDS = [f"w{number}" for number in range(300)]


def _rows(count, key_at, seed=0, sentences=10):
    """The reference is one sentence. That one usually says "cue", and the others seldom do.

    It is sentence `key_at` nine times in ten, and otherwise, or with None, anywhere.
    """
    rng = np.random.default_rng(seed)
    rows = []
    for number in range(count):
        key = rng.integers(sentences) if key_at is None or rng.random() < 0.1 else key_at
        drawn = rng.permutation(WORDS)[: 4 * sentences].reshape(sentences, 4)
        cued = rng.random(sentences) < np.where(np.arange(sentences) == key, 0.8, 0.1)
        texts = [" ".join([*w, "cue" if c else "plain"]) for w, c in zip(drawn, cued, strict=True)]
        rows.append({"id": f"d{number}", "document_sentences": texts, "reference": [texts[key]]})
    return rows


@pytest.fixture(scope="session")
def invented():
    return _rows


@pytest.fixture(scope="session")
def labelled():
    return lambda rows: Labeller(Reading(), "en", False, quiet).read(rows)[0]


@pytest.fixture(scope="session")
def glove(tmp_path_factory):
    table = np.random.default_rng(0).normal(size=(len(WORDS) + 2, 8))
    table[:-2, 0], table[-2, 0], table[-1, 0] = 0, 3, -3
    path = tmp_path_factory.mktemp("vectors") / "glove.txt"
    lines = zip([*WORDS, "cue", "plain"], table.round(3), strict=True)
    path.write_text("".join(f"{word} {' '.join(map(str, row))}\n" for word, row in lines))
    return path


@pytest.fixture
def tiny(monkeypatch, glove):
    """Adds the preset `tiny`."""
    pytest.importorskip("torch").set_num_threads(1)
    shape = Architecture(
        vectors=str(glove),
        encoder="transformer",
        layers=1,
        heads=2,
        width=16,
        inner_width=32,
    )
    monkeypatch.setitem(PRESETS, "tiny", TrainingPreset(shape, 1e-2, 5, 16))
