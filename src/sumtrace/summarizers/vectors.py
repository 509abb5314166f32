"""A vector for each sentence: the mean of its words' vectors."""

import functools
import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from sumtrace.backends.encoder import Encoder
from sumtrace.backends.hub import Model, locate
from sumtrace.backends.static import published_table
from sumtrace.backends.tokens import Tokens
from sumtrace.errors import InputError, ModelError
from sumtrace.summarizers.lexical import normalized
from sumtrace.text.words import words
from sumtrace.types.base import Floats
from sumtrace.types.settings import Runtime

_MINILM = "Xenova/all-MiniLM-L6-v2"
_SHORT_NAMES = {"minilm": f"hf/{_MINILM}", "contextual": f"contextual/{_MINILM}"}
_TEXTS_AT_ONCE = 2000

_Lookup = Callable[[list[str]], list[Floats]]  # for each text, a row for each known word


@dataclass(frozen=True)
class Vectors:
    spec: str  # finds the same vectors again, from any working folder
    revision: str
    lookup: _Lookup

    def embed(self, texts: Sequence[str]) -> Floats:
        """(sentences, width), rounded as the cache stores them. No known word gives zeros."""
        means = [
            rows.sum(axis=0) / max(len(rows), 1)
            for start in range(0, len(texts), _TEXTS_AT_ONCE)
            for rows in self.lookup([normalized(t) for t in texts[start : start + _TEXTS_AT_ONCE]])
        ]
        return np.array(means, dtype=np.float16)


def load_vectors(spec: str, runtime: Runtime) -> Vectors:
    kind, _, name = _SHORT_NAMES.get(spec, spec).partition("/")
    if Path(spec).expanduser().is_file() or kind not in _FROM_HUB or not name:
        path = Path(spec).expanduser().resolve()
        return Vectors(str(path), *_glove_file(path))
    if Path(name).expanduser().is_dir():
        name = str(Path(name).expanduser().resolve())
    return Vectors(f"{kind}/{name}", *_FROM_HUB[kind](name, runtime))


@functools.lru_cache(maxsize=1)
def _token_table(name: str, runtime: Runtime) -> tuple[str, _Lookup]:
    """The input embeddings of a Transformer."""
    model = locate(name)
    tokens, table = Tokens(model), published_table(model)
    return _fingerprint(table.data), lambda texts: [table[ids] for ids in tokens.ids(texts)]


def _contextual(name: str, runtime: Runtime) -> tuple[str, _Lookup]:
    encoder = Encoder(name, None, runtime)
    return encoder.model.revision, lambda texts: [each.vectors for each in encoder.encode(texts)]


def _word_model(name: str, runtime: Runtime) -> tuple[str, _Lookup]:
    """A sentence-transformers model of averaged words. It has no config.json to be located by."""
    model = locate(name) if Path(name).is_dir() else Model(name, "main")
    listing = model.file("0_WordEmbeddings/whitespacetokenizer_config.json")
    try:
        table = load_file(model.file("0_WordEmbeddings/model.safetensors"))["emb_layer.weight"]
        rows = {word: row for row, word in enumerate(json.loads(listing.read_bytes())["vocab"])}
    except (SafetensorError, ValueError, KeyError) as error:
        raise ModelError(f"Cannot load the model {name}: {error}") from error
    return _fingerprint(table.data), lambda texts: [
        table[[rows[word] for word in words(text) if word in rows]] for text in texts
    ]


def _glove_file(path: Path) -> tuple[str, _Lookup]:
    """A line is parsed only when its word is met: most of a file's 400,000 never are."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path}: cannot read the word vectors ({error.strerror}). Give a GloVe text file, "
            "minilm, lexical, contextual, hf/MODEL, glove/MODEL or contextual/MODEL."
        ) from error
    lines = content.removeprefix(b"\xef\xbb\xbf").splitlines()
    numbers: dict[bytes, int] = {}
    for number, line in enumerate(lines):
        if line.count(b" ") > 1:  # not a blank line, nor word2vec's header
            numbers.setdefault(line[: line.index(b" ")], number)
    if not numbers:
        raise InputError(f"{path}: expected a word and its numbers on each line, as GloVe has.")
    first = next(iter(numbers.values()))
    width = len(lines[first].split()) - 1

    @functools.cache
    def vector(number: int) -> Floats:
        try:
            values = np.array(lines[number].split()[1:], dtype=np.float32).reshape(width)
            return np.asarray_chkfinite(values)
        except ValueError as error:
            raise InputError(
                f"{path}, line {number + 1}: expected a word and {width} numbers. Give an "
                "unzipped GloVe text file."
            ) from error

    def rows(text: str) -> Floats:
        found = (numbers.get(word.encode()) for word in words(text))
        return np.array([vector(n) for n in found if n is not None]).reshape(-1, width)

    vector(first)
    return _fingerprint(content), lambda texts: list(map(rows, texts))


def _fingerprint(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


_FROM_HUB: dict[str, Callable[[str, Runtime], tuple[str, _Lookup]]] = {
    "hf": _token_table,
    "glove": _word_model,
    "contextual": _contextual,
}
