import click
from click.testing import CliRunner

from sumtrace.cli.reading import reading_options
from sumtrace.types.reading import Reading


def settings(*flags):
    seen = []
    command = click.command("verb")(reading_options(lambda reading: seen.append(reading)))
    CliRunner().invoke(command, flags, catch_exceptions=False)
    return seen[0]


def test_no_flags_give_the_librarys_defaults():
    assert settings() == Reading()


def test_repeated_flags_gather():
    found = settings("--summary-column", "a", "--summary-column", "b", "--columns-of", "xsum")
    assert found == Reading(summary_columns=("a", "b"), preset="xsum")
