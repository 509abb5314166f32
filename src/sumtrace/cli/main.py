"""The `sumtrace` command: finds a verb, and turns errors into messages and exit statuses."""

import io
import logging
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from sumtrace.errors import SumtraceError
from sumtrace.types.version import VERSION

# Each verb is the `command` of the module with its name, which is imported only when it runs.
_VERBS = {
    "demo": "Audit a small invented corpus, to see what sumtrace does.",
    "trace": "Find each sentence's sources, and check it against them.",
    "audit": "Find what summarizers get wrong or drop, and which to ship.",
    "swap": "Test whether the order of the input causes a bias.",
    "quality": "Score summaries with ROUGE, BERTScore or G-Eval.",
    "validate": "Score an attribution method against labelled sources.",
    "summarize": "Summarize one file.",
    "train": "Train an extractive summarizer.",
    "evaluate": "Compare trained summarizers on test corpora.",
    "reproduce": "Make the tables and figures of either paper.",
    "report": "Make a page, figures or tables from a saved run.",
    "check": "Fail when a saved run is outside your limits.",
    "cache": "Show or clear the cache.",
}


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _VERBS:
            return None
        command: click.Command = import_module(f"sumtrace.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if name and command and set(rest) & set(ctx.help_option_names):
            from sumtrace.cli.headings import under_headings  # only --help pays for its import

            command = under_headings(name, command)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(command, click.Context(command, ctx, name), rest)
        return name, command, rest

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_VERBS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        from sumtrace.cli.output import LogHandler, complain

        if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a user's characters
            sys.stdout.reconfigure(errors="backslashreplace")
        logger, handler = logging.getLogger("sumtrace"), LogHandler()
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        try:
            return super().invoke(ctx)
        except SumtraceError as error:
            complain(f"Error: {error}")
            ctx.exit(error.exit_status)
        except MemoryError:
            complain("Error: out of memory. Split the longest documents, or use a larger machine.")
            ctx.exit(2)
        except OSError as error:  # left to click or Python it would exit 1, as a failed gate does
            _drop_output()
            with suppress(OSError):
                if not isinstance(error, BrokenPipeError):
                    complain(
                        f"Error: cannot use {error.filename or 'the output'}: {error.strerror}"
                    )
            ctx.exit(2)
        except KeyboardInterrupt:
            complain("Stopped. Run the same command again to resume from the cache.")
            ctx.exit(130)
        finally:
            logger.removeHandler(handler)


def _drop_output() -> None:
    """Discard what stdout still holds, since Python would fail on it again as it exits."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _refuse_repeats(command: click.Command, ctx: click.Context, args: list[str]) -> None:
    """Refuse two values for a flag that takes one, of which click would keep only the last."""
    parser = command.make_parser(ctx)
    single = [
        option
        for option in command.params
        if isinstance(option, click.Option) and not (option.multiple or option.is_flag)
    ]
    for option in single:
        parser.add_option(option, option.opts, option.name, action="append", nargs=option.nargs)
    try:
        values, _, _ = parser.parse_args(list(args))
    except click.UsageError:
        return  # the command's own parsing words it
    for option in single:
        if len(set(values.get(option.name or "", ()))) > 1:
            advice = "Give it once."
            if any("--systems" in other.opts for other in command.params):
                advice += " To compare prompts or servers, list them in --systems FILE.toml."
            raise click.UsageError(f"{option.opts[0]} was given two values. {advice}", ctx)


@click.group(cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="sumtrace")
def main() -> None:
    """Trace summaries to their sources, and audit summarizers for errors, omissions and bias."""
