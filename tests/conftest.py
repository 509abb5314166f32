import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import sumtrace
from sumtrace.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's cache."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("SUMTRACE_CACHE", str(folder))
    return folder


@pytest.fixture
def cli():
    """Run the command in this process. An unhandled exception fails the test."""
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture
def cli_json(cli):
    def run(*args):
        result = cli(*args, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skipping((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skipping((yield))


def _no_skipping(report):
    """CI has every optional part, so a skip there means that something was not checked."""
    if report.skipped and os.environ.get("SUMTRACE_TEST_EVERYTHING"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def samples():
    """The folder of the package's invented samples."""
    return Path(sumtrace.__file__).with_name("samples")


@pytest.fixture
def sample(samples):
    return [json.loads(line) for line in (samples / "sample.jsonl").read_text().splitlines()]
