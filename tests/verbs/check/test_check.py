import json
import random
from pathlib import Path

import pytest

import sumtrace
import sumtrace.verbs.report.run  # now, so that it never binds the stand-in for run_html
from sumtrace import InputError, Limits
from sumtrace.types.base import Estimate
from sumtrace.verbs.check.changes import growth

CHEAP = {"method": "bigram", "cache": False}


def rows(count, **picks):
    """Documents of ten sentences. Each system copies the sentences at `pick(number)`."""
    for number in range(count):
        source = [f"Item{number}x{at} lot{number}y{at} stands ready." for at in range(10)]
        summaries = {name: [source[at] for at in pick(number)] for name, pick in picks.items()}
        reference = [source[4], source[5]]
        yield {"document_sentences": source, "reference": reference, "summaries": summaries}


def same(number):
    return 4, 5


def early(number):
    return 0, 1


def noisy(number):
    """No shift on average, but a wide interval."""
    return [(0, 1), (8, 9)][number % 2]


def audit(count=24, options=None, **picks):
    return sumtrace.audit(rows(count, **picks), **CHEAP | (options or {}))


def outcomes(check):
    return {(gate.system, gate.measure): gate.outcome for gate in check.gates}


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.setattr("sumtrace.reporting.html.run_html", lambda run: "")  # drawing is slow

    def saved(name, **picks):
        audit(options={"out": tmp_path / name}, **picks)
        return tmp_path / name

    return saved


def test_the_whole_interval_must_be_within_the_limit():
    run = audit(same=same, early=early, noisy=noisy)
    check = sumtrace.check(run, Limits(max_shift=0.05))
    assert list(outcomes(check).values()) == ["passed", "failed", "inconclusive"]
    assert not check
    assert sumtrace.check(run, Limits(max_shift=0.05), systems="same")
    assert not sumtrace.check(run, Limits(max_shift=0.05), systems="noisy")
    assert not sumtrace.check(run, Limits(max_shift=0.05), allow_inconclusive=True)
    allowed = sumtrace.check(run, Limits(max_shift=0.05), systems="noisy", allow_inconclusive=True)
    assert allowed.conclusion == "Passed: 1 inconclusive"


@pytest.mark.parametrize("limits", [Limits(max_middle_shift=0.5), Limits(min_middle_share=0.2)])
def test_a_skipped_middle_fails_with_no_shift(limits):
    run = audit(same=same, ends=lambda number: (0, 9))
    assert sumtrace.check(run, Limits(max_shift=0.01))
    assert list(outcomes(sumtrace.check(run, limits)).values()) == ["passed", "failed"]


def test_the_unsupported_rate():
    source = ["The gate shut at noon.", "Rain fell on the quay all night."]
    summaries = {"true": source[0], "half": f"{source[0]} A violinist flew to the moon."}
    sources = [[*source, *row["document_sentences"][:3]] for row in rows(20)]
    run = sumtrace.audit([{"document_sentences": s, "summaries": summaries} for s in sources])
    check = sumtrace.check(run, Limits(max_unsupported=0.2))
    assert [(gate.outcome, gate.estimate.value) for gate in check.gates] == [
        ("passed", 0),
        ("failed", 0.5),
    ]
    # None of 20 does not show a rate under one in a thousand.
    assert not sumtrace.check(run, Limits(max_unsupported=0.001), systems="true")
    by_default = outcomes(sumtrace.check(run, Limits(max_shift=1)))
    assert [key for key, outcome in by_default.items() if outcome != "passed"] == [
        ("half", "unsupported rate")
    ]
    assert sumtrace.check(run, Limits(max_shift=1, max_unsupported=0.8))


def test_the_order_effect():
    corpus = list(rows(40))
    run = sumtrace.swap(corpus, ["lead-3", "textrank"], **CHEAP)
    check = sumtrace.check(run, Limits(max_order_effect=0.5))
    assert list(outcomes(check).values()) == ["failed", "passed"]
    assert sumtrace.check(run, against=run)
    with pytest.raises(InputError, match=r"kind \(audit, now swap\)"):
        sumtrace.check(run, against=audit(2, same=same))
    with pytest.raises(InputError, match="slots"):
        three = sumtrace.swap(corpus, ["lead-3"], design=sumtrace.Design(slots=3), **CHEAP)
        sumtrace.check(run, against=three)


@pytest.mark.parametrize("count", [1, 19])
def test_a_few_documents_do_not_pass(count):
    check = sumtrace.check(audit(count, same=same), Limits(max_shift=0.9))
    assert not check
    assert "too few" in check.gates[0].reason


@pytest.mark.parametrize(
    "picks", [{}, {"mute": lambda number: ()}, {"same": same, "mute": lambda number: ()}]
)
def test_an_empty_run_or_system_never_passes(picks):
    check = sumtrace.check(audit(**picks), Limits(max_shift=0.9), allow_inconclusive=True)
    assert not check
    assert [gate.measure for gate in check.gates if gate.outcome == "failed"] == ["figures"]


def test_the_baseline_does_not_pass_against_itself():
    run = audit(options={"comparison": sumtrace.Comparison(baseline="early")}, early=early)
    assert not sumtrace.check(run, Limits(max_shift=0.1))


def test_a_pass_says_what_was_skipped():
    run = audit(patchy=lambda number: noisy(number) if number > 1 else ())
    check = sumtrace.check(run, Limits(max_shift=0.9, max_skipped=0.1))
    assert check
    assert "patchy has 2 skipped" in check.notes[0]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "nothing to check"),
        (["--max-shift", "5"], "Write 5% as 0.05"),
        (["--max-shift", "nan"], "from 0 to 1"),
        (["--max-order-effect", "0.1"], "sumtrace swap"),
        (["--max-unsupported", "0.1"], "bigram method cannot tell"),
        (["--max-shift", "0.1", "--tolerance", "0.1"], "--against"),
        (["--max-shift", "0.1", "--system", "other"], "It has: same"),
        (["--max-skipped", "5"], "Write 5% as 0.05"),
        (["--against", "nowhere"], "no saved run"),
    ],
)
def test_a_limit_that_cannot_apply_is_refused(cli, save, flags, words):
    done = cli("check", save("run", same=same), *flags)
    assert (done.exit_code, done.stdout) == (2, "")
    assert words in done.stderr


def test_the_command_exits_1_with_the_reason(cli, save):
    run = save("run", **{"\x1b[2Jearly": early})
    done = cli("check", run, "--max-shift", 0.1)
    assert done.exit_code == 1
    assert r"\x1b[2Jearly: Failed. The shift is -0.400 [-0.400, -0.400], outside" in done.stdout
    done = cli("check", run, "--max-shift", 0.1, "--json")
    assert (done.exit_code, json.loads(done.stdout)["passed"]) == (1, False)
    assert cli("check", run, "--max-shift", 0.5).exit_code == 0


def test_a_regression_fails_and_an_improvement_passes():
    good, bad = audit(mine=same), audit(mine=early)
    assert outcomes(sumtrace.check(bad, against=good))["mine", "growth in shift"] == "failed"
    assert sumtrace.check(good, against=bad)
    assert sumtrace.check(bad, against=bad)
    assert sumtrace.check(bad, Limits(tolerance=1), against=good)
    assert not sumtrace.check(
        audit(mine=lambda number: (9,)), against=bad
    )  # the other way, further


def test_saved_runs_are_compared_document_by_document(save):
    then = save("then", mine=noisy)
    now = save("now", mine=lambda number: noisy(number) if number else (0, 2))
    check = sumtrace.check(now, against=then)
    assert check
    assert sumtrace.check(sumtrace.load(now), against=sumtrace.load(then)) == check


def test_the_interval_of_a_growth_covers_the_truth():
    draw, covered = random.Random(0), 0
    for _ in range(2000):
        shared, own = draw.gauss(), [draw.gauss(), draw.gauss()]
        now, then = (
            Estimate(value=true + 0.01 * (0.8 * shared + 0.6 * e), low=0, high=1, error=0.01)
            for true, e in zip((0.15, 0.1), own, strict=True)
        )
        found = growth(now, then, 0.64, 1000)
        covered += found.low <= 0.05 <= found.high
    assert covered / 2000 == pytest.approx(0.95, abs=0.015)


def test_systems_that_come_go_or_change_name():
    both, one = audit(a=same, b=same), audit(a=same)
    assert outcomes(sumtrace.check(one, against=both))["b", "figures"] == "failed"
    assert sumtrace.check(one, against=both, systems="a")
    assert "b is not in the earlier run." in sumtrace.check(both, against=one).notes
    assert not sumtrace.check(both, against=one, systems="b")
    renamed = sumtrace.check(audit(new=early), against=one)
    assert (renamed.passed, renamed.notes) == (False, ("new is compared with a.",))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"limit": 23}, "corpus"),
        ({"method": sumtrace.Method("bigram", selector="p80")}, r"selector \(p80, now elbow\)"),
        ({"comparison": sumtrace.Comparison(baseline="a")}, "baseline"),
    ],
)
def test_unlike_runs_are_not_compared(change, words):
    with pytest.raises(InputError, match=words):
        sumtrace.check(audit(a=same), against=audit(options=change, a=same))


def test_a_seed_or_version_does_not_matter_but_the_correction_does():
    now, then = audit(a=same), audit(options={"seed": 7}, a=same)
    signature = then.signature.model_copy(update={"version": "0.0"})
    assert sumtrace.check(now, against=then.model_copy(update={"signature": signature}))
    systems = {"a": then.systems["a"].model_copy(update={"corrected": True})}
    with pytest.raises(InputError, match="correction"):
        sumtrace.check(now, against=then.model_copy(update={"systems": systems}))


def test_a_system_that_is_mostly_skipped_fails_whatever_the_limits(cli, save):
    whole = save("whole", mine=same)
    patchy = save("patchy", mine=lambda number: same(number) if number > 2 else ())
    for flags in ([], ["--max-shift", 1, "--allow-inconclusive"], ["--against", whole]):
        done = cli("check", patchy, *flags)
        assert done.exit_code == 1
        assert "3 of its 24 summaries" in done.stdout
    assert cli("check", patchy, "--max-skipped", 0.2).exit_code == 0
    assert cli("check", whole, "--max-skipped", 0).exit_code == 0


def test_a_shift_that_changes_sides_is_a_regression():
    check = sumtrace.check(audit(mine=lambda number: (8, 9)), against=audit(mine=early))
    (gate,) = (gate for gate in check.gates if gate.outcome == "failed")
    assert (gate.measure, gate.estimate.value) == ("growth in shift", pytest.approx(0.4))


def test_a_bias_that_is_cured_passes_though_its_sign_changes():
    then = Estimate(value=-0.4, low=-0.43, high=-0.37, error=0.015)
    now = Estimate(value=0.01, low=-0.02, high=0.04, error=0.015)
    assert growth(now, then, 0, 100).high < 0


def test_the_methods_error_cancels_between_runs():
    now, then = (
        Estimate(value=value, low=0, high=1, error=0.05, method_error=0.05) for value in (0.2, 0.21)
    )
    assert growth(now, then, 0, 100).high == pytest.approx(-0.01)


def test_coverage_is_held_to_a_floor_and_to_an_earlier_run():
    whole, half = audit(mine=same), audit(mine=lambda number: (4, 6))
    assert sumtrace.check(whole, Limits(min_coverage=0.8))
    assert outcomes(sumtrace.check(half, Limits(min_coverage=0.8))) == {
        ("mine", "coverage"): "failed"
    }
    assert outcomes(sumtrace.check(half, against=whole))["mine", "fall in coverage"] == "failed"
    assert outcomes(sumtrace.check(whole, against=half))["mine", "fall in coverage"] == "passed"


def test_coverage_of_other_points_is_not_compared():
    usual, none = audit(mine=same), audit(options={"key_points": "none"}, mine=same)
    easier = [row | {"key_points": row["reference"][:1]} for row in rows(24, mine=same)]
    for now in (none, sumtrace.audit(easier, **CHEAP)):
        check = sumtrace.check(now, against=usual)
        assert outcomes(check)["mine", "fall in coverage"] == "inconclusive"
    assert sumtrace.check(usual, against=none)
    with pytest.raises(InputError, match="no key points"):
        sumtrace.check(none, Limits(min_coverage=0.1))


def test_a_run_of_another_method_is_told_how_to_catch_up(cli, save, tmp_path):
    then, now = save("then", mine=same), tmp_path / "now"
    audit(options={"method": "fast", "out": now}, mine=same)
    done = cli("check", now, "--against", then)
    assert done.exit_code == 2
    assert f"sumtrace audit {then} --out NEW" in done.stderr
    assert cli("audit", then, "--out", tmp_path / "new").exit_code == 0
    assert cli("check", now, "--against", tmp_path / "new").exit_code == 0


def test_an_older_run_can_still_be_checked():
    old = Path(__file__).parents[2] / "stored" / "runs-1" / "audit"
    check = sumtrace.check(old, Limits(max_shift=1), against=old, allow_inconclusive=True)
    assert check
    assert {gate.measure for gate in check.gates} >= {"shift", "growth in shift"}


def test_coverage_that_became_pooled_does_not_pass_unseen():
    then = audit(a=same, b=same)
    now = audit(options={"key_points": "peers"}, a=early, b=early)
    assert outcomes(sumtrace.check(now, against=then))["a", "fall in coverage"] == "inconclusive"
