"""What each strategy minimizes. An objective holds whatever is needed in training only."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from sumtrace.verbs.train.adversary import Predictor, confusion, learn_positions
from sumtrace.verbs.train.batches import SentenceBatch
from sumtrace.verbs.train.networks import Network, Output

_WIDEST_GATE = 0.2  # chosen on validation data
_ROUGE_TEMPERATURE = 0.07


class OracleLoss(nn.Module):
    """Equation 1: each sentence's cross-entropy against the oracle."""

    @property
    def identity(self) -> str:
        """What tells its epochs from those of other objectives in the cache."""
        return type(self).__name__

    @property
    def mean_gate(self) -> float | None:
        """The mean of its gate since `begin`, if it has one."""
        return None

    def begin(self, number: int, states: Callable[[], list[Tensor]]) -> float | None:
        """Prepare for a round. An objective with an adversary returns its accuracy."""
        return None

    def forward(self, output: Output, batch: SentenceBatch) -> Tensor:
        return _cross_entropy(output.logits, batch)


class RankingLoss(OracleLoss):
    """A softmax over each document, which a log prior over positions can simply be added to.

    Half of the target is the oracle's picks. Half follows each sentence's own ROUGE, since a
    near miss is nearly as good as a pick.
    """

    def forward(self, output: Output, batch: SentenceBatch) -> Tensor:
        shares = output.logits.masked_fill(~batch.real, -1e4).log_softmax(dim=1)
        near = (batch.alone / _ROUGE_TEMPERATURE).masked_fill(~batch.real, -1e4).softmax(dim=1)
        picked = batch.labels / batch.labels.sum(dim=1, keepdim=True).clamp(min=1)
        return -(shares * (near + picked)).sum(dim=1).mean()


class LearnedMixin(OracleLoss):
    """Clark et al. (2019): a frozen position-only model is added through a learned gate.

    The summarizer sees position too, so any split of position's effect between it and the gated
    model has the same loss. The summarizer, which runs alone afterwards, lacks the gate's share of
    the effect. Clark et al.'s gate has no upper limit, and drifts to about 70% from any start, so
    this one is bounded. Their entropy penalty ("+H") is left out. Xing et al. do not name it, and
    where most labels are 0 it only opens the gate further.
    """

    def __init__(self, biased: Network) -> None:
        super().__init__()
        self.biased = biased.requires_grad_(False)
        self.gate = nn.Linear(biased.architecture.width, 1)
        nn.init.zeros_(self.gate.weight)
        nn.init.zeros_(self.gate.bias)
        self._gates: list[Tensor] = []

    @property
    def identity(self) -> str:
        return f"{super().identity} up to {_WIDEST_GATE}"

    @property
    def mean_gate(self) -> float:
        return float(torch.stack(self._gates).mean())

    def begin(self, number: int, states: Callable[[], list[Tensor]]) -> None:
        self._gates.clear()

    def forward(self, output: Output, batch: SentenceBatch) -> Tensor:
        gate = _WIDEST_GATE * self.gate(output.states)[..., 0].sigmoid()
        self._gates.append(gate.detach()[batch.real].mean())
        # With two classes, adding log-probabilities is adding logits.
        return _cross_entropy(output.logits + gate * self.biased(batch).logits, batch)


class Adversarial(OracleLoss):
    """Equation 3, against one frozen adversary drawn at each step from all those trained so far."""

    def __init__(self, beta: float, width: int, bins: int, rounds: int) -> None:
        super().__init__()
        self.beta, self.bins, self.trained = beta, bins, 0
        self.pool = nn.ModuleList(Predictor(width, bins) for _ in range(rounds))
        self.pool.requires_grad_(False)

    def begin(self, number: int, states: Callable[[], list[Tensor]]) -> float:
        adversary, accuracy = learn_positions(states(), self.bins)
        self.pool[number].load_state_dict(adversary.state_dict())
        self.trained = number + 1
        return accuracy

    def forward(self, output: Output, batch: SentenceBatch) -> Tensor:
        adversary = self.pool[int(torch.randint(self.trained, ()))]
        fooling = confusion(adversary(output.states[batch.real]))
        return self.beta * _cross_entropy(output.logits, batch) + (1 - self.beta) * fooling


def _cross_entropy(logits: Tensor, batch: SentenceBatch) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits[batch.real], batch.labels[batch.real])
