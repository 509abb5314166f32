"""The networks of verbs/train/networks.py, run in NumPy on one source at a time."""

from collections.abc import Callable

import numpy as np

from sumtrace.store.checkpoints import Weights
from sumtrace.summarizers.lexical import Words
from sumtrace.types.base import Floats
from sumtrace.types.training import Architecture

_ATTENTION_CELLS = 2**24  # at once, so that memory grows only linearly with the source


def position_encodings(count: int, width: int) -> Floats:
    """Vaswani et al.'s sinusoids, which exist for any length."""
    angles = np.arange(count)[:, None] / 10_000 ** (np.arange(0, width, 2) / width)
    waves = np.stack([np.sin(angles), np.cos(angles)], axis=-1)
    return waves.reshape(count, width).astype(np.float32)


def encode(architecture: Architecture, weights: Weights, inputs: Words | Floats) -> Floats:
    """The paper's H: a row for each sentence, and all that the head sees."""
    if isinstance(inputs, Words):
        states = _read_words(weights, inputs)
    else:
        standard = (inputs - weights["reader.mean"]) / weights["reader.spread"]
        states = _linear(weights, "reader.project", standard)
    if not architecture.sees_content:
        states = np.zeros_like(states)
    if architecture.sees_position:
        states += position_encodings(*states.shape)
    for layer in range(architecture.layers):
        states = LAYERS[architecture.encoder](architecture, weights, f"layers.{layer}", states)
    return states * _relu(weights["gain"])


def score(weights: Weights, states: Floats) -> Floats:
    """Each sentence's logit."""
    return _linear(weights, "head.2", _relu(_linear(weights, "head.0", states)))[:, 0]


def _read_words(weights: Weights, words: Words) -> Floats:
    described = np.hstack([weights["reader.table.weight"][words.rows], words.word_features])
    hidden = _relu(_linear(weights, "reader.word", described))
    kept = 0.5 + 0.5 * np.tanh(_linear(weights, "reader.kept", hidden) / 2)
    sizes = np.bincount(words.sentence)
    totals = np.add.reduceat(np.hstack([hidden, kept, kept**2])[words.word], sizes.cumsum() - sizes)
    means = totals / sizes[:, None].astype(np.float32)
    parts = [
        words.sentence_features,
        2 * means[:, :-2],
        4 * (means - means.mean(axis=0))[:, :-2],
        hidden[words.opening],
        4 * means[:, -2:],
        np.log1p(totals[:, -2:]),
    ]
    return _linear(weights, "reader.project", np.hstack(parts))


def _feedforward(architecture: Architecture, weights: Weights, name: str, states: Floats) -> Floats:
    inner = _relu(_linear(weights, f"{name}.linear1", states))
    return _norm(weights, f"{name}.norm2", states + _linear(weights, f"{name}.linear2", inner))


def _transformer(architecture: Architecture, weights: Weights, name: str, states: Floats) -> Floats:
    count, heads = len(states), architecture.heads
    projected = states @ weights[f"{name}.self_attn.in_proj_weight"].T
    projected += weights[f"{name}.self_attn.in_proj_bias"]
    queries, keys, values = projected.reshape(count, 3, heads, -1).transpose(1, 2, 0, 3)
    step = max(1, _ATTENTION_CELLS // (count * heads))
    mixed = []
    for start in range(0, count, step):
        match = queries[:, start : start + step] @ keys.mT / keys.shape[-1] ** 0.5
        attention = np.exp(match - match.max(axis=-1, keepdims=True))
        mixed.append(attention @ values / attention.sum(axis=-1, keepdims=True))
    joined = np.concatenate(mixed, axis=1).transpose(1, 0, 2).reshape(states.shape)
    attended = states + _linear(weights, f"{name}.self_attn.out_proj", joined)
    return _feedforward(architecture, weights, name, _norm(weights, f"{name}.norm1", attended))


def _linear(weights: Weights, name: str, inputs: Floats) -> Floats:
    outputs: Floats = inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]
    return outputs


def _norm(weights: Weights, name: str, inputs: Floats) -> Floats:
    centred = inputs - inputs.mean(axis=-1, keepdims=True)
    unit = centred / np.sqrt(np.mean(centred**2, axis=-1, keepdims=True) + 1e-5)
    outputs: Floats = unit * weights[f"{name}.weight"] + weights[f"{name}.bias"]
    return outputs


def _relu(inputs: Floats) -> Floats:
    return np.maximum(inputs, 0)


# A new encoder is a line here and a line in verbs/train/networks.py. A test holds them equal.
LAYERS: dict[str, Callable[[Architecture, Weights, str, Floats], Floats]] = {
    "transformer": _transformer,
    "feedforward": _feedforward,
}
