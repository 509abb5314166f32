import re

import pytest

import sumtrace


@pytest.mark.usefixtures("real_entailment")
def test_the_demo_chooses_a_prompt_and_repairs_the_others(cli, tmp_path):
    done = cli("demo", "--samples", tmp_path, "--out", tmp_path / "run")
    assert "a script stands in for the model" in done.stderr
    text = " ".join(done.stdout.split())
    steps = "Ship careful", "it left out", "List every action item", "it wrote", "repaired/short"
    assert sorted(steps, key=text.index) == list(steps)
    kept = {name: int(share) for name, share in re.findall(r"- (\S+) keeps (\d+)%", text)}
    assert kept["short"] < 20
    assert kept["repaired/short"] > 80

    audit = sumtrace.load(tmp_path / "run")
    assert (audit.winner, audit.reference) == ("careful", None)
    assert [name for name, system in audit.systems.items() if system.dropped] == ["short"]
    assert [name for name, system in audit.systems.items() if system.error_rate.low] == ["hasty"]
    assert "Ship careful" in (tmp_path / "run" / "report.html").read_text(encoding="utf-8")


def test_the_demo_runs_with_no_entailment_model_and_says_so(cli, cli_json):
    assert "was not read for errors" in cli("demo", "--entailment", "none").stdout
    assert cli_json("demo", "--entailment", "none")["systems"]["short"]["dropped"] == ["commitment"]
