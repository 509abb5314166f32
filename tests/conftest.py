import json
import os
import random
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import settings

import sumtrace
from sumtrace.cli.main import main
from sumtrace.text.stems import terms_of
from sumtrace.text.words import content_words, words

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's cache."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("SUMTRACE_CACHE", str(folder))
    return folder


os.environ["SUMTRACE_ENTAILMENT"] = "none"  # it is costly, so a test asks for it by a fixture


@pytest.fixture
def real_entailment(monkeypatch):
    """Read for meaning with the default model, as a user's run does."""
    monkeypatch.delenv("SUMTRACE_ENTAILMENT")


@pytest.fixture
def stand_in_entailment(real_entailment, monkeypatch):
    """Read by words in place of the model: most words make an entailment, and "not" a denial."""

    class ByWords:
        name = identity = "stand-in"

        def __init__(self, *given):
            pass

        def judge(self, pairs):
            found = []
            for premise, claim in pairs:
                given, wanted = (set(terms_of(content_words(t), "en")) for t in (premise, claim))
                alike = len(given & wanted) >= 0.7 * len(wanted)
                denied = ("not" in words(premise)) != ("not" in words(claim))
                found.append((0.001, 0.99 * alike) if denied or not alike else (0.99, 0.001))
            return np.array(found)

    monkeypatch.setattr("sumtrace.entailment.local.LocalEntailer", ByWords)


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


def _call(number):
    """Return an invented support call's turns, and its true and false statements by name."""
    draw = random.Random(number)
    thing, fault, part, spare, fee = (
        draw.choice(options.split())
        for options in (
            "boiler freezer dishwasher router scooter printer shower oven camera treadmill",
            "rattling leaking humming smoking flickering overheating sparking squeaking",
            "valve hinge filter cable gasket battery bracket nozzle sensor switch",
            "brass steel rubber copper nylon ceramic",
            "delivery cancellation inspection storage handling labour postage",
        )
    )
    price, day, code = 110 + 7 * number, 1 + number % 27, f"KX-{4821 + 13 * number}"
    turns = [
        "Agent: Good morning, thanks for calling, how can I help you?",
        f"Customer: The {thing} in the basement is {fault} loudly.",
        f"Customer: The order number is {code}.",
        f"Customer: The fitter visited the house on March {day}.",
        f"Agent: The repair costs ${price} in total.",
        f"Customer: The neighbours upstairs hate the {fault} {thing} too.",
        f"Agent: I will send a new {spare} {part} to the house.",
        f"Agent: We agreed to waive the {fee} fee for the {thing}.",
        "Customer: Thank you so much, have a nice day.",
    ]
    return turns, {
        "greeting": "Good morning, thanks for calling, how can I help you?",
        "problem": f"The {thing} in the basement is {fault}.",
        "identifier": f"The order number is {code}.",
        "date": f"The fitter visited on March {day}.",
        "amount": f"The repair costs ${price}.",
        "aside": f"The neighbours upstairs hate the {fault} {thing}.",
        "commitment": f"The agent will send a new {spare} {part}.",
        "decision": f"The agent agreed to waive the {fee} fee.",
        "goodbye": "Thank you so much, have a nice day.",
        "wrong amount": f"The repair costs ${price + 500}.",
        "denial": f"The {thing} in the basement is not {fault}.",
        "invention": "Astronomers photographed a distant spiral galaxy.",
        "source": " ".join(turns),
    }


@pytest.fixture(scope="session")
def calls():
    """Make rows of invented calls. A system names its statements, or is a function that does.

    "all" is the problem with its five facts, and "-amount" takes one out again.
    """

    def stated(names, statements):
        whole = ["problem", "identifier", "date", "amount", "commitment", "decision"]
        names = [
            each for name in names.split(", ") for each in (whole if name == "all" else [name])
        ]
        return [statements[n] for n in names if n[0] != "-" and f"-{n}" not in names]

    def make(count=24, key_points=None, **systems):
        rows = []
        for number in range(count):
            turns, statements = _call(number)
            summaries = {
                name: " ".join(stated(own(number) if callable(own) else own, statements))
                for name, own in systems.items()
            }
            rows.append({"id": f"c{number}", "document": "\n".join(turns), "summaries": summaries})
            rows[-1] |= {"key_points": stated(key_points, statements)} if key_points else {}
        return rows

    return make
