"""The examples for promptfoo and inspect_ai, called as those tools call them."""

import asyncio
import runpy
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

pytestmark = pytest.mark.usefixtures("real_entailment")

EXAMPLES = Path(__file__).parents[1] / "examples"
SOURCE = (
    "The lease ends in October. The freight lift was stuck for fifty minutes. "
    "The landlord approved the new loading bay."
)
REPLIES = {
    "The lease ends in October.": 1,
    "The lease ends in October. The freight lift was stuck for 15 minutes.": 0.5,
    "The landlord rejected the new loading bay.": 0,
    "The landlord agreed to the new loading bay.": 1,
    "": 0,
}


def test_the_promptfoo_assertion():
    get_assert = runpy.run_path(str(EXAMPLES / "promptfoo_assertion.py"))["get_assert"]
    results = [get_assert(reply, {"vars": {"document": SOURCE}}) for reply in REPLIES]
    assert [result["score"] for result in results] == list(REPLIES.values())
    assert [result["pass"] for result in results] == [True, False, False, True, False]
    assert "15 minutes" in results[1]["reason"]


def test_what_was_not_read_does_not_pass(monkeypatch):
    monkeypatch.setenv("SUMTRACE_ENTAILMENT", "none")
    get_assert = runpy.run_path(str(EXAMPLES / "promptfoo_assertion.py"))["get_assert"]
    assert not get_assert("The lease ends in October.", {"vars": {"document": SOURCE}})["pass"]


def test_the_inspect_scorer(monkeypatch):
    """inspect_ai is no dependency, so its decorators and its Score are stood in for."""
    inspect = Mock(scorer=lambda metrics: lambda factory: factory, Score=dict)
    for module in ("", ".dataset", ".scorer", ".solver"):
        monkeypatch.setitem(sys.modules, f"inspect_ai{module}", inspect)
    score = runpy.run_path(str(EXAMPLES / "inspect_scorer.py"))["traced"]()
    states = [Mock(input_text=SOURCE, output=Mock(completion=reply)) for reply in REPLIES]
    assert [asyncio.run(score(state, None))["value"] for state in states] == list(REPLIES.values())
