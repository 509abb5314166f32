import pytest

from sumtrace.cli.main import main


@pytest.mark.parametrize("verb", main.list_commands(None))
def test_a_long_help_has_a_few_flags_first_and_every_other_under_a_heading(cli, verb):
    command, text = main.get_command(None, verb), cli(verb, "--help").stdout
    flags = [each.opts[0] for each in command.params if each.param_type_name == "option"]
    assert all(f"  {flag}" in text for flag in flags)
    assert cli(verb, "-h").stdout == text
    if len(flags) > 20:
        first = text.split("Most used:")[1].split("\n\n")[0]
        assert 3 <= first.count("\n  --") <= 7
        assert text.index("Most used:") < text.index("  --")
        assert "  --" not in text.split("Other options:")[1], "Give it a heading in headings.py."
