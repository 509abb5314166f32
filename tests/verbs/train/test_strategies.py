# ruff: noqa: E402
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from sumtrace.store.cache import Cache
from sumtrace.summarizers import networks as numpy_networks
from sumtrace.summarizers.trained import SentenceScorer
from sumtrace.summarizers.vectors import load_vectors
from sumtrace.types.settings import Runtime
from sumtrace.verbs.train import networks, strategies
from sumtrace.verbs.train.adversary import confusion, portions, probe
from sumtrace.verbs.train.batches import collate
from sumtrace.verbs.train.examples import quiet
from sumtrace.verbs.train.objectives import Adversarial, LearnedMixin
from sumtrace.verbs.train.phases import Phase, Trainer
from sumtrace.verbs.train.presets import PRESETS, architecture_for
from sumtrace.verbs.train.settings import Strategy, Training

pytestmark = pytest.mark.usefixtures("tiny")
CPU = torch.device("cpu")
BRIEF = Training(preset="tiny", epochs=2, epoch_size=32, rounds=2, round_size=16)


@pytest.fixture(scope="module")
def data(invented, labelled, glove):
    training, validation = labelled(invented(400, key_at=0)), labelled(invented(30, 0, seed=1))
    return strategies.prepare(
        training, validation, load_vectors(str(glove), Runtime()), False, quiet
    )


@pytest.fixture(scope="module")
def few(data):
    return replace(data, items=data.items[:40])


def fit(data, training, cache=False, progress=quiet):
    return strategies.fit(data, training, CPU, cache, progress)


def network_for(data, training):
    shape = architecture_for(training)
    return networks.Network(shape, strategies._reader(data, shape.width), 0.0)


def same(first, second):
    return all(np.array_equal(first[name], second[name]) for name in first)


def test_basic_learns_the_shortcut_and_adversarial_does_not(data, invented, labelled):
    anywhere = labelled(invented(200, key_at=None, seed=2))
    training = Training(preset="tiny", epochs=2, rounds=8, round_size=240, betas=(0.5,))
    first, right, probed = {}, {}, {}
    for strategy in ("basic", "adversarial"):
        scorer = SentenceScorer(fit(data, replace(training, strategy=strategy), cache=True))
        states = [scorer.encode(scorer.read(example.texts)) for example in anywhere]
        picks = np.array([scorer.score(each).argmax() for each in states])
        first[strategy] = np.mean(picks == 0)
        right[strategy] = np.mean(picks == [example.oracle.picks[0] for example in anywhere])
        probed[strategy] = probe(states, 0).accuracy.value
    assert first["basic"] > 0.8
    assert first["adversarial"] < 0.4
    assert right["adversarial"] > right["basic"] + 0.2
    assert probed["adversarial"] < (probed["basic"] + 0.1) / 2


@pytest.mark.parametrize("strategy", get_args(Strategy))
def test_each_strategy_sees_what_its_name_says(few, strategy):
    scorer = SentenceScorer(fit(few, replace(BRIEF, strategy=strategy)))
    texts, other = (item.example.texts for item in few.items[:2])
    forward, backward, different = (
        scorer.score(scorer.encode(scorer.read(each))) for each in (texts, texts[::-1], other)
    )
    blind = np.allclose(forward, backward[::-1], atol=1e-5)
    assert blind == (strategy in ("no-position", "content"))
    assert np.allclose(forward, different) == (strategy == "only-position")


def test_each_phase_leaves_the_frozen_weights_unchanged(few):
    network, objective = network_for(few, BRIEF), Adversarial(0.5, 16, 10, rounds=2)
    begin, seen = objective.begin, []

    def watched(number, states):
        seen.append((networks.weights_of(network), networks.weights_of(objective.pool[0])))
        accuracy = begin(number, states)
        seen.append((networks.weights_of(network), networks.weights_of(objective.pool[0])))
        return accuracy

    objective.begin = watched
    trainer_for(few).run(Phase("debiasing", 2, 16), network, objective, b"")
    encoders, adversaries = zip(*seen, strict=True)
    assert same(encoders[0], encoders[1]) and not same(adversaries[0], adversaries[1])
    assert not same(encoders[1], encoders[2]) and same(adversaries[1], adversaries[2])
    assert same(encoders[2], encoders[3]) and same(adversaries[2], adversaries[3])
    assert not same(adversaries[3], networks.weights_of(objective.pool[1]))


def trainer_for(data):
    parts = data.items, data.validation, data.validation_weights
    return Trainer(*parts, PRESETS["tiny"], "en", 0, CPU, Cache("none", enabled=False), quiet)


def test_the_mixins_position_model_stays_frozen_while_its_gate_learns(few):
    objective = LearnedMixin(network_for(few, replace(BRIEF, strategy="only-position")))
    biased, gate = networks.weights_of(objective.biased), networks.weights_of(objective.gate)
    trainer_for(few).run(Phase("mixin", 1, 32), network_for(few, BRIEF), objective, b"")
    assert same(biased, networks.weights_of(objective.biased))
    assert not same(gate, networks.weights_of(objective.gate))


def test_the_mixin_is_a_product_of_experts_whose_gate_cannot_open_wide(few):
    batch = collate(few.items[:4], CPU)
    blind = network_for(few, replace(BRIEF, strategy="only-position"))
    output, objective = network_for(few, BRIEF)(batch), LearnedMixin(blind)
    loss = objective(output, batch)

    def log_probabilities(logits):
        return torch.stack([1 - logits.sigmoid(), logits.sigmoid()], dim=-1)[batch.real].log()

    gated = objective.mean_gate * log_probabilities(blind(batch).logits)
    labels = batch.labels[batch.real].long()
    expected = torch.nn.functional.cross_entropy(log_probabilities(output.logits) + gated, labels)
    assert loss.item() == pytest.approx(expected.item(), abs=1e-5)
    torch.nn.init.constant_(objective.gate.bias, 50)
    objective.begin(1, list)
    objective(output, batch)
    assert objective.mean_gate == pytest.approx(0.2)


def test_the_adversarial_loss_is_least_at_uniform():
    assert confusion(torch.zeros(1, 10)) == pytest.approx(np.log(10))
    assert confusion(torch.eye(10)) > np.log(10)
    assert portions(5, 10).tolist() == [1, 3, 5, 7, 9]


@pytest.mark.parametrize("encoder", sorted(networks.LAYERS | numpy_networks.LAYERS))
@pytest.mark.parametrize("lexical", [False, True])
@pytest.mark.parametrize("strategy", ["basic", "only-position"])
def test_padding_changes_no_score_and_numpy_equals_torch(
    invented, labelled, glove, encoder, lexical, strategy, monkeypatch
):
    monkeypatch.setattr(numpy_networks, "_ATTENTION_CELLS", 100)
    examples = labelled([invented(1, None, n, sentences=n)[0] | {"id": n} for n in (1, 4, 17, 9)])
    vectors = None if lexical else load_vectors(str(glove), Runtime())
    data = strategies.prepare(examples, examples, vectors, False, quiet)
    training = replace(
        BRIEF, strategy=strategy, encoder=encoder, vectors="lexical" if lexical else None
    )
    checkpoint = fit(data, training)
    network, scorer = network_for(data, training).eval(), SentenceScorer(checkpoint)
    network.load_state_dict({k: torch.tensor(checkpoint.weights[k]) for k in network.state_dict()})
    together = network(collate(data.items, CPU)).logits.detach().numpy()
    for item, padded in zip(data.items, together, strict=True):
        alone = network(collate([item], CPU)).logits.detach().numpy()[0]
        without_torch = scorer.score(scorer.encode(scorer.read(item.example.texts)))
        np.testing.assert_allclose(padded[: len(alone)], alone, atol=1e-4)
        np.testing.assert_allclose(without_torch, alone, atol=1e-4)


def test_the_transformer_learns_as_torchs_own_layer_does():
    shape = PRESETS["small"].shape
    ours = networks.LAYERS["transformer"](shape, 0.0)
    stock = torch.nn.TransformerEncoderLayer(
        shape.width, shape.heads, shape.inner_width, 0.0, batch_first=True
    )
    stock.load_state_dict(ours.state_dict())
    states, target = torch.randn(2, 3, 7, shape.width, generator=torch.Generator().manual_seed(0))
    padding = torch.arange(7) >= torch.tensor([[7], [4], [1]])
    for layer in (ours, stock):
        (layer(states, src_key_padding_mask=padding) * target).sum().backward()
    for own, theirs in zip(ours.parameters(), stock.parameters(), strict=True):
        torch.testing.assert_close(own.grad, theirs.grad, atol=1e-4, rtol=1e-4)


def test_shuffling_moves_labels_with_their_sentences(few):
    plain, mixed = collate(few.items, CPU), collate(few.items, CPU, np.random.default_rng(0))
    assert mixed.labels[:, 0].mean() < 0.4 < plain.labels[:, 0].mean()
    assert mixed.index[mixed.labels > 0].tolist() == plain.index[plain.labels > 0].tolist()


@pytest.mark.parametrize("strategy", ["adversarial", "learned-mixin"])
def test_a_run_stopped_again_and_again_ends_with_the_same_weights(few, strategy):
    training = replace(BRIEF, strategy=strategy)
    steps, resumed, stops = set(), None, 0

    def stop_at_each_new_step(what, done, total):
        if (what, done) not in steps:
            steps.add((what, done))
            raise KeyboardInterrupt

    while resumed is None:
        try:
            resumed = fit(few, training, True, stop_at_each_new_step)
        except KeyboardInterrupt:
            stops += 1
    assert stops >= 6
    assert same(resumed.weights, fit(few, training).weights)
    repeated = []
    fit(few, training, True, lambda *step: repeated.append(step))
    assert not repeated
    assert not same(resumed.weights, fit(few, replace(training, seed=1), True).weights)


def test_pretraining_stops_early_and_keeps_its_best_epoch(few, monkeypatch):
    scores, weights = iter([1.0, 3.0, 2.0, 2.5, 9.0]), []

    def validate(self, network):
        weights.append(networks.weights_of(network))
        return next(scores)

    monkeypatch.setattr(Trainer, "_validate", validate)
    checkpoint = fit(few, replace(BRIEF, strategy="basic", epochs=9, rounds=0))
    assert [epoch.rouge for epoch in checkpoint.about.history] == [1.0, 3.0, 2.0, 2.5]
    assert same(checkpoint.weights, weights[1])


def test_the_search_keeps_the_beta_that_validates_best(few, monkeypatch):
    scores = iter([1.0, 2.0, 5.0, 3.0])
    monkeypatch.setattr(Trainer, "_validate", lambda self, network: next(scores))
    about = fit(few, replace(BRIEF, epochs=1, rounds=1, betas=(0.1, 0.5, 0.9))).about
    assert about.beta_search == {"0.1": 2.0, "0.5": 5.0, "0.9": 3.0}
    assert about.recipe.beta == 0.5
