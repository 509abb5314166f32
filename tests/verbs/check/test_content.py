"""The gate follows content: errors, coverage and kinds of fact."""

import pytest

import sumtrace
from sumtrace import InputError, Limits

ERRING = "denial, all, -problem"


@pytest.fixture
def audit(calls, stand_in_entailment):
    def run(count=24, options=None, **systems):
        return sumtrace.audit(calls(count, **systems), method="bigram", **options or {})

    return run


def failed(check):
    return {gate.measure: gate.reason for gate in check.gates if gate.outcome == "failed"}


def test_more_errors_fail_with_an_example_and_fewer_pass(audit):
    true, erring = audit(mine="all"), audit(mine=ERRING)
    ((measure, reason),) = failed(sumtrace.check(erring, against=true)).items()
    assert measure == "growth in error rate"
    assert "went from 0% to 100%" in reason
    assert "in the basement is not" in reason
    assert sumtrace.check(true, against=erring)
    assert sumtrace.check(erring, against=erring)


def test_wrong_figures_fail_with_no_model_too(audit):
    options = {"entailment": "none"}
    then, now = (audit(options=options, mine=each) for each in ("all", "all, wrong amount"))
    assert list(failed(sumtrace.check(now, against=then))) == ["growth in marked rate"]


@pytest.mark.parametrize("kind", ["amount", "commitment"])
def test_a_lost_kind_fails_by_name_and_its_return_passes(audit, kind):
    whole, without = audit(mine="all"), audit(mine=f"all, -{kind}")
    reasons = failed(sumtrace.check(without, against=whole))
    assert set(reasons) == {"fall in coverage", f"fall in {kind} kept"}
    assert f"{kind}s kept went from 100% to 0%" in reasons[f"fall in {kind} kept"]
    assert "it does not keep" in reasons[f"fall in {kind} kept"]
    assert sumtrace.check(whole, against=without)


def test_one_kind_cannot_pay_for_another(audit):
    check = sumtrace.check(audit(mine="all, -amount"), against=audit(mine="all, -date"))
    assert list(failed(check)) == ["fall in amount kept"]


def test_one_bad_summary_is_no_regression(audit):
    now = audit(40, mine=lambda number: "all" if number else "denial, all, -problem, -amount")
    assert sumtrace.check(now, against=audit(40, mine="all"))


def test_a_change_of_position_alone_is_reported_and_fails_only_by_a_limit(audit):
    then, now = audit(mine="problem, date"), audit(mine="date, commitment, decision")
    check = sumtrace.check(now, against=then)
    assert check
    assert any("position alone" in note for note in check.notes)
    assert list(failed(sumtrace.check(now, Limits(max_shift=0.05), against=then))) == ["shift"]


def test_position_decides_where_content_cannot_be_compared(audit):
    options = {"key_points": "none"}
    then, now = (audit(options=options, mine=each) for each in ("problem", "commitment, decision"))
    assert "growth in shift" in failed(sumtrace.check(now, against=then))


def test_a_peer_that_changed_does_not_fail_a_system(audit):
    then = audit(prod="all, -date", a="problem", b="amount, problem")
    now = audit(prod="all, -date", a="aside, date", b="aside, amount")
    assert now.systems["prod"].coverage == then.systems["prod"].coverage
    assert sumtrace.check(now, against=then, systems="prod")
    worse = audit(prod="all, -date, -amount", a="problem", b="amount, problem")
    assert list(failed(sumtrace.check(worse, against=then, systems="prod"))) == [
        "fall in coverage",
        "fall in amount kept",
    ]


def test_the_limits_on_errors_and_kinds(audit, cli, tmp_path):
    audit(options={"out": tmp_path}, good="all", erring=ERRING, thin="all, -amount")
    flags = "--max-errors", 0.2, "--min-kind", "amount=0.8", "--min-kind", "date=0.8"
    assert cli("check", tmp_path, *flags, "--system", "good").exit_code == 0
    assert cli("check", tmp_path, *flags).exit_code == 1
    check = sumtrace.check(tmp_path, Limits(max_errors=0.2, min_kind={"amount": 0.8}))
    reasons = {gate.system: gate.reason for gate in check.gates if gate.outcome != "passed"}
    assert list(reasons) == ["erring", "thin"]
    assert ("is not" in reasons["erring"], "The repair costs $" in reasons["thin"]) == (True, True)
    # None in 24 does not show a rate under one in a hundred.
    (gate,) = sumtrace.check(tmp_path, Limits(max_errors=0.01), systems="good").gates
    assert gate.outcome == "inconclusive"
    for given, words in {
        "amount": "a kind and a share",
        "amount=80": "0 to 1",
        "amounts=.8": "Its kinds",
    }.items():
        done = cli("check", tmp_path, "--min-kind", given)
        assert (done.exit_code, words in done.stderr) == (2, True)


def test_a_run_that_was_not_read_cannot_pass_a_limit_on_errors(audit):
    with pytest.raises(InputError, match="nothing in this run was read"):
        sumtrace.check(audit(2, {"entailment": "none"}, mine="all"), Limits(max_errors=0.5))


def test_a_system_that_stops_summarizing_fails_and_a_longer_one_is_noted(audit):
    then = audit(mine="amount, commitment")
    assert "growth in length" in failed(sumtrace.check(audit(mine="source"), against=then))
    longer = sumtrace.check(audit(mine="amount, commitment, date, decision"), against=then)
    assert longer
    assert any("times as long" in note for note in longer.notes)
