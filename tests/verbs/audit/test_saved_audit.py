from pathlib import Path

import pytest

import sumtrace
from sumtrace import Comparison, InputError

OLD = Path(__file__).parents[2] / "stored" / "runs-1" / "audit"
KEPT = {"systems", "reference", "skipped", "documents", "corpus", "breakdowns", "margin", "ranking"}


def test_a_saved_run_gives_the_same_audit_again(sample, tmp_path):
    sample[0]["summaries"]["front-loader"] = ""
    sample[1]["summaries"]["front-loader"] = "Parliament voted to abolish inheritance tax."
    sample[2]["document"] = " "
    sample[3]["document"] = "Ada: The kiln cracked.\nBo: I will order bricks.\nAda: Thanks."
    sample[3]["reference"] = "The kiln cracked."
    asked = Comparison(baseline="lead-2", margin=0.03, by=("topic",))
    cut = sumtrace.Generation(max_words=40)
    first = sumtrace.audit(sample, ["lead-2"], comparison=asked, generation=cut, out=tmp_path)
    again = sumtrace.audit(tmp_path)
    unsaved = {"systems": {"__all__": {"set_aside"}}}  # a run keeps no preambles
    first, again = (each.model_dump(include=KEPT, exclude=unsaved) for each in (first, again))
    assert again == first


def test_a_run_of_the_first_release_is_audited_with_todays_method(cli_json):
    old, new = sumtrace.load(OLD), cli_json("audit", OLD)
    assert new["documents"] == old.documents
    assert new["systems"].keys() == old.systems.keys()
    assert all(system["summaries"] for system in new["systems"].values())


def test_a_run_without_text_says_so(sample, tmp_path):
    sumtrace.audit(sample, limit=2, method="bigram", out=tmp_path)
    assert (tmp_path / "to-label.csv").exists()
    sumtrace.audit(sample, limit=2, method="bigram", out=tmp_path, keep_text=False, overwrite=True)
    assert not (tmp_path / "to-label.csv").exists()
    with pytest.raises(InputError, match="--no-text"):
        sumtrace.audit(tmp_path)


def test_a_run_keeps_its_language(sample, tmp_path):
    sumtrace.audit(sample, limit=2, method=sumtrace.Method("bigram", language="de"), out=tmp_path)
    assert sumtrace.audit(tmp_path, method="bigram").signature.language == "de"


def test_a_flag_that_was_given_wins_even_at_its_default(sample, tmp_path, cli_json):
    wide = Comparison(margin=0.1, middle_margin=0.2)
    sumtrace.audit(sample, limit=2, method="bigram", comparison=wide, out=tmp_path)
    again = cli_json("audit", tmp_path, "--method", "bigram", "--margin", 0.02)
    assert (again["margin"], again["middle_margin"]) == (0.02, 0.2)
    again = sumtrace.audit(tmp_path, method="bigram", comparison=Comparison(middle_margin=0.05))
    assert (again.margin, again.middle_margin) == (0.1, 0.05)
