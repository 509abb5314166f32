"""Which documents the explorer holds."""

import json

import pytest

from sumtrace.reporting import explorer
from sumtrace.verbs.audit.page.examples import Examples
from sumtrace.verbs.saved import load_run


def explored(folder, label_sample=(), seed=0):
    run = load_run(folder)
    audit = run.result.model_copy(update={"label_sample": label_sample})
    held = explorer.explore_run(run, Examples(audit), seed)
    return held, [id for id, *_ in json.loads(held.index)["entries"]]


def test_a_small_run_is_whole(audited, calls):
    held, ids = explored(audited)
    assert (ids, held.note) == ([row["id"] for row in calls], "")


@pytest.mark.parametrize("limit", [{"MOST_DOCUMENTS": 12}, {"MOST_BYTES": 30_000}])
def test_a_large_run_is_sampled_and_keeps_its_rare_faults(audited, monkeypatch, limit):
    monkeypatch.setattr(explorer, *limit.copy().popitem())
    held, ids = explored(audited, label_sample=("call-23",))
    assert 8 <= len(set(ids)) == len(held.documents) < min(24, explorer.MOST_DOCUMENTS + 1)
    assert len("".join(held.documents).encode()) <= explorer.MOST_BYTES
    assert f"holds {len(ids)} of the 24 documents" in held.note
    assert {"call-23", "call-5"} <= set(ids)  # one to label, and the one skipped summary
    assert ids == explored(audited, ("call-23",))[1] != explored(audited, ("call-23",), seed=1)[1]


def test_the_documents_to_label_are_held_whatever_the_room(audited, monkeypatch):
    monkeypatch.setattr(explorer, "MOST_BYTES", 1)
    monkeypatch.setattr(explorer, "MOST_DOCUMENTS", 1)
    assert explored(audited, ("call-9", "call-20"))[1] == ["call-9", "call-20"]
