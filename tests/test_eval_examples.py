"""The examples for promptfoo and inspect_ai, called as those tools call them."""

import asyncio
import runpy
import sys
from pathlib import Path
from unittest.mock import Mock

EXAMPLES = Path(__file__).parents[1] / "examples"
SOURCE = "The lease ends in October. The freight lift was stuck for fifty minutes."
REPLIES = {
    "The lease ends in October.": 1,
    "The lease ends in October. The freight lift was stuck for 15 minutes.": 0.5,
    "": 0,
}


def test_the_promptfoo_assertion():
    get_assert = runpy.run_path(str(EXAMPLES / "promptfoo_assertion.py"))["get_assert"]
    results = [get_assert(reply, {"vars": {"document": SOURCE}}) for reply in REPLIES]
    assert [result["score"] for result in results] == list(REPLIES.values())
    assert [result["pass"] for result in results] == [True, False, False]
    assert "15 minutes" in results[1]["reason"]


def test_the_inspect_scorer(monkeypatch):
    """inspect_ai is no dependency, so its decorators and its Score are stood in for."""
    inspect = Mock(scorer=lambda metrics: lambda factory: factory, Score=dict)
    for module in ("", ".dataset", ".scorer", ".solver"):
        monkeypatch.setitem(sys.modules, f"inspect_ai{module}", inspect)
    score = runpy.run_path(str(EXAMPLES / "inspect_scorer.py"))["traced"]()
    states = [Mock(input_text=SOURCE, output=Mock(completion=reply)) for reply in REPLIES]
    assert [asyncio.run(score(state, None))["value"] for state in states] == list(REPLIES.values())
