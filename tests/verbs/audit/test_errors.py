"""An audit's error rate, and the sample of documents that is read for it."""

import json

import pytest

import sumtrace
from sumtrace.entailment.fitted import Mix, mixes
from sumtrace.verbs.saved import load_run

pytestmark = pytest.mark.usefixtures("stand_in_entailment")

CHEAP = {"method": "bigram", "cache": False}
ERRING = "denial, all, -problem"


def half(number):
    return ERRING if number % 2 else "all"


def test_the_error_rate_is_the_share_of_summaries_with_an_error(calls):
    rows = calls(40, true="all", half=half, twice=f"{ERRING}, invention")
    true, some, twice = sumtrace.audit(rows, **CHEAP).systems.values()
    assert (true.error_rate.value, true.error_rate.low, true.errors.examples) == (0, 0, ())
    assert 0 < true.error_rate.high < 0.15
    assert some.error_rate.low < some.error_rate.value <= 0.5 < some.error_rate.high
    assert (some.errors.flagged, some.errors.contradicted, some.errors.unbacked) == (20, 20, 0)
    assert (twice.error_rate.value, twice.errors.contradicted, twice.errors.unbacked) == (1, 40, 40)
    for quote in some.errors.examples:
        assert (" not " in quote.text, quote.sentence, quote.source) == (True, 0, 1)
        assert quote.against == rows[int(quote.id[1:])]["document"].splitlines()[1]


def test_with_no_model_there_is_no_error_rate(calls):
    result = sumtrace.audit(calls(2, mine=ERRING), entailment="none", **CHEAP)
    assert (result.systems["mine"].error_rate, result.read) == (None, 0)


def ids_read(rows, path, **options):
    sumtrace.audit(rows, entailment_documents=6, points_out=path, **CHEAP, **options)
    return {row["id"] for row in map(json.loads, path.read_text().splitlines()) if row["read"]}


def test_the_sample_goes_by_the_seed_and_not_by_order_or_by_the_systems(calls, tmp_path):
    rows, path = calls(mine="amount"), tmp_path / "points.jsonl"
    read = ids_read(rows, path)
    assert len(read) == 6
    assert ids_read(calls(a="date", b="problem")[::-1], path) == read
    assert ids_read(rows, path, seed=1) != read


def test_copies_of_one_document_do_not_fill_the_sample(calls, tmp_path):
    rows = [row | {"id": f"{row['id']}-{n}"} for row in calls(12, mine="date") for n in range(6)]
    read = ids_read(rows, tmp_path / "points.jsonl")
    assert len({each.partition("-")[0] for each in read}) == 6


def test_a_sample_corrects_the_documents_that_were_not_read(calls, tmp_path):
    rows = calls(
        90, "problem, amount", mine=lambda n: f"{'denial' if n % 3 else 'problem'}, amount"
    )
    unread = sumtrace.audit(rows, entailment="none", **CHEAP).systems["mine"]
    result = sumtrace.audit(rows, entailment_documents=30, out=tmp_path, **CHEAP)
    system = result.systems["mine"]
    assert (result.read, system.errors.summaries) == (30, 30)
    assert system.coverage.low < 2 / 3 < system.coverage.high < unread.coverage.value
    assert 0.3 < system.error_rate.low < 2 / 3 < system.error_rate.high
    saved = {document.id: document for document in load_run(tmp_path).documents()}
    assert list(saved) == [row["id"] for row in rows]
    assert sum(document.read for document in saved.values()) == 30
    for document in saved.values():
        assert (document.summaries["mine"].sentences[0].faithful is not None) == document.read
    examples = (
        *system.errors.examples,
        *(q for d in system.kind_details.values() for q in d.examples),
    )
    assert {saved[quote.id].read for quote in examples} == {True}


@pytest.mark.parametrize("count", [0, 2])
def test_a_sample_too_small_to_use_is_refused(calls, count):
    with pytest.raises(sumtrace.InputError, match="--entailment none"):
        sumtrace.audit(calls(2, mine="all"), entailment_documents=count, **CHEAP)


def test_documents_in_another_language_are_not_read_and_that_is_said(calls):
    german = {
        "id": "de",
        "document": "Die Mauer wurde im Winter von den Leuten repariert. Er ist nicht mehr da.",
        "summaries": {"mine": "Die Leute haben die Mauer im Winter repariert."},
    }
    for rows, read in (([german], 0), ([*calls(6, mine="all"), german], 6)):
        result = sumtrace.audit(rows, **CHEAP)
        assert (result.read, bool(result.systems["mine"].error_rate)) == (read, bool(read))
        assert any("only English" in each for each in result.warnings)


def test_no_text_leaves_none_in_any_finding(calls, tmp_path, own_cache):
    rows = calls(erring=f"{ERRING}, invention, wrong amount", thin="problem")
    options = {"method": "bigram", "out": tmp_path / "run", "points_out": tmp_path / "p.jsonl"}
    result = sumtrace.audit(rows, keep_text=False, **options)
    assert result.systems["erring"].errors.examples
    assert result.systems["thin"].kind_details["amount"].examples
    gates = sumtrace.check(result, sumtrace.Limits(max_errors=0.1, min_kind={"amount": 0.9}))
    held = [p.read_bytes() for p in (*tmp_path.rglob("*"), *own_cache.rglob("*")) if p.is_file()]
    held += [each.model_dump_json().encode() for each in (result, gates)]
    held += [each.model_dump_json().encode() for each in load_run(tmp_path / "run").documents()]
    secrets = b"basement", b"Astronomers", b"KX-48", b"waive", b"$610", b"fitter", b"Customer"
    assert not [secret for secret in secrets for data in held if secret in data]


def test_free_wording_earns_no_credit_and_excuses_no_wrong_figure(calls, monkeypatch):
    monkeypatch.setattr(Mix, "probability", _alarming)
    rows = calls(30, true="all", wrong=lambda n: "all" + ", wrong amount" * (n % 3 == 0))
    result = sumtrace.audit(rows, **CHEAP)
    true, wrong = result.systems.values()
    assert (true.errors.false_alarms, true.error_rate.value) == (0, 0)
    assert true.error_rate.high > 0.05
    assert wrong.error_rate.value == pytest.approx(1 / 3)
    assert result.matches[0].errors.value == pytest.approx(-1 / 3)


def _alarming(mix, features, fitted=Mix.probability):
    """Expect a false alarm on one sentence in five."""
    return 0.2 if mix is mixes().false_alarm else fitted(mix, features)
