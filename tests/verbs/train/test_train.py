import json
import subprocess
import sys

import numpy as np
import pytest

from sumtrace.errors import InputError
from sumtrace.store.checkpoints import load_checkpoint
from sumtrace.verbs.train.prior import fit_lead
from sumtrace.verbs.train.run import train
from sumtrace.verbs.train.settings import Training
from sumtrace.verbs.train.validation import balanced, hold_out


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.mark.usefixtures("tiny")
def test_a_model_trained_on_two_files_summarizes_like_any_system(cli_json, invented, tmp_path):
    rows = invented(100, key_at=2)
    files = [write(tmp_path / "a.jsonl", rows[:50]), tmp_path / "b.jsonl"]
    write(files[1], [*rows[50:], {"id": "bare", "document_sentences": ["No reference here."]}])
    flags = ["--preset", "tiny", "--strategy", "only-position", "--epochs", 4, "--rounds", 3]
    trained = cli_json("train", *files, "--out", tmp_path / "model", *flags)
    assert trained["recipe"]["documents"] == 90
    assert trained["skipped"] == [{"id": "bare", "system": None, "reason": "no reference"}]
    source = tmp_path / "source.txt"
    source.write_text(" ".join(f"The ferry made {n} trips." for n in range(10)))
    system = f"checkpoint/{tmp_path / 'model'}"
    assert cli_json("summarize", source, "--system", system, "--sentences", 1)["selected"] == [2]


def test_the_prior_follows_where_the_references_come_from(invented, tmp_path):
    early, anywhere, late = (
        train(None, tmp_path / str(at), adapt_to=invented(50, at)).prior for at in (0, None, 9)
    )
    assert early.lead > 1 and abs(anywhere.lead) < 0.4 and late.lead < -1
    assert load_checkpoint(tmp_path / "0").about.prior == early
    assert early.references == 50


def test_the_fit_recovers_a_planted_strength_and_shrinks_a_small_sample():
    rng = np.random.default_rng(0)
    # Content that already favours the lead must not be counted as position.
    scores = [rng.normal(size=30) - 0.5 * np.log1p(np.arange(30)) for _ in range(600)]
    shares = [np.exp(each) / (1 + np.arange(30)) ** 0.8 for each in scores]
    sources = [rng.multinomial(1, each / each.sum()) for each in shares]
    assert fit_lead(scores, sources) == pytest.approx(0.8, abs=0.1)
    assert 0 < fit_lead([np.zeros(30)], [np.eye(30)[0]]) < 0.7
    assert fit_lead([np.zeros(30)], [np.zeros(30)]) == 0


def test_setting_a_prior_and_summarizing_import_no_torch(tmp_path):
    script = f"""
import sys
sys.modules["torch"] = None
import sumtrace
sumtrace.train(None, {str(tmp_path)!r}, lead_prior=50)
text = " ".join(f"The ferry made {{n}} trips." for n in range(10))
print(sumtrace.summarize(text, {f"checkpoint/{tmp_path}"!r}).selected[0])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == "0", done.stderr


def test_the_balanced_set_weighs_every_position_alike(invented, labelled):
    held = balanced(labelled(invented(400, key_at=0)))
    by_position = np.bincount([example.oracle.picks[0] for example in held.examples], held.weights)
    present = by_position[by_position > 0]
    assert len(present) > 5 and np.allclose(present, 1 / len(present))


def test_copies_of_a_document_stay_on_one_side(invented, labelled):
    kept, held = hold_out(2 * labelled(invented(30, None)))
    assert (len(kept), len(held)) == (54, 6)
    assert not {example.texts for example in kept} & {example.texts for example in held}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "Give a corpus"),
        (["--lead-prior", "nan"], "finite"),
        (["--lead-prior", 1, "--adapt-to", "x.jsonl"], "not both"),
        (["--lead-prior", 1, "--from", "nowhere"], "cannot read a checkpoint"),
        (["x.jsonl", "--from", "model"], "Leave out the corpus"),
        (["x.jsonl", "--preset", "huge"], "Choose from narrow, small, paper, lexical"),
        (["x.jsonl", "--rounds", 0], "one round or more"),
        (["x.jsonl", "--beta", "nan"], "beta"),
    ],
)
def test_bad_options_are_refused(cli, tmp_path, flags, message):
    result = cli("train", "--out", tmp_path / "model", *flags)
    assert result.exit_code == 2 and message in result.stderr


def test_a_model_is_replaced_only_when_asked(tmp_path):
    train(None, tmp_path, lead_prior=0.3)
    with pytest.raises(InputError, match="--overwrite"):
        train(None, tmp_path, lead_prior=0.6)
    assert load_checkpoint(tmp_path).about.prior.lead == 0.3
    assert train(None, tmp_path, lead_prior=0.6, overwrite=True).prior.lead == 0.6


@pytest.mark.usefixtures("tiny")
def test_corpora_that_cannot_be_learned_from_are_refused(invented, tmp_path):
    with pytest.raises(InputError, match="--reference-column"):
        train([{"document": "One. Two."}], tmp_path, Training(preset="tiny"))
    with pytest.raises(InputError, match="10 or more different documents"):
        train(invented(9, 0), tmp_path, Training(preset="tiny"))
