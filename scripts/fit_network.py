"""Fitting a `Network`: trained with torch, run without it."""

from dataclasses import dataclass

import numpy as np
import torch
from fit_examples import Examples
from sklearn.linear_model import LogisticRegression

from sumtrace.attribution.calibration import FittedModel, Input

BATCH = 1024
RATE = 6e-3


@dataclass(frozen=True)
class Training:
    """How one network is fitted."""

    hidden: int
    steps: int = 1500
    decay: float = 0.3
    noise: float = 0.4  # added to standardized features, so that none is relied on alone


def fit_network(examples: Examples, weight: np.ndarray, training: Training) -> FittedModel:
    """Minimize the weighted cross-entropy, and return the network in the features' own units."""
    values = examples.values.astype(np.float32)
    low, high = values.min(axis=0), values.max(axis=0)
    mean, scale = values.mean(axis=0, dtype=np.float64), values.std(axis=0, dtype=np.float64) + 1e-3
    given = [(values - mean) / scale, examples.target, weight]
    tensors = [torch.tensor(each, dtype=torch.float32) for each in given]
    layer, outputs = _descend(*tensors, training)
    # The last column of a layer holds its intercepts, and the first row the direct slopes.
    slopes = layer[:, :-1] / scale
    intercepts = layer[:, -1] - slopes @ mean

    # Noise makes a network timid, so its scale and offset are fitted again on clean features.
    network = _network(examples.names, low, high, slopes, intercepts, outputs)
    logits = network.stacked_logits(values.T)[:, None]
    (stretch,), offset = _logistic(logits, examples.target, weight, 1e4)
    slopes[0] *= stretch
    intercepts[0] = intercepts[0] * stretch + offset
    return _network(examples.names, low, high, slopes, intercepts, outputs * stretch)


def regress(examples: Examples) -> FittedModel:
    """Fit a network with no hidden units. Its inputs are few, and are not held to their range."""
    values = examples.values.astype(np.float64)
    mean, scale = values.mean(axis=0), values.std(axis=0) + 1e-3
    slopes, intercept = _logistic((values - mean) / scale, examples.target, examples.weight, 1)
    intercepts, far = np.array([intercept - slopes / scale @ mean]), np.full(len(mean), 20)
    return _network(examples.names, -far, far, slopes[None] / scale, intercepts, np.zeros(0))


def averaged(first: FittedModel, second: FittedModel) -> FittedModel:
    """Return a network whose log-odds are the mean of two. `first` has all `second`'s inputs."""
    absent = (0.0,) * len(second.intercepts)

    def joined(ours: tuple[float, ...], theirs: tuple[float, ...]) -> tuple[float, ...]:
        return round((ours[0] + theirs[0]) / 2, 4), *ours[1:], *theirs[1:]

    inputs = {}
    for name, own in first.inputs.items():
        other = second.inputs[name].slopes if name in second.inputs else absent
        inputs[name] = Input(low=own.low, high=own.high, slopes=joined(own.slopes, other))
    outputs = [round(each / 2, 4) for each in (*first.outputs, *second.outputs)]
    intercepts = joined(first.intercepts, second.intercepts)
    return FittedModel(inputs=inputs, intercepts=intercepts, outputs=outputs)


def _descend(
    values: torch.Tensor, target: torch.Tensor, weight: torch.Tensor, training: Training
) -> tuple[np.ndarray, np.ndarray]:
    torch.manual_seed(0)
    layer = torch.nn.Linear(values.shape[1], 1 + training.hidden)
    outputs = torch.nn.Parameter(torch.randn(training.hidden) * 0.1)
    with torch.no_grad():
        layer.weight[0], layer.bias[0] = 0, torch.logit(weight @ target / weight.sum())
    groups = [{"params": [layer.weight, outputs]}, {"params": [layer.bias], "weight_decay": 0}]
    optimizer = torch.optim.AdamW(groups, weight_decay=training.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, training.steps, pct_start=0.1)
    chance = weight**0.3  # heavy rows are drawn more often, and weigh less each time
    batches = torch.multinomial(chance, training.steps * BATCH, replacement=True).view(-1, BATCH)
    weight = weight / chance * chance.sum() / weight.sum()
    noise = training.noise * torch.randn(8 * BATCH, values.shape[1])
    for rows, start in zip(batches, torch.randint(7 * BATCH, (training.steps,)), strict=True):
        units = layer(values[rows] + noise[start : start + BATCH])
        logits = units[:, 0] + units[:, 1:].relu() @ outputs
        loss = torch.nn.functional.binary_cross_entropy_with_logits
        optimizer.zero_grad()
        loss(logits, target[rows], weight[rows]).backward()
        optimizer.step()
        schedule.step()
    joined = torch.cat([layer.weight, layer.bias[:, None]], dim=1)
    return joined.detach().double().numpy(), outputs.detach().double().numpy()


def _logistic(
    values: np.ndarray, target: np.ndarray, weight: np.ndarray, freedom: float
) -> tuple[np.ndarray, float]:
    """Return the slopes and intercept of a ridge regression. A soft target is two examples."""
    both = np.r_[weight * target, weight * (1 - target)] / weight.mean()
    model = LogisticRegression(C=freedom, solver="newton-cholesky")
    model.fit(np.tile(values, (2, 1)), np.repeat([1, 0], len(values)), both)
    return model.coef_[0], float(model.intercept_[0])


def _network(
    names: np.ndarray, low: np.ndarray, high: np.ndarray, *weights: np.ndarray
) -> FittedModel:
    slopes, intercepts, outputs = (each.round(4) for each in weights)
    ends = np.c_[low, high].astype(np.float64).round(4).tolist()
    inputs = {
        str(name): Input(low=low, high=high, slopes=own)
        for name, (low, high), own in zip(names, ends, slopes.T.tolist(), strict=True)
    }
    return FittedModel(inputs=inputs, intercepts=intercepts.tolist(), outputs=outputs.tolist())
