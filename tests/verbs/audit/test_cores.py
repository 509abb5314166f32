import os

import pytest

import sumtrace
from sumtrace.verbs.audit.engines import cores


@pytest.fixture(autouse=True)
def small_corpora_count(monkeypatch):
    monkeypatch.setattr(cores, "_DOCUMENTS_EACH", 10)


def on(threads):
    return sumtrace.Method(runtime=sumtrace.Runtime(threads=threads))


def test_other_cores_give_the_same_audit(copying, monkeypatch):
    rows = copying(400, n=4, reference=lambda rng: rng.sample(range(4), 2), mine=[0])
    alone = sumtrace.audit(rows, method=on(1), cache=False)
    here, call = [], cores.Worker.__call__
    monkeypatch.setattr(cores.Worker, "__call__", lambda w, b: here.extend(b) or call(w, b))
    assert sumtrace.audit(rows, method=on(2), cache=False) == alone
    assert len(here) < len(rows)


def test_a_helpers_error_keeps_its_message(copying):
    rows = copying(40, reference=[0], mine=[1])
    rows[0]["document_sentences"] = [f"Line {n}." for n in range(5000)]
    rows[0]["summaries"]["mine"] = [f"Claim {n}." for n in range(5000)]
    with pytest.raises(sumtrace.InputError, match="pairs"):
        sumtrace.audit(rows, method=on(2))


def test_a_users_function_stays_in_their_process(copying):
    seen = set()
    sumtrace.audit(copying(40), {"mine": lambda t: seen.add(os.getpid()) or t[:50]}, method=on(2))
    assert seen == {os.getpid()}
