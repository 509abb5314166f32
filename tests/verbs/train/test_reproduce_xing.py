"""`reproduce xing`, which stands here for the invented corpus and the tiny preset."""

import json
from collections import Counter

import pytest

import sumtrace
from sumtrace.errors import InputError
from sumtrace.verbs.reproduce.run import reproduce
from sumtrace.verbs.train.settings import Training

pytestmark = pytest.mark.usefixtures("tiny")
BRIEF = Training(preset="tiny", epochs=1, rounds=1, betas=(0.5, 0.9))
NO_PROBE = 19  # documents


@pytest.fixture(scope="module")
def corpora(invented):
    return {
        "train": invented(60, key_at=0),
        "validation": invented(12, key_at=None, seed=1),
        "cnndm": invented(NO_PROBE, key_at=0, seed=2),
    }


def test_the_command_writes_the_papers_tables_and_judges_its_claims(cli, invented, tmp_path):
    rows = {
        "train_a": invented(300, key_at=0),
        "train_b": invented(20, key_at=0, seed=3),
        "cnndm": invented(80, key_at=0, seed=1),
        "xsum": invented(80, key_at=9, seed=2),
    }
    flags = ["--preset", "tiny", "--epochs", 2, "--rounds", 1, "--beta", 0.9, "--seeds", 2]
    for name, own in rows.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, own)))
        flags += ["--corpus", f"{name.partition('_')[0]}={tmp_path / name}.jsonl"]
    done = cli("reproduce", "xing", *flags, "--limit", 310, "--out", tmp_path / "run")
    assert done.exit_code == 0, done.stderr
    assert done.stderr.index("This will take about") < done.stderr.index("Training beta-0.9")
    assert done.stderr.count("Reading id as the id") == 1

    result = sumtrace.load(tmp_path / "run")
    assert result.xing.models["basic-0"].recipe.documents == 279  # a tenth is held out
    table = result.xing.evaluation.corpora["xsum"].systems
    assert [row.rouge["mean"].paper for row in table.values()] == [
        *(9.96, 21.16, 10.32, 11.42, 9.91, 10.29, 10.47, 10.61)
    ]
    outcomes = {claim.name: claim.outcome for claim in result.claims}
    assert outcomes["position helps"] == "held", result.claims
    assert table["no-position"].rouge["mean"].against["basic"].low > 0
    assert outcomes["later content"] == "cannot be told"
    effects = result.xing.order_effects
    assert effects["no-position"].value == 0 < abs(effects["only-position"].value)
    written = {path.name for path in (tmp_path / "run").rglob("*")}
    assert {"rouge-1.md", "claims.csv", "histograms-2.svg", "report.html"} <= written


def test_a_stopped_run_resumes_and_a_seed_is_pretrained_once(corpora, tmp_path):
    steps, stops = Counter(), ["beta-0.9: Debiasing", "shuffling-1: Fine", "adversarial (seed 1)"]

    def progress(what, done, total):
        if stops and what.startswith(stops[0]):
            stops.pop(0)
            raise KeyboardInterrupt
        steps[what] += done == total

    def run(**options):
        return reproduce("xing", corpora, training=BRIEF, seeds=2, **options)

    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            run(out=tmp_path / "a", progress=progress)
    resumed = run(out=tmp_path / "a", progress=progress)
    pretrained = {what: count for what, count in steps.items() if "Pretraining" in what}
    shared = [what for what in pretrained if what.startswith(("beta", "basic", "adversarial"))]
    assert shared == ["beta-0.5: Pretraining", "basic-1: Pretraining"]
    assert set(pretrained.values()) == {1} and steps["basic (seed 0) on cnndm"] == 1
    assert resumed.xing == run(out=tmp_path / "b", cache=False, progress=progress).xing
    assert steps["beta-0.5: Pretraining"] == 2 and not steps["basic-0: Pretraining"]
    best = max(resumed.xing.beta_search, key=lambda trial: trial.rouge)
    assert resumed.xing.models["adversarial-1"].recipe.beta == resumed.xing.beta == best.beta
    assert len(resumed.xing.evaluation.corpora["cnndm"].systems["adversarial"].seed_means) == 2


def test_a_dry_run_trains_and_writes_nothing(corpora, tmp_path, own_cache):
    result = reproduce("xing", corpora, training=BRIEF, out=tmp_path / "run", dry_run=True)
    assert all(0 < step.least_seconds <= step.most_seconds for step in result.steps)
    assert "60 training documents" in result.steps[0].what and not result.claims
    assert not (tmp_path / "run").exists() and not (own_cache / "training.sqlite").exists()


def test_dev_is_for_validation_and_a_run_that_can_judge_nothing_says_so_first(invented, caplog):
    corpora = {name: invented(20, 0, seed) for seed, name in enumerate(("train", "dev", "test"))}
    training = sumtrace.Training(preset="tiny")
    steps = sumtrace.reproduce("xing", corpora, training=training, seeds=1, dry_run=True).steps
    assert "Score 6 models on 20 documents" in [step.what for step in steps]
    assert "No test corpus is named" in caplog.text and "With one seed" in caplog.text


def test_test_documents_in_the_training_corpus_are_warned_of(corpora, tmp_path):
    leaky = corpora | {"cnndm": corpora["train"][:5]}
    training = Training(preset="tiny", epochs=1, rounds=1)
    (warning,) = reproduce("xing", leaky, training=training, seeds=1, out=tmp_path).warnings
    assert warning.startswith("5 of the 5 documents of cnndm are also in the training corpus")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"corpora": {"cnndm": []}}, "--corpus train=PATH"),
        ({"corpora": {"../up": []}}, "cannot name a corpus"),
        ({"systems": "leed-3"}, "leed-3"),
        ({"method": "slow"}, "slow"),
        ({"training": Training(preset="huge")}, "huge"),
        ({"out": None}, "--out"),
    ],
)
def test_mistakes_are_refused_before_any_training(corpora, tmp_path, own_cache, change, message):
    given = {"corpora": corpora, "training": BRIEF, "out": tmp_path} | change
    with pytest.raises(InputError, match=message):
        reproduce("xing", **given)
    assert not (own_cache / "training.sqlite").exists()
