import sys

import pytest

from sumtrace.errors import InputError, ModelError
from sumtrace.verbs.summarize.run import summarize

SENTENCES = ["Fog closed the port.", "The ferry waited.", "It sailed at noon.", "Nobody minded."]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "source.txt"
    path.write_text(" ".join(SENTENCES))
    return path


@pytest.mark.parametrize("flags", [(), ("--system", "textrank"), ("--system", "random")])
def test_an_extract_names_its_sentences(path, cli_json, flags):
    found = cli_json("summarize", path, "--sentences", 2, *flags)
    assert len(found["selected"]) == 2
    assert found["summary"].splitlines() == [SENTENCES[index] for index in found["selected"]]


def test_plain_output_is_only_the_summary(path, cli):
    result = cli("summarize", path, "--system", "tail-2", "--sentences", 1)
    assert result.stdout == "It sailed at noon.\nNobody minded.\n"
    assert "--sentences does not apply" in result.stderr


def test_a_functions_thinking_is_left_out():
    result = summarize(SENTENCES, lambda text: "<think>Hm.</think>\n- The ferry was late.")
    assert (result.summary, result.selected) == ("- The ferry was late.", None)


def test_what_a_function_prints_stays_off_stdout(path, cli_json, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    module = path.with_name("talkative.py")
    module.write_text("print('loads')\ndef run(text):\n    print('runs')\n    return text[:20]")
    found = cli_json("summarize", path, "--system", f"python/{module}:run")
    assert found["summary"] == SENTENCES[0]


def test_nothing_in_and_nothing_out():
    with pytest.raises(InputError, match="no sentences"):
        summarize(" ", "lead-1")
    with pytest.raises(ModelError, match="empty summary"):
        summarize(SENTENCES, lambda text: "")
