"""A command keeps every setting of its run, and sumtrace takes it."""

import inspect
import json
import shlex

import pytest

import sumtrace
from sumtrace.cli.main import main
from sumtrace.reporting.commands import system_flags
from sumtrace.reporting.outline import outline
from sumtrace.verbs.audit.page import commands

SHARED = "--method bigram --selector otsu --language de --seed 7"
OWN = "--margin 0.03 --middle-margin 0.1 --by team --key-points none"
# These decide no figure, or are the run's systems, labels or folder, which each command sets.
NOT_SETTINGS = {"engine", "cache", "progress", "overwrite", "points_out", "systems", "labels"}


@pytest.fixture
def run(cli, calls, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "calls.jsonl").write_text("\n".join(map(json.dumps, calls[:4])))

    def run(command):
        done = cli(*shlex.split(command)[1:])
        assert done.exit_code == 0, f"{command}\n{done.output}"

    return run


def holds(command, flags):
    return all(f" --{each.strip()} " in f"{command} " for each in flags.split("--")[1:])


@pytest.mark.parametrize("private", ["", "--no-text"])
def test_each_command_of_an_audit_keeps_its_settings_and_runs(run, private):
    run(f"sumtrace audit calls.jsonl --system lead-2 {SHARED} {OWN} {private} --out run")
    audit = sumtrace.load("run")
    for command in (
        commands.with_systems(audit, {"--system": ("lead-2",)}, "more"),
        commands.with_systems(audit, {"--system": ("lead-2", "tail-1")}, "both"),
    ):
        assert holds(command, f"{SHARED} {OWN} {private} --system lead-2")
        run(command)
    assert sumtrace.load("run-more").systems == audit.systems
    assert holds(commands.with_labels(audit), f"{SHARED} {OWN} {private}")
    for name in "lead-2", "front":
        assert holds(commands.swap(audit, name), SHARED)
        run(commands.swap(audit, name))


def test_a_swaps_command_keeps_its_settings(run):
    own = "--margin 0.1 --repeats 0 --sources"
    rows = [{"id": n, "documents": [f"Ada sold {n} drums.", f"Bo lost {n} tents."]} for n in "234"]
    with open("rows.jsonl", "w") as file:  # noqa: PTH123
        file.writelines(json.dumps(row) + "\n" for row in rows)
    run(f"sumtrace swap rows.jsonl --system lead-1 {SHARED} {own} --out run")
    swap = sumtrace.load("run")
    for command in outline(swap).findings[0].step.command, swap.systems["lead-1"].balanced_command:
        assert holds(command, f"{SHARED} {own} --system lead-1")
        run(command)


def test_a_baseline_that_only_python_can_name_is_left_out(run):
    named = sumtrace.Comparison(baseline="mine")
    audit = sumtrace.audit("calls.jsonl", {"mine": "lead-1"}, method="bigram", comparison=named)
    run(commands.with_systems(audit, {"--system": ("tail-1",)}, "more"))


def test_systems_with_settings_of_their_own_have_no_command_in_common():
    a, b = ("--system", "a", "--prompt", "x"), ("--system", "b", "--prompt", "x")
    assert system_flags(a, b) == {"--system": ("a", "b"), "--prompt": ("x",)}
    assert system_flags(a, (*b[:3], "y")) is None


def test_no_argument_of_an_audit_is_forgotten():
    from sumtrace.verbs.audit.inputs import invocation_of

    source = inspect.getsource(invocation_of)
    renamed = {"quality": "scoring", "verify": "verifier"}
    arguments = inspect.signature(sumtrace.audit).parameters.keys() - NOT_SETTINGS
    assert not [name for name in arguments if f"asked.{renamed.get(name, name)}" not in source]


def test_a_judge_and_its_server_are_kept_under_flags_that_exist(calls, monkeypatch):
    from sumtrace.verbs.audit import run as steps

    def stop(asked):
        raise LookupError(steps.invocation_of(asked))

    monkeypatch.setattr(steps, "read", stop)
    scoring = sumtrace.Scoring(
        ("geval",), judge="openai/j", judge_base_url="https://judge.invalid/v1"
    )
    server = sumtrace.Generation(base_url="https://run.invalid/v1")
    method = sumtrace.Method(support=0.3, model="m", runtime=sumtrace.Runtime(precision="int8"))
    with pytest.raises(LookupError) as stopped:
        sumtrace.audit(
            calls, method=method, generation=server, quality=scoring, verify="openai/v", balance=2
        )
    flags = stopped.value.args[0].run_flags | stopped.value.args[0].verb_flags
    assert (flags["--base-url"], flags["--judge-base-url"]) == (
        (server.base_url,),
        (scoring.judge_base_url,),
    )
    assert {
        "--support",
        "--model",
        "--precision",
        "--judge",
        "--verify",
        "--balance",
    } <= flags.keys()
    assert flags.keys() <= {
        flag for each in main.get_command(None, "audit").params for flag in each.opts
    }
