import json

import pytest

import sumtrace


def log():
    for goods in ("Rope", "Tar", "Canvas"):
        asked = f"Summarize this for the purser.\n\n{goods} came late. We have run out of it."
        reply = f"Here is a summary for the purser:\n{goods} came late."
        turns = (("user", asked), ("assistant", reply))
        yield {"model": "m", "messages": [{"role": r, "content": text} for r, text in turns]}


@pytest.mark.parametrize("keep_text", [True, False])
def test_what_is_removed_is_saved_and_shown(tmp_path, keep_text):
    sumtrace.audit(list(log()), method="bigram", out=tmp_path / "run", keep_text=keep_text)
    removed = json.loads((tmp_path / "run/run.json").read_text())["result"]["removed"]
    assert [tuple(each.values()) for each in removed] == [
        ("instruction", None, 3, ["Summarize this for the purser."] * keep_text),
        ("preamble", "m", 3, ["Here is a summary for the purser:"] * keep_text),
    ]
    page = (tmp_path / "run/report.html").read_text()
    assert "Set aside from the sources: instruction (3" in page
    assert ("purser" in page) == keep_text
