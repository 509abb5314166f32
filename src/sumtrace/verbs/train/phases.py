"""One phase of training: epochs, early stopping, and progress kept in the cache."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from safetensors.torch import load, save
from torch import Tensor, nn

from sumtrace.errors import ModelError
from sumtrace.metrics.rouge import Rouge
from sumtrace.protocols import Progress
from sumtrace.store.cache import Cache
from sumtrace.summarizers.selection import Selector
from sumtrace.types.base import Floats
from sumtrace.types.training import Epoch
from sumtrace.verbs.train.batches import by_length, collate
from sumtrace.verbs.train.examples import summary_size
from sumtrace.verbs.train.inputs import Item
from sumtrace.verbs.train.networks import Network, Output
from sumtrace.verbs.train.objectives import OracleLoss
from sumtrace.verbs.train.presets import TrainingPreset

_FEWEST_STEPS_TO_TRAVEL = 200
SENTENCES_FOR_AN_ADVERSARY = 12_000
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Phase:
    name: str
    epochs: int
    size: int  # documents in each
    first: int = 0  # how far into the stream of documents it begins
    shuffled: bool = False
    gain_travel: float = 0.0  # the gain's learning rate, times the steps that there are
    # None keeps the last epoch: validation ROUGE is no reason to undo part of a debiasing.
    patience: int | None = None


class EpochsInMemory(Cache):
    """Lets the models of one run share their pretraining when nothing may go to disk."""

    def __init__(self) -> None:
        super().__init__("training")
        self._entries: dict[bytes, bytes] = {}

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        return {key: self._entries[key] for key in keys if key in self._entries}

    def put(self, entries: Mapping[bytes, bytes]) -> None:
        self._entries |= entries


@dataclass(frozen=True)
class Trainer:
    items: Sequence[Item]
    validation: Sequence[Item]
    validation_weights: Floats
    preset: TrainingPreset
    language: str
    seed: int
    device: torch.device
    cache: Cache
    progress: Progress

    def run(self, phase: Phase, network: Network, objective: OracleLoss, key: bytes) -> list[Epoch]:
        """Train `network` in place. `key` stands for everything that decides the outcome.

        Every epoch seeds its own draws, so a resumed run ends with the same weights.
        """
        both = nn.ModuleDict({"network": network, "objective": objective}).to(self.device)
        free = [p for p in both.parameters() if p.requires_grad and p is not network.gain]
        groups: list[dict[str, Any]] = [
            {"params": free},
            {"params": [network.gain], "weight_decay": 0.0},
        ]
        optimizer = torch.optim.AdamW(groups, weight_decay=self.preset.weight_decay, fused=True)
        history, saved = _unpack(self.cache.get([key]).get(key))
        best = _part(saved, "best")
        if history:
            log.info("%s: found %d epochs in the cache.", phase.name, len(history))
        if latest := _part(saved, "latest"):
            both.load_state_dict(latest)
            moments = {i: own for i in range(len(free) + 1) if (own := _part(saved, f"adam.{i}"))}
            optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
        while not _finished(phase, history):
            history.append(self._epoch(phase, len(history), network, objective, optimizer))
            _report(phase, history)
            if phase.patience is None or _epochs_since_best(history) == 0:
                best = {name: tensor.clone() for name, tensor in both.state_dict().items()}
            parts = {"best": best}
            if not _finished(phase, history):
                parts["latest"] = both.state_dict()
                parts |= {f"adam.{i}": own for i, own in optimizer.state_dict()["state"].items()}
            if self.cache.enabled:
                self.cache.put({key: _pack(history, parts)})
        both.load_state_dict(best)
        return history

    def _epoch(
        self,
        phase: Phase,
        number: int,
        network: Network,
        objective: OracleLoss,
        optimizer: torch.optim.Optimizer,
    ) -> Epoch:
        start = phase.first + number * phase.size
        rng = np.random.default_rng([self.seed, start, 1])
        torch.manual_seed(int(rng.integers(2**31)))
        batches = list(by_length(self._stream(start, phase.size), self.preset.documents))
        order = rng.permutation(len(batches))
        accuracy = objective.begin(number, lambda: self._sample_states(network, rng))
        network.train()
        objective.eval()  # a frozen model inside it must not drop out
        steps, losses = phase.epochs * len(batches), []
        warm_up = min(self.preset.warm_up, steps / 10 + 1)
        rates = self.preset.rate, phase.gain_travel / max(steps, _FEWEST_STEPS_TO_TRAVEL)
        for done, index in enumerate(order):
            step = number * len(batches) + done
            schedule = min((step + 1) / warm_up, 1) * (1 - step / steps)
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * schedule
            batch = collate(batches[index], self.device, rng if phase.shuffled else None)
            output = network(batch)
            loss = objective(output, batch) + output.reader_loss
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            losses.append(loss.item())
            self.progress(phase.name, step + 1, steps)
        if not np.isfinite(losses).all():
            raise ModelError(f"{phase.name}: the loss is no longer finite. Try another --seed.")
        judged = phase.patience is not None or number + 1 == phase.epochs
        rouge = self._validate(network) if judged else None
        return Epoch(
            phase=phase.name,
            loss=float(np.mean(losses)),
            rouge=rouge,
            adversary_accuracy=accuracy,
            gate=objective.mean_gate,
        )

    def _stream(self, start: int, size: int) -> list[Item]:
        """Return a stretch of the corpus shuffled over and over, so short epochs cover it all."""
        count = len(self.items)
        passes = range(start // count, (start + size - 1) // count + 1)
        order = np.concatenate(
            [np.random.default_rng([self.seed, p]).permutation(count) for p in passes]
        )
        return [self.items[index] for index in order[start % count :][:size]]

    def _outputs(self, network: Network, items: Sequence[Item]) -> Iterator[tuple[Item, Output]]:
        network.eval()
        for members in by_length(items, self.preset.documents):
            with torch.no_grad():
                output = network(collate(members, self.device))
            for item, states, logits in zip(members, output.states, output.logits, strict=True):
                count = len(item.example.texts)
                yield item, Output(states[:count], logits[:count], 0.0)

    def _sample_states(self, network: Network, rng: np.random.Generator) -> list[Tensor]:
        sample, sentences = [], 0
        for index in rng.permutation(len(self.items)):
            sample.append(self.items[index])
            sentences += len(sample[-1].example.texts)
            if sentences >= SENTENCES_FOR_AN_ADVERSARY:
                break
        return [output.states for _, output in self._outputs(network, sample)]

    def _validate(self, network: Network) -> float:
        rouge = Rouge(self.language, ("rouge1", "rouge2"))
        count = summary_size([item.example for item in self.validation])
        scores = {}
        for item, output in self._outputs(network, self.validation):
            texts, logits = item.example.texts, output.logits.cpu().numpy()
            picks = Selector(texts).select(logits, count, network.architecture.selection)
            found = rouge.compare(item.example.reference, [texts[index] for index in picks])
            scores[id(item)] = 100 * np.mean(list(found.values()))
        return float(self.validation_weights @ [scores[id(item)] for item in self.validation])


def _epochs_since_best(history: Sequence[Epoch]) -> int:
    return len(history) - 1 - int(np.argmax([epoch.rouge or 0 for epoch in history]))


def _finished(phase: Phase, history: Sequence[Epoch]) -> bool:
    if history and phase.patience is not None and _epochs_since_best(history) >= phase.patience:
        return True
    return len(history) == phase.epochs


def _report(phase: Phase, history: Sequence[Epoch]) -> None:
    last = history[-1]
    note = f"{phase.name} {len(history)} of {phase.epochs}: loss {last.loss:.4f}"
    if last.adversary_accuracy is not None:
        note += f", new adversary's accuracy {last.adversary_accuracy:.1%}"
    if last.rouge is not None:
        note += f", balanced validation ROUGE {last.rouge:.2f}"
    log.info("%s", note)


def _pack(history: Sequence[Epoch], parts: dict[str, dict[str, Tensor]]) -> bytes:
    tensors = {f"{part}.{n}": t.cpu() for part, own in parts.items() for n, t in own.items()}
    return json.dumps([epoch.model_dump() for epoch in history]).encode() + b"\n" + save(tensors)


def _unpack(stored: bytes | None) -> tuple[list[Epoch], dict[str, Tensor]]:
    if stored is None:
        return [], {}
    history, _, tensors = stored.partition(b"\n")
    return [Epoch(**epoch) for epoch in json.loads(history)], load(tensors)


def _part(tensors: dict[str, Tensor], part: str) -> dict[str, Tensor]:
    prefix = f"{part}."
    return {name.removeprefix(prefix): t for name, t in tensors.items() if name.startswith(prefix)}
