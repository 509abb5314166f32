"""The table of token vectors of a model, used without its layers: a look-up and no more."""

import logging
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from filelock import FileLock

from sumtrace.backends.graphs import graph_folder
from sumtrace.backends.hub import Model, locate
from sumtrace.backends.tokens import Tokens
from sumtrace.errors import ModelError
from sumtrace.store.atomic import replacing
from sumtrace.store.cache import digest
from sumtrace.types.base import Floats, Ints

ENGLISH = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FORMAT = 1
_MOST_WORDS = 40_000  # that are remembered; their vectors take 60 MB
_TABLE = "word_embeddings.weight"
log = logging.getLogger(__name__)


class StaticVectors:
    """Vectors and rarity of tokens and words. Threads may share it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.tokens = Tokens(model)
        self._table = _table(model)
        self.width: int = self._table.shape[1]
        # Vocabularies list words by frequency, but BERT's puts a thousand characters first.
        self._first_word = int(self.tokens.ids(["the"])[0][0])
        self._rows: dict[str, int] = {}
        self._vectors: Floats = np.empty((0, self.width), dtype=np.float32)
        self._rarity: Floats = np.empty(0, dtype=np.float32)
        self._turn = threading.Lock()

    def rarity(self, ids: Ints) -> Floats:
        """Return each token's importance, from about 0.1 to 1: by Zipf's law, its log rank."""
        ranks = np.where(ids < self._first_word, 0, ids - self._first_word)
        return np.asarray(np.log(ranks + 2) / np.log(len(self._table)), dtype=np.float32)

    def words(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """Return a unit vector (words, width) and a rarity (words,) for each word.

        A word of several tokens has their mean direction, and is rare. One of none has zeros.
        Each word is looked up once.
        """
        with self._turn:
            if new := list(set(words).difference(self._rows)):
                if len(self._rows) + len(new) > len(self._rarity):  # full, so start again
                    self._rows, new = {}, list(set(words))
                    room = max(_MOST_WORDS, 2 * len(new))
                    self._vectors = np.empty((room, self.width), dtype=np.float32)
                    self._rarity = np.empty(room, dtype=np.float32)
                added = slice(len(self._rows), len(self._rows) + len(new))
                self._vectors[added], self._rarity[added] = self._look_up(new)
                self._rows.update(zip(new, range(added.start, added.stop), strict=True))
            rows = np.fromiter(map(self._rows.__getitem__, words), np.int64, len(words))
            return self._vectors.take(rows, axis=0), self._rarity[rows]

    def _look_up(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        ids = self.tokens.ids(words)
        lengths = np.array([len(each) for each in ids], dtype=np.int64)
        vectors = np.zeros((len(words), self.width), dtype=np.float32)
        rarity = np.zeros(len(words), dtype=np.float32)
        if lengths.any():
            flat, known = np.concatenate(ids), lengths > 0
            starts = (np.cumsum(lengths) - lengths)[known]
            vectors[known] = np.add.reduceat(self._table[flat].astype(np.float32), starts)
            rarity[known] = np.minimum(np.add.reduceat(self.rarity(flat), starts), 1)
        return unit(vectors), rarity


def static_vectors(language: str = "en", model: str | None = None) -> StaticVectors:
    """Return the table of `model`, or of the language's default. A process loads each once."""
    return _load(locate(model or (ENGLISH if language == "en" else MULTILINGUAL)))


def unit(vectors: Floats) -> Floats:
    """Scale each row to length 1. A row of zeros stays so."""
    norms: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    scaled: Floats = vectors / np.maximum(norms, 1e-9)[:, None]
    return scaled


_load = lru_cache(maxsize=4)(StaticVectors)


def _table(model: Model) -> Floats:
    """Map the centred table from disk, where it is prepared once, so that only used rows load."""
    path = graph_folder() / f"{digest(_FORMAT, model.revision, _TABLE).hex()}.npy"
    try:
        return _mapped(path)
    except (OSError, ValueError, EOFError):  # not there yet, or damaged
        with FileLock(path.with_suffix(".lock")), replacing(path) as scratch:
            log.info("Preparing %s, which happens once.", model.name)
            table = published_table(model)
            np.save(scratch, (table - table.mean(axis=0, dtype=np.float32)).astype(np.float16))
        return _mapped(path)


def _mapped(path: Path) -> Floats:
    return np.asarray(np.load(path, mmap_mode="r"))


def published_table(model: Model) -> Floats:
    """Read a model's table of token vectors as it is, without centring it."""
    import onnx
    from safetensors import safe_open

    graph = model.find("onnx/model.onnx")
    weights = graph or model.file("model.safetensors")
    try:
        if graph:
            tensors = onnx.load(graph).graph.initializer
            found = [onnx.numpy_helper.to_array(t) for t in tensors if t.name.endswith(_TABLE)]
        else:
            with safe_open(weights, "numpy") as stored:
                names = stored.keys()
                found = [stored.get_tensor(name) for name in names if name.endswith(_TABLE)]
    except Exception as error:  # a damaged file fails in each library's own way
        raise ModelError(f"Cannot load the model {model.name}: {error}") from error
    if not found:
        raise ModelError(f"The model {model.name} has no table of word embeddings. Choose another.")
    table: Floats = found[0]
    return table
