"""The position predictor (Xing et al., section 2.2): an adversary in training, then a probe."""

import copy
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sumtrace.stats.bootstrap import ratio_estimate
from sumtrace.types.base import Floats, Ints
from sumtrace.verbs.train.result import Probe

_HIDDEN = 128
_SENTENCES_A_STEP = 256
_MOST_PASSES, _PATIENCE, _LEAST_GAIN = 50, 2, 0.005
_FEWEST_STEPS_A_PASS = 30
_HELD_OUT = 7  # one document in this many tells when the predictor has converged


class Predictor(nn.Module):
    """Its input is standardized, so an encoder cannot hide position just by making it small."""

    mean: Tensor
    spread: Tensor

    def __init__(self, width: int, bins: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.mlp = nn.Sequential(nn.Linear(width, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, bins))

    def forward(self, states: Tensor) -> Tensor:
        logits: Tensor = self.mlp((states - self.mean) / self.spread)
        return logits


def portions(count: int, bins: int) -> Ints:
    """Which of `bins` equal parts of a document holds the middle of each sentence."""
    return (2 * np.arange(count) + 1) * bins // (2 * count)


def learn_positions(documents: Sequence[Tensor], bins: int) -> tuple[Predictor, float]:
    """A new predictor trained to convergence on fixed states (equation 2), and its accuracy."""
    held_out = documents[::_HELD_OUT]
    rest = [states for i, states in enumerate(documents) if i % _HELD_OUT] or held_out
    (states, truth), (check, answers) = _labelled(rest, bins), _labelled(held_out, bins)
    predictor = Predictor(states.shape[1], bins).to(states.device)
    predictor.mean, predictor.spread = states.mean(dim=0), states.std(dim=0, correction=0) + 1e-6
    states = (states - predictor.mean) / predictor.spread
    optimizer = torch.optim.Adam(predictor.parameters(), 5e-3, fused=True)
    steps = max(_FEWEST_STEPS_A_PASS, len(states) // _SENTENCES_A_STEP)
    best, best_loss, accuracy, stale = predictor, np.inf, 0.0, 0
    for _ in range(_MOST_PASSES):
        for rows in torch.randint(len(states), (steps, _SENTENCES_A_STEP), device=states.device):
            optimizer.zero_grad()
            torch.autograd.backward(
                functional.cross_entropy(predictor.mlp(states[rows]), truth[rows])
            )
            optimizer.step()
        with torch.no_grad():
            logits = predictor(check)
        loss = float(functional.cross_entropy(logits, answers))
        stale = 0 if loss < best_loss - _LEAST_GAIN else stale + 1
        if loss < best_loss:
            best, best_loss = copy.deepcopy(predictor), loss
            accuracy = float((logits.argmax(dim=1) == answers).float().mean())
        if stale == _PATIENCE:
            break
    return best.requires_grad_(False), accuracy


def confusion(logits: Tensor) -> Tensor:
    """Cross-entropy against the uniform distribution, least when nothing can be told.

    Equation 3 prints a stray minus sign, which would push the output away from uniform.
    """
    return -logits.log_softmax(dim=-1).mean()


def probe(documents: Sequence[Floats], seed: int, bins: int = 10) -> Probe:
    """Train a new predictor on every other document's states, and test it on the rest."""
    tensors = [torch.from_numpy(states) for states in documents]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        predictor, _ = learn_positions(tensors[::2], bins)
    tested = tensors[1::2]
    truths = [portions(len(states), bins) for states in tested]
    guesses = [predictor(states).argmax(dim=1).numpy() for states in tested]
    right = np.array([np.sum(a == b) for a, b in zip(guesses, truths, strict=True)], dtype=float)
    sizes = np.array([len(truth) for truth in truths], dtype=float)
    chance = np.bincount(np.concatenate(truths)).max() / sizes.sum()
    return Probe(accuracy=ratio_estimate(right, sizes, seed, bounds=(0, 1)), chance=chance)


def _labelled(documents: Sequence[Tensor], bins: int) -> tuple[Tensor, Tensor]:
    truth = np.concatenate([portions(len(states), bins) for states in documents])
    return torch.cat(list(documents)).detach(), torch.from_numpy(truth).to(documents[0].device)
