import json
import random

import pytest

import sumtrace
from sumtrace import InputError, Limits
from sumtrace.types.base import Estimate
from sumtrace.verbs.check.regression import growth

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
    run = sumtrace.audit([{"document_sentences": source, "summaries": summaries}] * 20)
    check = sumtrace.check(run, Limits(max_unsupported=0.1))
    assert [(gate.outcome, gate.estimate.value) for gate in check.gates] == [
        ("passed", 0),
        ("failed", 0.5),
    ]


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


def test_a_pass_says_what_was_skipped_or_left_open():
    run = audit(patchy=lambda number: noisy(number) if number > 1 else ())
    check = sumtrace.check(run, Limits(max_shift=0.9))
    assert check
    assert "patchy has 2 skipped" in check.notes[0]
    assert not any("inconclusive" in note for note in check.notes)  # it skips the middle
    run = audit(wavering=lambda number: [4 + number % 2])
    assert "inconclusive" in sumtrace.check(run, Limits(max_shift=0.9)).notes[0]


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
    assert r"\x1b[2Jearly: The shift is -0.400 [-0.400, -0.400], outside" in done.stdout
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
    assert sumtrace.check(now, against=then)
    unpaired = sumtrace.check(sumtrace.load(now), against=sumtrace.load(then))
    assert outcomes(unpaired)["mine", "growth in shift"] == "inconclusive"


def test_the_interval_of_a_growth_covers_the_truth():
    draw, covered = random.Random(0), 0
    for _ in range(2000):
        shared, own = draw.gauss(), [draw.gauss(), draw.gauss()]
        now, then = (
            Estimate(value=true + 0.01 * (0.8 * shared + 0.6 * e), low=None, high=None, error=0.01)
            for true, e in zip((0.15, -0.1), own, strict=True)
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
