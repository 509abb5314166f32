import json
import shutil
from pathlib import Path

import pytest

from sumtrace.errors import InputError
from sumtrace.store.checkpoints import load_checkpoint, save_checkpoint
from sumtrace.summarizers.trained import SentenceScorer

# Written by release 0.1.0 from the invented sample corpus. Never write it again.
FORMAT_1 = Path(__file__).with_name("checkpoint-format-1")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "model")


def edit(folder, change):
    about = json.loads((folder / "model.json").read_text())
    change(about)
    (folder / "model.json").write_text(json.dumps(about))


def test_format_1_still_gives_the_scores_that_it_gave(tmp_path):
    save_checkpoint(tmp_path, load_checkpoint(FORMAT_1))
    scorer = SentenceScorer(load_checkpoint(tmp_path / "model.json"))
    texts = ["The council met on Monday.", "It said the ferry would cost $40.", "The ferry is new!"]
    scores = scorer.score(scorer.encode(scorer.read(texts)))
    assert scores == pytest.approx([-0.8963, -0.8910, -1.0548], abs=1e-3)


def test_the_prior_may_be_edited_by_hand(folder):
    edit(folder, lambda about: about["prior"].update(lead=0.7))
    assert load_checkpoint(folder).about.prior.lead == 0.7


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda f: edit(f, lambda about: about.update(format=2)), "Upgrade sumtrace"),
        (lambda f: edit(f, lambda about: about["architecture"].update(layers=9)), "damaged"),
        (lambda f: edit(f, lambda about: about.pop("recipe")), "damaged"),
        (lambda f: (f / "model.json").write_text("[1"), "damaged"),
        (lambda f: (f / "model.safetensors").write_bytes(b"cut short"), "damaged"),
        (lambda f: (f / "model.safetensors").unlink(), "model.safetensors"),
    ],
)
def test_a_newer_or_damaged_checkpoint_is_named(folder, spoil, message):
    spoil(folder)
    with pytest.raises(InputError, match=message):
        load_checkpoint(folder)
